//! Fills the blanks in an activity's sentences.

use sightline_files::suggest;

/// Replaces each `{name}`. A blank that is `None` is known but has no value in this step.
pub fn fill(text: &str, blanks: &[(&str, Option<&str>)]) -> Result<String, (String, String)> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let Some((name, after)) = after.split_once('}') else {
            return Err((format!("a `{{` is never closed in \"{text}\""), "Add the `}`.".into()));
        };
        match blanks.iter().find(|(known, _)| *known == name) {
            Some((_, Some(value))) => filled.extend([before, value]),
            Some((_, None)) => {
                return Err((format!("\"{text}\" needs a value for `{name}`"), format!("Give the step `{name} = …`.")));
            }
            None => {
                let remedy = suggest(name, blanks.iter().map(|(known, _)| *known));
                return Err((format!("`{{{name}}}` is not a blank that can be filled"), remedy));
            }
        }
        rest = after;
    }
    Ok(filled + rest)
}

/// The sentence with "the {item}" turned into "that".
pub fn without_item(text: &str) -> String {
    text.replace("The {item}", "That").replace("the {item}", "that").replace("{item}", "item")
}
