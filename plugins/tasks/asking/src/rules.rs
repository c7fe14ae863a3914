//! The settings of asking, wherever it is done, and the request that a question becomes.

use bevy_ecs::resource::Resource;
use serde_json::{Value, json};
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
use sightline_language::Language;
use sightline_llm::Prompt;
use sightline_tick::{Message, Needs, Priority, Request, Settings, Still};
use sightline_trial_gaze::Mode;

pub(crate) const KEYS: [&str; 5] = ["mode", "fields_deg", "microphone", "show_crops", "context_turns"];
pub(crate) const MODES: [(&str, Mode); 3] = [("gaze", Mode::Gaze), ("head", Mode::Head), ("body", Mode::Body)];

#[derive(Resource, Debug, Clone)]
pub(crate) struct Rules {
    /// With none, the participant chooses.
    pub mode: Option<Mode>,
    pub fields_deg: Vec<f32>,
    pub microphone: bool,
    pub show_crops: bool,
    /// How many earlier questions and answers the model is reminded of.
    pub context_turns: usize,
    pub prompt: Prompt,
    pub language: Language,
}

impl Rules {
    pub fn read(settings: &Settings, may_choose: bool, library: &Library) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let modes = MODES.map(|(name, mode)| (name, Some(mode))).into_iter().chain(may_choose.then_some(("any", None)));
        let mode = problems.take(settings.choice("mode", &Vec::from_iter(modes))).flatten();
        let fields_deg = problems.take(sightline_camera::fields_deg(settings)).unwrap_or_default();
        let microphone = problems.take(settings.switch("microphone")).flatten().unwrap_or(true);
        let show_crops = problems.take(settings.switch("show_crops")).flatten().unwrap_or(false);
        let context_turns =
            problems.take(settings.number("context_turns", 0.0..=20.0)).flatten().unwrap_or(4.0) as usize;
        let Some(prompt) = problems.take(prompt(&settings.source, library)) else { return Err(problems) };
        let language = Language::for_parts(library, &["asking"]);
        let prompt = prompt.in_language(&language);
        problems.or(Self { mode, fields_deg, microphone, show_crops, context_turns, prompt, language })
    }

    /// Questions about crops of one colour, which an answer must name within two sentences.
    pub fn probes(&self) -> Vec<sightline_tick::Probe> {
        let probe = |(name, colour): (&'static str, [u8; 3])| {
            let crops = self.fields_deg.len();
            let mut request = self.prompt.request(&values("What colour is this?", None, crops)).ok()?;
            request.messages.last_mut()?.pictures = vec![sightline_llm::plain_picture(colour); crops];
            // The colours' names are known in English only.
            let name = if self.language.is_english() { name } else { "" };
            let count = move |text: &str| {
                let sentences = text.split_terminator(['.', '!', '?']).count();
                usize::from(text.to_lowercase().contains(name) && (1..=2).contains(&sentences))
            };
            Some(sightline_tick::Probe { request, wanted: 1, count: Box::new(count) })
        };
        [("red", [200, 0, 0]), ("blue", [0, 40, 220]), ("yellow", [250, 225, 0])]
            .into_iter()
            .filter_map(probe)
            .collect()
    }

    pub fn needs(&self) -> Needs {
        Needs { listening: self.microphone, vision: true, voice: true, ..Needs::default() }
    }
}

/// The file `ask.toml` beside `study`, or else the built-in one.
fn prompt(study: &Source, library: &Library) -> Result<Prompt, Problems> {
    let source = library.follow(Shelf::Prompts, &Spanned::new(0..0, "ask".into()), study)?;
    Prompt::read_for(&source, &values("What is it?", Some("They are cooking."), 3))
}

fn values(question: &str, situation: Option<&str>, crops: usize) -> Value {
    json!({ "question": question, "situation": situation.unwrap_or_default(), "crops": crops })
}

/// `earlier` turns go between the prompt's opening and the question, which carries the crops.
pub(crate) fn request(
    prompt: &Prompt,
    question: &str,
    situation: Option<&str>,
    crops: &[Still],
    earlier: &[Message],
) -> Result<Request, Problem> {
    let mut request = prompt.request(&values(question, situation, crops.len()))?;
    let pictures = crops.iter().map(|crop| crop.picture().clone()).collect();
    let asked = request.messages.pop().map(|asked| Message { pictures, ..asked });
    request.messages.extend(earlier.iter().cloned().chain(asked));
    request.priority = Priority::Urgent;
    Ok(request)
}

/// One question about some crops, in the built-in prompt's words.
pub fn question_about(question: &str, crops: &[Still], library: &Library) -> Result<Request, Problems> {
    Ok(request(&prompt(&Source::new("", ""), library)?, question, None, crops, &[])?)
}
