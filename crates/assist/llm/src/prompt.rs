//! Prompt files: what is said to a model, as a researcher can edit it.

use std::{ops::RangeInclusive, time::Duration};

use minijinja::{Environment, UndefinedBehavior, value::Serde};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use sightline_files::{Problem, Problems, Source, Spanned, suggest};
use sightline_language::Language;
use sightline_tick::{Message, Request, Role};

use crate::schema;

const TEMPLATE_REMEDY: &str = "Write a value as {{ name }}, and close every {% if %} and {% for %}.";

/// A checked prompt file. Making a request of it reads no disk, so a trial may do that.
#[derive(Debug, Clone)]
pub struct Prompt {
    source: Source,
    turns: Vec<(Role, Spanned<String>)>,
    schema: Option<Spanned<String>>,
    /// What is added to its first message.
    order: String,
    /// All but the messages and the schema.
    blank: Request,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    system: Option<Spanned<String>>,
    #[serde(default)]
    examples: Vec<Example>,
    user: Spanned<String>,
    schema: Option<Spanned<String>>,
    max_tokens: Option<Spanned<u32>>,
    temperature: Option<Spanned<f64>>,
    deadline_s: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    user: Spanned<String>,
    assistant: Spanned<String>,
}

impl Prompt {
    /// Reads a prompt by itself, whose values may have any names.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        let file: File = source.parse("prompt", 1)?;
        let mut problems = Problems::default();
        let mut number = |name: &str, given: Option<Spanned<f64>>, range: RangeInclusive<f64>| {
            let given = given?;
            if !range.contains(given.get_ref()) {
                let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
                problems.push(source.problem(given.span(), format!("`{name}` is {}", given.get_ref()), remedy));
            }
            Some(given.into_inner()).filter(|given| range.contains(given))
        };
        let file_name = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let mut blank = Request::new(file_name.trim_end_matches(".toml"), Vec::new());
        let max_tokens = file.max_tokens.map(|most| Spanned::new(most.span(), f64::from(most.into_inner())));
        blank.max_tokens = number("max_tokens", max_tokens, 1.0..=32768.0).map_or(blank.max_tokens, |most| most as u32);
        blank.temperature = number("temperature", file.temperature, 0.0..=2.0);
        blank.deadline =
            number("deadline_s", file.deadline_s, 0.1..=3600.0).map_or(blank.deadline, Duration::from_secs_f64);

        let examples =
            file.examples.into_iter().flat_map(|it| [(Role::User, it.user), (Role::Assistant, it.assistant)]);
        let system = file.system.map(|text| (Role::System, text));
        let turns = system.into_iter().chain(examples).chain([(Role::User, file.user)]).collect();
        let prompt = Self { source: source.clone(), turns, schema: file.schema, order: String::new(), blank };
        for text in prompt.templates() {
            problems
                .take(environment().template_from_str(text.get_ref()).map(drop).map_err(|it| prompt.fault(text, &it)));
        }
        // One that holds values can only be judged with them.
        if problems.is_empty() && prompt.schema.as_ref().is_some_and(|schema| variables(schema).is_empty()) {
            problems.take(prompt.schema(&Value::Null));
        }
        problems.or(prompt)
    }

    /// Reads a prompt for a task that fills it with values like `sample`, a JSON object. So a misspelt name is found
    /// when the study is checked, and not with a participant.
    pub fn read_for(source: &Source, sample: &Value) -> Result<Self, Problems> {
        let (prompt, mut problems) = (Self::read(source)?, Problems::default());
        let known = || sample.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        for text in prompt.templates() {
            for name in variables(text).iter().filter(|name| sample.get(name).is_none()) {
                let at = prompt.find(text, name);
                problems.push(source.problem(at..at, format!("the task gives no `{name}`"), suggest(name, known())));
            }
        }
        if problems.is_empty() {
            problems.take(prompt.request(sample));
        }
        problems.or(prompt)
    }

    /// Has the model write in the participant's language.
    pub fn in_language(mut self, language: &Language) -> Self {
        let order = language.setting("language-for-models").filter(|_| !language.is_english());
        self.order = order.map(|order| format!("\n\n{order}")).unwrap_or_default();
        self
    }

    /// The request with `values`, a JSON object, filled in. They stay text, whatever they hold. Its purpose is the
    /// file's name.
    pub fn request(&self, values: &Value) -> Result<Request, Problem> {
        let mut request = self.blank.clone();
        for (role, text) in &self.turns {
            request.messages.push(Message::new(*role, self.fill(text, values)?.trim()));
        }
        request.messages[0].text += &self.order;
        request.schema = self.schema(values)?;
        Ok(request)
    }

    fn templates(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.turns.iter().map(|(_, text)| text).chain(&self.schema)
    }

    fn fill(&self, text: &Spanned<String>, values: &Value) -> Result<String, Problem> {
        // A file saved on Windows asks in the same words.
        let template = text.get_ref().replace("\r\n", "\n");
        environment().render_str(&template, Serde(values)).map_err(|error| self.fault(text, &error))
    }

    fn schema(&self, values: &Value) -> Result<Option<Value>, Problem> {
        let Some(text) = &self.schema else { return Ok(None) };
        let schema = serde_json::from_str(&self.fill(text, values)?).map_err(|error| {
            let remedy = "Correct it. A value goes in as {{ name | json }}.";
            self.problem(text, error.line(), format!("the schema is not JSON: {error}"), remedy)
        })?;
        let remedy = "Correct it. docs/reference/models.md says what a schema may hold.";
        schema::vet(&schema)
            .map_err(|cause| self.source.problem(text.span(), format!("the schema {cause}"), remedy))?;
        Ok(Some(schema))
    }

    fn fault(&self, text: &Spanned<String>, error: &minijinja::Error) -> Problem {
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        let line = error.line().unwrap_or(1);
        let remedy = match text.get_ref().lines().nth(line.saturating_sub(1)) {
            Some(line) if line.contains('\u{a0}') => {
                "This line has a no-break space in it; type a plain space instead."
            }
            _ => TEMPLATE_REMEDY,
        };
        self.problem(text, line, format!("{}{detail}", error.kind()), remedy)
    }

    /// At a line of `text`, from 1.
    fn problem(&self, text: &Spanned<String>, line: usize, message: String, remedy: &str) -> Problem {
        let at = self.find(text, text.get_ref().lines().nth(line.saturating_sub(1)).unwrap_or_default());
        self.source.problem(at..at, message, remedy)
    }

    /// Where in the file a part of `text` is, or else where `text` starts.
    fn find(&self, text: &Spanned<String>, part: &str) -> usize {
        text.span().start + self.source.text().get(text.span()).and_then(|written| written.find(part)).unwrap_or(0)
    }
}

fn environment<'a>() -> Environment<'a> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("json", |value: minijinja::Value| serde_json::to_string(&value).unwrap_or_default());
    environment
}

/// The names of the values that a template uses.
fn variables(text: &Spanned<String>) -> Vec<String> {
    let environment = environment();
    let names = environment.template_from_str(text.get_ref()).map(|template| template.undeclared_variables(false));
    let is_value = |name: &String| environment.globals().all(|(global, _)| global != name);
    names.into_iter().flatten().filter(is_value).collect()
}
