//! One talk, from its start through the review to the ratings.

mod composing;
mod drawing;
mod head_start;
mod notepad;
mod offers;
mod presses;
mod procedure;
mod reading_ahead;
mod reviewing;
mod screens;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_tick::{Outcome, Setup};
use sightline_trial::{Signals, Tick, TickSystems, TrialApp};
use sightline_trial_gaze::{GazePlugin, GazeSystems, GazeTargets};

pub(crate) use self::{
    composing::NoteDraft,
    drawing::{SPEAKER, round},
    notepad::{Notepad, Panels, Screen},
    presses::Action,
    procedure::Phase,
    screens::Cells,
};
use self::{
    offers::{Drafted, Reviewed},
    procedure::TalkProgress,
};
use crate::{
    asking,
    automatic::{Memory, Writing},
    candidates::Candidates,
    derivation::Derivation,
    measures::{Tally, measure},
    note::{Note, VERSION, in_order},
    ring::Ring,
    simulated::Seen,
    task::{Method, Rules},
    transcript::Transcript,
};

/// A talk's last sentence may take this long to be transcribed.
const LATE_US: u64 = 3_000_000;

/// The talk, the notepad, and the ring or the phone that works it.
pub(crate) struct NotesPlugin {
    rules: Rules,
    setup: Setup,
    /// The talk that automatic notes are made of.
    earlier: Option<Memory>,
}

/// What an earlier trial left. Only a trial by gaze replaces it.
#[derive(Resource)]
struct Remembered(Value);

impl NotesPlugin {
    pub fn new(rules: Rules, setup: &Setup) -> Result<Self, String> {
        let earlier = if rules.method == Method::Automatic { Memory::read(&setup.memory)? } else { None };
        Ok(Self { rules, setup: setup.clone(), earlier })
    }

    fn spawn(&self, world: &mut World) {
        let Self { rules, setup, earlier } = self;
        let title = earlier.as_ref().map(|it| &*it.title).or(rules.script().map(|it| &*it.title));
        let talk = TalkProgress::new(title.unwrap_or("Live talk"), setup.speech);
        world.resource_mut::<Signals>().event("talk", json!({ "title": talk.title }));
        world.spawn((talk, Transcript::default(), offers::Summary::default()));
        world.spawn((notepad::bundle(rules), Cells::new(rules), GazeTargets::default()));
        world.spawn((Ring::default(), presses::PressFilter::default(), head_start::Rest::default()));
        world.spawn(NoteDraft::default());
        world.spawn(reading_ahead::Server::default());
        if let Some(Memory { transcript, notes: count @ 1.., .. }) = earlier.clone() {
            Writing::start(transcript, count, &mut world.commands());
            world.flush();
        }
    }
}

impl Plugin for NotesPlugin {
    fn build(&self, app: &mut App) {
        use TickSystems::{Assist, Input, Present, Simulate};
        let rules = &self.rules;
        let offer = (
            offers::offer_words,
            offers::advance_row,
            offers::offer_sentences::<Drafted>,
            offers::offer_sentences::<Reviewed>,
            offers::take_lines,
            reading_ahead::read_ahead.run_if(|rules: Res<Rules>| matches!(rules.method, Method::Gaze | Method::Phone)),
        );
        let lay_out = (screens::fill_page, screens::fill_notice, screens::fill_composer, notepad::lay_out);
        app.insert_resource(rules.clone())
            .insert_resource(Phase::first(rules))
            .insert_resource(Remembered(self.setup.memory.clone()))
            .init_resource::<Tally>()
            .add_plugins(asking::plugin)
            .add_systems(
                Tick,
                (
                    notepad::follow_ring.in_set(Input),
                    procedure::listen.in_set(Simulate),
                    (offer.chain(), procedure::keep_time, procedure::count_time, lay_out.chain())
                        .chain()
                        .in_set(Assist),
                    (drawing::draw_notes, drawing::draw_speaker).chain().in_set(Present),
                ),
            )
            .add_observer(offers::leave_page::<Derivation>)
            .add_observer(offers::leave_page::<Candidates>)
            .add_outcome(outcome)
            .add_view::<Seen>();
        if rules.layout.is_phone() {
            app.add_systems(Tick, presses::take_taps.before(procedure::listen).in_set(Simulate));
        } else {
            let click = (presses::take_clicks, notepad::hold_row).chain().before(procedure::listen);
            app.add_plugins(GazePlugin)
                .add_systems(Tick, (notepad::offer_buttons.in_set(GazeSystems::Offer), click.in_set(Simulate)));
            if rules.head_start && !rules.prompts.is_empty() {
                let guess = (head_start::derive_ahead, head_start::write_ahead).chain();
                app.add_systems(Tick, guess.before(offers::offer_words).in_set(Assist));
            }
        }
        self.spawn(app.world_mut());
    }
}

fn outcome(
    InMut(outcome): InMut<Outcome>,
    rules: Res<Rules>,
    phase: Res<Phase>,
    remembered: Res<Remembered>,
    tally: Res<Tally>,
    talk: Single<(&TalkProgress, &Transcript)>,
    notes: Query<&Note>,
) {
    // With no talk to make them of, there are no automatic notes, which is not the same as none being made.
    if rules.method == Method::Automatic && remembered.0.is_null() {
        return;
    }
    let ((talk, said), notes) = (*talk, in_order(notes));
    outcome.completed = *phase == Phase::Over;
    outcome.measures.extend(measure(rules.method, &notes, &tally));
    outcome.memory = if rules.method == Method::Gaze {
        // A microphone also hears what is said in the review and the ratings.
        let transcript = said.sentences[..said.heard_by(talk.ended_us.map_or(u64::MAX, |us| us + LATE_US))].to_vec();
        json!(Memory { version: VERSION, title: talk.title.clone(), transcript, notes: notes.len() })
    } else {
        remembered.0.clone()
    };
}
