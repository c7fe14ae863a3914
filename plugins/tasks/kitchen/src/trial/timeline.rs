//! The events from which a report, which knows no kitchen, draws a meal's timeline and its predictions.

use serde_json::json;
use sightline_guidance::{Change, Event, Step};
use sightline_tick::Signal;

/// What an event adds to those figures. `cued` is the step being cued, and `record` the event's own record.
pub fn entry(event: &Event, cued: Option<&Step>, record: Option<&Signal>) -> Option<Signal> {
    let (kind, label) = match (event, record) {
        (Event::Decided(decision), _) if decision.is_new => ("timeline_span", occupation(cued?)),
        (Event::Changed(Change::Mistake(_)), _) => ("timeline_mark", "mistake"),
        (Event::Changed(Change::TaskDone { .. }), Some(_)) => ("timeline_mark", "dish served"),
        (Event::Switched(..), _) => ("timeline_mark", "manual switch"),
        (Event::Timed(_), Some(Signal::Event { data, .. })) if !data["predicted_after_s"].is_null() => {
            let data = json!({
                "quantity": "step duration",
                "unit": "s",
                "actual": data["duration_s"],
                "predicted": [
                    ["before personalisation", data["predicted_before_s"]],
                    ["after personalisation", data["predicted_after_s"]],
                ],
            });
            return Some(Signal::Event { kind: "prediction", data });
        }
        _ => return None,
    };
    Some(Signal::Event { kind, data: json!({ "label": label }) })
}

/// Few enough for a legend.
fn occupation(step: &Step) -> &'static str {
    match step.action.as_str() {
        _ if step.wait.is_some() => "waiting",
        "cut" | "flip" | "stir" => "cutting and turning",
        "season" | "pour" => "seasoning",
        "add" | "whisk" | "mix" => "adding and mixing",
        "fill" | "drain" => "filling and draining",
        "turn" => "setting heat",
        "confirm" => "confirmed steps",
        _ => "carrying",
    }
}
