//! An activity of confirmed steps, and the activity file that says the same.

use std::path::Path;

use sightline_files::Source;
use sightline_guidance::WrittenId;
use toml::Value;

/// Those that the kitchen presents, as `cooking-basics` declares them.
const MODALITIES: &str = r#"modalities = [
    { name = "hud", words = true, without = 1.1 },
    { name = "highlight", without = 1.15 },
    { name = "speech", words = true, without = 1.05 },
]"#;

pub struct Draft {
    /// Of its one task.
    pub name: String,
    pub title: String,
    /// Comments at the top of the file.
    pub notes: Vec<String>,
    /// Each with its capacity, and its place in the file that it came from.
    pub resources: Vec<(String, u32, usize)>,
    pub steps: Vec<DraftStep>,
}

pub struct DraftStep {
    /// Its place in the file that it came from, in bytes.
    pub origin: usize,
    pub id: WrittenId,
    pub text: Guessed<String>,
    pub seconds: Guessed<f64>,
    pub after: Guessed<Vec<WrittenId>>,
    /// Absent for the person alone.
    pub uses: Guessed<Option<Vec<(String, u32)>>>,
    pub timer: Option<String>,
    pub grace_s: Guessed<Option<f64>>,
    pub items: Guessed<Vec<String>>,
    pub tools: Guessed<Vec<String>>,
    pub signs: Guessed<Vec<DraftSign>>,
}

pub struct DraftSign {
    pub action: &'static str,
    pub item: String,
    pub to: Option<String>,
}

/// A value and, unless its source states it, the grounds for it.
#[derive(Debug, Clone, Default)]
pub struct Guessed<T>(pub T, pub Option<String>);

impl<T> Guessed<T> {
    pub fn stated(value: T) -> Self {
        Self(value, None)
    }

    pub fn since(value: T, grounds: impl Into<String>) -> Self {
        Self(value, Some(grounds.into()))
    }
}

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// From which byte of `text` on the lines came from which place.
    origins: Vec<(usize, usize)>,
}

impl Draft {
    /// With no steps yet. The task is named after the file, and so is the title if there is none.
    pub fn new(source: &Source, title: Option<&str>) -> Self {
        let path = Path::new(source.name());
        let [file, stem] = [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
        let words: Vec<&str> = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let title = title.map(str::trim).filter(|title| !title.is_empty());
        Self {
            name: words.join("-").to_lowercase(),
            title: title.map_or_else(|| sightline_files::capitalised(&words.join(" ")), one_line),
            notes: vec![format!("Imported from {file}. Every guess is marked: correct it as you see fit.")],
            resources: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn write(&self) -> Written {
        let mut file = Written::default();
        self.notes.iter().for_each(|note| file.line(&format!("# {}", one_line(note))));
        file.line("format = \"activity/1\"\n");
        file.line(MODALITIES);
        if !self.resources.is_empty() {
            file.line("\n[resources]");
        }
        for (name, capacity, origin) in &self.resources {
            file.origins.push((file.text.len(), *origin));
            file.line(&format!("{} = {capacity}", key(name)));
        }
        file.origins.push((file.text.len(), 0));
        file.line(&format!("\n[[tasks]]\nname = {}\ntitle = {}", quoted(&self.name), quoted(&self.title)));
        for step in &self.steps {
            file.origins.push((file.text.len(), step.origin));
            file.line(&format!("\n[[tasks.steps]]\nid = {}", id(&step.id)));
            file.entry("text", Some(quoted(&step.text.0)), &step.text.1);
            file.entry("seconds", Some(number(step.seconds.0)), &step.seconds.1);
            file.entry("timer", step.timer.as_deref().map(quoted), &None);
            let uses = step.uses.0.as_ref().map(|uses| {
                let amounts = uses.iter().map(|(name, amount)| format!(" {} = {amount}", key(name)));
                if uses.is_empty() { "{}".into() } else { format!("{{{} }}", amounts.collect::<Vec<_>>().join(",")) }
            });
            file.entry("uses", uses, &step.uses.1);
            file.entry("grace_s", step.grace_s.0.map(number), &step.grace_s.1);
            let after = list(&step.after.0, id).or_else(|| step.after.1.as_ref().map(|_| "[]".into()));
            file.entry("after", after, &step.after.1);
            file.entry("items", list(&step.items.0, |name| quoted(name)), &step.items.1);
            file.entry("tools", list(&step.tools.0, |name| quoted(name)), &step.tools.1);
            file.entry("signs", list(&step.signs.0, sign), &step.signs.1);
        }
        file
    }
}

impl Written {
    /// The place in the source that a line, counted from 1, came from.
    pub fn origin(&self, line: usize) -> usize {
        let start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        self.origins.iter().rev().find(|(from, _)| *from <= start).map_or(0, |(_, origin)| *origin)
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn entry(&mut self, key: &str, value: Option<String>, guess: &Option<String>) {
        let Some(value) = value else { return };
        let comment = guess.as_ref().map(|grounds| format!(" # guess: {}", one_line(grounds))).unwrap_or_default();
        self.line(&format!("{key} = {value}{comment}"));
    }
}

/// With single spaces, and no control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_bare { name.into() } else { quoted(&one_line(name)) }
}

fn number(value: f64) -> String {
    if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") }
}

fn id(id: &WrittenId) -> String {
    match id {
        WrittenId::Whole(id) => id.to_string(),
        WrittenId::Fraction(id) => format!("{id:?}"),
        WrittenId::Text(id) => quoted(id),
    }
}

fn sign(sign: &DraftSign) -> String {
    let to = sign.to.as_ref().map(|to| format!(", to = {}", quoted(to))).unwrap_or_default();
    format!("{{ do = {}, item = {}{to} }}", quoted(sign.action), quoted(&sign.item))
}

fn list<T>(values: &[T], write: impl Fn(&T) -> String) -> Option<String> {
    (!values.is_empty()).then(|| format!("[{}]", values.iter().map(write).collect::<Vec<_>>().join(", ")))
}
