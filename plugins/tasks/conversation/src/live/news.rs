//! Hands what the aide has found to the components that it is about.

use bevy_ecs::prelude::*;
use serde::Deserialize;
use serde_json::json;
use sightline_trial::{Clock, Frame, Signals};

use super::{
    advice::{Pacing, Queries},
    listening::Ears,
    measures::Troubles,
    partner::Partner,
    trial::Phase,
    voices::LEAD_US,
    wire::News,
};

pub(super) fn take_news(
    frame: Res<Frame>,
    clock: Res<Clock>,
    assistant: Single<(&mut Pacing, &mut Queries, &mut Troubles)>,
    mut partner: Single<&mut Partner>,
    mut ears: Single<&mut Ears>,
    mut phase: Single<&mut Phase>,
    mut signals: ResMut<Signals>,
) {
    let ((mut pacer, mut queries, mut troubles), now_us) = (assistant.into_inner(), clock.now_us());
    for news in frame.news.iter().filter_map(|news| News::deserialize(news).ok()) {
        match news {
            News::Advice(advice) if queries.asked_us.contains_key(&advice.number) => {
                queries.answered += 1;
                pacer.receive(advice);
            }
            News::Advice(_) => {}
            News::Unanswered(message) => {
                queries.failed += 1;
                signals.event("suggestion_failed", json!({ "message": message }));
            }
            News::Trouble(message) => {
                troubles.0 += 1;
                signals.event("trouble", json!({ "message": message }));
            }
            News::Cues(Some(at_us), cues) => partner.coming_cues.push_back((LEAD_US + at_us, cues)),
            News::Cues(None, cues) => partner.show(cues, &mut pacer, &mut signals),
            News::Floor { until_us, length_us, party } => {
                ears.note(until_us.map_or(now_us, |until_us| LEAD_US + until_us), length_us, party);
            }
            News::Vibration { length_us, energy } => ears.feel(now_us, length_us, energy),
            News::Learned(facts) if **phase == Phase::Learning(None) => {
                signals.event("learned", json!({ "facts": facts }));
                **phase = Phase::Learning(Some(facts));
            }
            News::Learned(_) => {}
        }
    }
}
