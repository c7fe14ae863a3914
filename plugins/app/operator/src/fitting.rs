//! Fits the headset to the study and to the participant: what it must offer, where the gaze comes from, and the
//! operator's settings.

use std::collections::BTreeMap;

use bevy_egui::egui;
use sightline_headset::Eyes;
use sightline_recording::{GAZE_TIMES, GazeTimes};
use sightline_session::Need;
use sightline_xr::{About, Headset};

use crate::wearing::Wearing;

const SILENT: &str = "the headset advertises eye gaze, but sends none";
const NO_TRACKER: &str = "the headset has no eye tracker";
const EYE_REMEDY: &str =
    "Switch eye tracking on in the headset and in its runtime, allow Sightline to use it, and calibrate it.";

/// Why a study that `requires` this cannot run on this headset, or on the desktop if there is none; with the remedy.
pub fn unmet(requires: &[Need], headset: Option<&About>) -> Option<String> {
    let Some(about) = headset else {
        let remedy = "Use the headset, or remove `requires` from a copy of the study to preview it on the desktop.";
        return (!requires.is_empty()).then(|| format!("the study requires a headset\n    {remedy}"));
    };
    if requires.contains(&Need::EyeTracker) && !(about.eye_gaze && about.eye_tracker) {
        return Some(format!("the study requires an eye tracker, and {} has none\n    {EYE_REMEDY}", about.name));
    }
    (requires.contains(&Need::Passthrough) && !about.passthrough).then(|| {
        let remedy = "Use a headset with cameras, and allow passthrough in its runtime.";
        format!("the study requires passthrough, and {} offers none\n    {remedy}", about.name)
    })
}

/// Where a run's gaze will come from.
#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    /// The headset has not been worn long enough.
    Unknown,
    Eyes,
    /// With the announcement.
    Head(String),
    /// With the cause and the remedy.
    Refused(String),
}

pub(crate) fn judge(about: &About, eyes: Eyes, requires: &[Need]) -> Verdict {
    let cause = match (about.eye_gaze, eyes) {
        (true, Eyes::Unknown) => return Verdict::Unknown,
        (true, Eyes::Working) => return Verdict::Eyes,
        (true, Eyes::Silent) => SILENT,
        (false, _) => NO_TRACKER,
    };
    if requires.contains(&Need::EyeTracker) {
        return Verdict::Refused(format!("the study requires an eye tracker, and {cause}\n    {EYE_REMEDY}"));
    }
    Verdict::Head(format!("Head gaze stands in for eye gaze, and is recorded as such: {cause}."))
}

/// For the recording's header.
pub(crate) fn devices(headset: &Headset, wearing: &Wearing) -> BTreeMap<String, String> {
    let Headset { about, tracking, eye_pixels, lit, .. } = headset;
    let gaze_times = match (lit, wearing.eyes()) {
        (_, Eyes::Unknown | Eyes::Silent) => GazeTimes::Head,
        (None, _) => GazeTimes::Display,
        _ if wearing.has_gaze_times() => GazeTimes::Tracker,
        _ => GazeTimes::Arrival,
    };
    let named = [
        ("runtime", about.runtime.clone()),
        ("headset", about.name.clone()),
        ("refresh_hz", format!("{:.0}", tracking.refresh_hz)),
        ("eye_pixels", format!("{} by {}", eye_pixels.x, eye_pixels.y)),
        ("onset_times", if lit.is_some() { "predicted by the runtime" } else { "of the window" }.into()),
        (GAZE_TIMES, gaze_times.name().into()),
    ];
    let stand_in = about.gaze_stand_in.clone().map(|pose| ("gaze_stand_in", pose));
    named.into_iter().chain(stand_in).map(|(part, name)| (part.into(), name)).collect()
}

/// Every change reaches the recording with the next reading.
pub(crate) fn settings(ui: &mut egui::Ui, wearing: &mut Wearing, about: &About) {
    let fit = &mut wearing.input.fit;
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut fit.left_handed, "Left-handed");
        ui.checkbox(&mut fit.seated, "Seated");
        ui.checkbox(&mut fit.point_with_gaze, "Point by gaze");
        ui.add_enabled(about.hand_tracking, egui::Checkbox::new(&mut fit.tracked_hands, "Tracked hands"));
    });
    ui.horizontal(|ui| {
        let lift_m = &mut wearing.input.fit.lift_m;
        for (label, step_m) in [("Lower", -0.05), ("Raise", 0.05)] {
            if ui.button(label).clicked() {
                *lift_m = (*lift_m + step_m).clamp(-0.5, 0.8);
            }
        }
        let lift_cm = (*lift_m * 100.0).round() as i32;
        ui.label(format!("{lift_cm:+} cm"));
        if ui.button("Recentre").clicked() {
            wearing.input.recentre();
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_stands_in_only_with_an_announcement_and_never_when_eyes_are_required() {
        let (plain, offering) = (About::default(), About { eye_gaze: true, ..About::default() });
        assert_eq!(judge(&offering, Eyes::Unknown, &[]), Verdict::Unknown);
        assert_eq!(judge(&offering, Eyes::Working, &[Need::EyeTracker]), Verdict::Eyes);
        for (about, eyes, cause) in [(&plain, Eyes::Unknown, NO_TRACKER), (&offering, Eyes::Silent, SILENT)] {
            assert!(matches!(judge(about, eyes, &[Need::Headset]), Verdict::Head(told) if told.contains(cause)));
            assert!(matches!(judge(about, eyes, &[Need::EyeTracker]), Verdict::Refused(told) if told.contains(cause)));
        }
    }

    #[test]
    fn each_need_is_met_only_by_what_offers_it() {
        let full = About { eye_gaze: true, eye_tracker: true, passthrough: true, ..About::default() };
        let met = |need| [None, Some(&About::default()), Some(&full)].map(|about| unmet(&[need], about).is_none());
        assert_eq!(met(Need::Headset), [false, true, true]);
        assert_eq!([met(Need::EyeTracker), met(Need::Passthrough)], [[false, false, true]; 2]);
        assert_eq!(unmet(&[], None), None);
    }
}
