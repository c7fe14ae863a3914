//! What the home screen says of each built-in study.

use sightline_operator::BuiltInStudy;

/// In the order shown. The minutes are the length of the recording that `pilot STUDY --participants 1` makes.
pub const STUDIES: &[BuiltInStudy] = &[
    study("cooking", 30, "Cook meals with AMMA, an assistant that adapts to the cook, and with one that does not."),
    study("cooking-ablation", 43, "Cook eight short meals, to learn what each kind of AMMA's adaptation buys."),
    study("workshop", 14, "Assemble a stool with the adaptive assistant and with a static one."),
    study("selection", 13, "Point at a cross with the eyes, the head, the body or a phone, after GazeGPT."),
    study("identification", 10, "Point at pictures in a grid for a vision model to name, after GazeGPT."),
    study("preference", 2, "Ask a vision model about things with each way of pointing, after GazeGPT."),
    study("notes-talk", 22, "Take notes on talks by gaze and on a phone, after GazeNoter. It needs a language model."),
    study("notes-walk", 22, "Take notes while walking with the speaker, after GazeNoter. It needs a language model."),
    study("conversation", 5, "Talk with suggestions and without, after SocialMind. It needs a language model."),
    study("viewing", 2, "Look around a room, with a task in mind and without. Copy it for your own room or pictures."),
    study("fitts", 4, "Select targets by gaze with a pinch, by dwell and by a hand's ray. Its task is a Python file."),
];

const fn study(name: &'static str, minutes: u32, description: &'static str) -> BuiltInStudy {
    BuiltInStudy { name, description, minutes }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use sightline_files::Shelf;

    #[test]
    fn every_built_in_study_is_described() {
        let library = crate::launch::library();
        let names = BTreeSet::from_iter(library.names(Shelf::Studies).filter(|name| !name.contains('/')));
        assert_eq!(BTreeSet::from_iter(super::STUDIES.iter().map(|study| study.name)), names);
    }
}
