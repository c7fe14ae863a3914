//! Keeps all of a study's participants at one quality.

use sightline_render::Drawing;
use sightline_settings::{Quality, Settings};

/// The quality of a sitting, and what to tell the operator. `held` is that of the study's earlier ones on such a device.
pub(super) fn choose(drawing: Drawing, machine: &Settings, held: Option<Quality>) -> (Quality, Option<String>) {
    let usual = drawing.usual(machine);
    match held.filter(|held| *held != usual) {
        None => (usual, None),
        Some(held) if drawing.is_software => {
            let remedy = "That is recorded, and the report says who saw which quality.";
            (
                usual,
                Some(format!("This study began at {held} quality. With no GPU it is drawn at {usual}.\n    {remedy}")),
            )
        }
        Some(held) => {
            let remedy = format!("To start afresh at {usual} quality, name another data folder.");
            (held, Some(format!("Earlier participants saw {held} quality, so this study keeps it.\n    {remedy}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use Quality::*;

    use super::*;

    #[test]
    fn a_study_under_way_keeps_its_quality_whatever_the_machine_is_set_to() {
        let chosen = |is_software, quality, held| {
            let settings = Settings { quality, ..Settings::default() };
            let (quality, remark) = choose(Drawing { quality: Full, is_software }, &settings, held);
            (quality, remark.is_some())
        };
        assert_eq!([chosen(false, None, None), chosen(true, None, None)], [(Full, false), (Plain, false)]);
        assert_eq!(chosen(false, Some(Reduced), None), (Reduced, false));
        assert_eq!(chosen(false, Some(Reduced), Some(Reduced)), (Reduced, false));
        assert_eq!(chosen(false, Some(Reduced), Some(Full)), (Full, true));
        assert_eq!(chosen(false, None, Some(Reduced)), (Reduced, true));
        assert_eq!(chosen(true, None, Some(Full)), (Plain, true));
    }
}
