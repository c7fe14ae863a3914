//! The task's columns of `trials.csv`.

use sightline_tick::Measure;

const fn measure(name: &'static str, unit: &'static str, meaning: &'static str) -> Measure {
    Measure { name, unit, meaning }
}

pub(crate) const MEASURES: [Measure; 13] = [
    measure("error_deg", "deg", "The angle at the eyes between the target and where the mode's ray met the TV."),
    measure("selection_time_s", "s", "From the picture that first showed the target to the press."),
    measure("error_x_deg", "deg", "The part of the error that is to the right of the target."),
    measure("error_y_deg", "deg", "The part of the error that is above the target."),
    measure("target_x_deg", "deg", "The target's column, as an angle to the right of the TV's middle."),
    measure("target_y_deg", "deg", "The target's row, as an angle above the TV's middle."),
    measure("wait_s", "s", "The wait that was drawn, from the starting press to the target."),
    measure("early_presses", "", "Presses after the start and before the target was displayed. They select nothing."),
    measure("lost_presses", "", "Presses in a blink or while the mode's ray was not tracked. They select nothing."),
    measure("restarts", "", "How often a pause sent the trial back to its start after the target had been seen."),
    measure("start_offset_deg", "deg", "How far the gaze or head was from the central cross as the target appeared."),
    measure("eye_distance_m", "m", "From the eyes to the TV's plane at the press."),
    measure("chest_tracked", "", "In the body mode: 1 if a tracker gave the chest's ray, 0 if it was estimated."),
];
