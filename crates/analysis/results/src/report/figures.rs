//! The timelines that a task adds by emitting events of two kinds. Nothing here knows a task.

use sightline_tick::seconds;

use super::{
    Part, measures,
    page::{Block, Entry},
    timeline::{Lane, Scheme},
};

const SPAN: &str = "timeline_span";
const MARK: &str = "timeline_mark";
pub(super) const KINDS: [&str; 2] = [SPAN, MARK];
/// So many fit on a printed page.
const LANES: usize = 32;

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    timelines(part).into_iter().collect()
}

fn timelines(part: &Part) -> Option<Entry> {
    let mut lanes = Vec::new();
    let is_one_block = part.blocks().len() == 1;
    for member in &part.members {
        for &(at, attempt) in &member.outcomes {
            let labelled = |kind: &str| {
                let own = member.participant.events.iter().filter(|it| it.attempt == Some(at) && it.kind == kind);
                Vec::from_iter(own.map(|it| (seconds(attempt.clock(it.tick)), it.data["label"].as_str().unwrap_or(""))))
            };
            let condition = Some(attempt.start.condition.clone()).filter(|name| is_one_block && !name.is_empty());
            let name = condition.unwrap_or_else(|| attempt.place());
            let marks = [(!attempt.analysed, " *"), (attempt.timed_out(), " †"), (attempt.repeated, " ‡")];
            let trial = name + &String::from_iter(marks.into_iter().filter(|it| it.0).map(|it| it.1));
            let (participant, length_s) = (member.id(), attempt.duration_s());
            let lane = Lane { participant, trial, length_s, spans: labelled(SPAN), marks: labelled(MARK) };
            lanes.extend(Some(lane).filter(|lane| !lane.spans.is_empty() || !lane.marks.is_empty()));
        }
    }
    let scheme = Scheme::of(&lanes);
    let figures = lanes.chunks(LANES).enumerate().map(|(at, lanes)| {
        let marks = [(" *", "does not count"), (" †", "ran out of time"), (" ‡", "was repeated")];
        let used = marks.into_iter().filter(|(mark, _)| lanes.iter().any(|lane| lane.trial.contains(mark)));
        let marks = String::from_iter(used.map(|(mark, meaning)| format!("{mark} marks one that {meaning}.")));
        let caption = format!("Each participant’s trials in the order done, without practice and pauses.{marks}");
        let name = measures::file_name(part, &format!("timeline {}", at + 1));
        Block::figure(scheme.draw(lanes, part.header.simulated), &name, caption)
    });
    (!lanes.is_empty()).then(|| Entry::new("Timelines", figures))
}
