//! Carries out a script's commands, all in one tick.

use std::time::Duration;

use bevy_ecs::{prelude::*, system::SystemParam};
use serde::Deserialize;
use serde_json::json;
use sightline_gaze::Target;
use sightline_tick::{Message, Request, Role, Script, Signal, Speak, seconds};
use sightline_trial::{Clock, Finished, Frame, Signals};
use sightline_trial_gaze::GazeTargets;
use sightline_trial_models::Ask;

use crate::{
    cards::Card,
    commands::{Answer, Change, Command},
    pointing::Pointing,
    sounds,
    task::interned,
    things::Things,
    trial::{Results, rounded},
    waiting::{Begun, Waiting},
};

/// The answer that has come before its time.
#[derive(Resource, Default)]
pub struct Inbox(Option<Answer>);

#[derive(SystemParam)]
pub struct Stagehand<'w, 's> {
    things: ResMut<'w, Things>,
    waiting: ResMut<'w, Waiting>,
    results: ResMut<'w, Results>,
    finished: ResMut<'w, Finished>,
    signals: ResMut<'w, Signals>,
    pointing: Res<'w, Pointing>,
    clock: Res<'w, Clock>,
    cards: Query<'w, 's, (Entity, &'static Card)>,
    commands: Commands<'w, 's>,
}

pub fn obey(frame: Res<Frame>, mut inbox: ResMut<Inbox>, mut hand: Stagehand) {
    let now = hand.clock.ticks();
    if let Some(answer) = Script::answers(&frame).find_map(|answer| Answer::deserialize(answer).ok()) {
        let delay = now.saturating_sub(answer.tick);
        hand.results.longest_delay_ticks = hand.results.longest_delay_ticks.max(Some(delay));
        hand.signals.event("script_answered", json!({ "delay_s": rounded(seconds(delay)) }));
        inbox.0 = Some(answer);
    }
    // One that ends in no wait is all that came before an exception, and the pause is about to follow.
    let is_last = |answer: &Answer| !matches!(answer.commands.last(), Some(Command::Wait(_) | Command::Finish));
    let is_due = hand.waiting.held_until().is_none_or(|until| now >= until);
    let Some(Answer { commands, memory, .. }) = inbox.0.take_if(|answer| is_due || is_last(answer)) else { return };
    if let Some(memory) = memory {
        hand.results.memory = memory;
    }
    let (mut begun, mut cards) = (Begun::Nothing, Vec::new());
    for command in commands {
        begun = begun.max(hand.carry_out(command, begun, &mut cards));
    }
    for card in cards {
        let targets = GazeTargets(Target::buttons(&card.panel).collect());
        hand.commands.spawn((card, targets));
    }
    hand.signals.extend((begun == Begun::Picture).then_some(Signal::Onset));
}

impl Stagehand<'_, '_> {
    /// `cards` are those that this batch has shown so far. Gives what the command begins.
    fn carry_out(&mut self, command: Command, begun: Begun, cards: &mut Vec<Card>) -> Begun {
        let eyes = self.pointing.head.position;
        match command {
            Command::Show(show) => {
                let id = show.id;
                self.things.add(show, eyes);
                self.tell_of(id);
                return Begun::Picture;
            }
            Command::Change(change) => return self.change(&change),
            Command::Panel(layout) => {
                self.close(Some(layout.id), cards);
                self.signals.event("panel_shown", json!({ "text": layout.text, "buttons": layout.buttons }));
                cards.push(Card::new(layout, eyes));
                return Begun::Picture;
            }
            Command::Close { id } => self.close(Some(id), cards),
            Command::Clear => {
                self.close(None, cards);
                for id in self.things.shown_by_script() {
                    self.change(&Change {
                        id,
                        at: None,
                        turn_deg: None,
                        colour: None,
                        highlighted: None,
                        is_shown: Some(false),
                    });
                }
            }
            Command::Play { sound, at } => {
                let own = sounds::BUILT_IN.iter().find(|(name, _)| *name == sound);
                self.signals.push(own.map_or_else(|| Signal::Say(vec![sound.clone()]), |own| Signal::Play(own.1, at)));
                self.signals.event("sound_played", json!({ "object": sound }));
                return Begun::Sound;
            }
            Command::Say { text } => {
                self.signals.extend([Speak::Stop, Speak::Text(text), Speak::End].map(Signal::Speak));
                self.waiting.speak();
            }
            Command::Ask { prompt, system, max_tokens, deadline_s } => {
                let messages = system
                    .map(|it| Message::new(Role::System, it))
                    .into_iter()
                    .chain([Message::new(Role::User, prompt)]);
                let mut request = Request::new("script", messages.collect());
                (request.max_tokens, request.deadline) =
                    (max_tokens, Duration::from_secs_f64(deadline_s.clamp(0.1, 600.0)));
                self.commands.spawn(Ask(request));
            }
            // The prefix keeps a script's events from being taken for the session's own.
            Command::Event { kind, data } => self.signals.event(interned(&format!("task_{kind:.40}")), data),
            Command::Measure { name, value: Some(value) } => drop(self.results.measures.insert(name, value)),
            Command::Measure { name, value: None } => drop(self.results.measures.remove(&name)),
            Command::Wait(wait) => self.waiting.begin(wait, begun, &self.clock),
            Command::Finish => (self.finished.0, self.results.is_complete) = (true, true),
        }
        Begun::Nothing
    }

    fn change(&mut self, change: &Change) -> Begun {
        let was_shown = self.things.items.get(&change.id).is_some_and(|item| item.is_shown);
        self.things.change(change);
        let is_shown = change.is_shown.unwrap_or(was_shown);
        if is_shown != was_shown {
            self.tell_of(change.id);
        }
        let is_new = !was_shown || change.colour.is_some() || change.highlighted.is_some();
        if is_shown && is_new { Begun::Picture } else { Begun::Nothing }
    }

    fn tell_of(&mut self, id: u32) {
        let Some(item) = self.things.items.get(&id) else { return };
        let (object, point) = (item.name(), item.thing.pose.position.to_array().map(|part| rounded(part.into())));
        match item.is_shown {
            true => self.signals.event("stimulus_shown", json!({ "thing": id, "object": object, "point": point })),
            false => self.signals.event("stimulus_hidden", json!({ "thing": id, "object": object, "point": point })),
        }
    }

    /// One panel, or all.
    fn close(&mut self, id: Option<u32>, new: &mut Vec<Card>) {
        let is_it = |card: &Card| id.is_none_or(|id| card.id == id);
        new.retain(|card| !is_it(card));
        self.cards
            .iter()
            .filter(|(_, card)| is_it(card))
            .for_each(|(entity, _)| self.commands.entity(entity).try_despawn());
    }
}
