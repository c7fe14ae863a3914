//! Tells a study that has changed from one that was only saved again.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use sightline_files::{Source, Table};

/// A digest of each file's content, by its name without the folder. Comments, layout and the `[analysis]` section,
/// which no participant meets, are left out.
pub fn fingerprints(sources: &[Source]) -> BTreeMap<String, String> {
    let mut contents = BTreeMap::<String, Vec<String>>::new();
    for source in sources {
        let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
        contents.entry(name.into()).or_default().push(content(source));
    }
    contents.values_mut().for_each(|texts| texts.sort());
    contents.into_iter().map(|(name, texts)| (name, digest(&texts.concat()))).collect()
}

fn content(source: &Source) -> String {
    let text = source.text().replace("\r\n", "\n");
    // A prop, which may be large, or a script or a translation, in which layout matters.
    if text.starts_with('{') || sightline_files::has_ending(source.name(), &["py", "ftl"]) {
        return text;
    }
    if let Ok(mut table) = toml::from_str::<serde_json::Map<String, serde_json::Value>>(&text) {
        table.remove("analysis");
        return serde_json::Value::Object(table).to_string();
    }
    let Ok(table) = Table::read(source, &[]) else { return text };
    let rows = [table.columns()].into_iter().chain(table.rows().iter().map(|row| &row.cells[..]));
    serde_json::json!(rows.collect::<Vec<_>>()).to_string()
}

/// One digest for all of [`fingerprints`].
pub fn fingerprint(files: &BTreeMap<String, String>) -> String {
    digest(&files.values().map(String::as_str).collect::<String>())
}

fn digest(text: &str) -> String {
    format!("{:.12x}", Sha256::digest(text))
}
