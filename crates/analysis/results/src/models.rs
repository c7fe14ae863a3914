//! The models of a version 1 recording. Its header does not name them, but its events do.

use std::sync::Arc;

use sightline_recording::Header;

use crate::participant::{Event, Participant};

/// Gives each such sitting's header the model that answered in it, and says of a simulation if none was set.
pub(crate) fn fill_in(participant: &mut Participant) {
    let Participant { recordings, attempts, forms, events, .. } = participant;
    for sitting in recordings.sittings.iter_mut().filter(|sitting| sitting.header.format_version == 1) {
        let mut header = Header::clone(&sitting.header);
        let own = || events.iter().filter(|event| event.sitting == sitting.header.sitting);
        let has_pictures =
            |it: &Event| it.data["messages"].as_array().into_iter().flatten().any(|it| it["pictures"][0].is_object());
        let role = if own().any(has_pictures) { "vision" } else { "chat" };
        let answered =
            own().filter(|event| event.kind == "model_answered").find_map(|event| event.data["model"].as_str());
        header.models.extend(answered.map(|name| (role.into(), name.into())));
        // A conversation's failures have only their message.
        let is_unset = |it: &Event| {
            it.data["fault"] == "unconfigured"
                || it.kind == "suggestion_failed"
                    && it.data["message"]
                        .as_str()
                        .is_some_and(|it| it.contains("model server is set") || it.contains("model is set"))
        };
        header.lacks.extend((header.simulated && own().any(is_unset)).then(|| role.into()));
        let header = Arc::new(header);
        let copies = attempts.iter_mut().map(|it| &mut it.header).chain(forms.iter_mut().map(|it| &mut it.header));
        copies.filter(|it| it.sitting == header.sitting).for_each(|it| *it = header.clone());
        sitting.header = header;
    }
}
