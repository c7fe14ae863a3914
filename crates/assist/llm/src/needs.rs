//! What a study's needs ask of this machine's settings.

use std::collections::BTreeMap;

use sightline_files::Problem;
use sightline_settings::Settings;
use sightline_tick::Needs;

use crate::chat;

/// This machine's settings. A slip in them does not stop a study that needs none.
pub fn settings_for(needs: Needs) -> Result<Settings, Problem> {
    match Settings::load() {
        Err(_) if needs == Needs::default() => Ok(Settings::default()),
        loaded => loaded,
    }
}

/// The model that is set for each role that a study needs, `chat` or `vision`; or else the cause and the remedy.
pub fn models_for(settings: &Settings, needs: Needs) -> BTreeMap<String, Result<String, String>> {
    let roles = [("chat", needs.chat), ("vision", needs.vision)].into_iter().filter(|(_, is_needed)| *is_needed);
    let model = |role| chat::service(settings).and(chat::model(settings, role == "vision")).map(Into::into);
    roles.map(|(role, _)| (role.into(), model(role).map_err(|error| error.to_string()))).collect()
}

/// For the role `chat` or `vision`, how its requests have had to be changed for its server so far, in words.
pub fn adaptations(settings: &Settings) -> BTreeMap<&'static str, String> {
    let changes = |role| {
        let dialect =
            crate::dialect::Dialect::of(&chat::service(settings).ok()?, chat::model(settings, role == "vision").ok()?);
        Some((role, dialect.changes())).filter(|(_, changes)| !changes.is_empty())
    };
    ["chat", "vision"].into_iter().filter_map(changes).collect()
}
