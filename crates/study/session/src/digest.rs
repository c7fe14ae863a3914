//! Seeds and state hashes. Both are the same on every machine.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};
use sightline_recording::Hashes;
use sightline_tick::{Body, Outcome, Panel, Pose, Ray, Signal, Stage, WidgetKind};

/// What is hashed at every tick.
const PARTS: [&str; 5] = ["body", "things", "panels", "hums", "signals"];

/// A seed that tells nothing of `seed` or of those for other purposes.
pub(crate) fn derive(seed: u64, purpose: &str) -> u64 {
    let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(purpose).finalize();
    hash.iter().take(8).fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Gathers a digest of each part of the state at each tick.
#[derive(Default)]
pub(crate) struct Digester {
    ticks: Vec<[u16; PARTS.len()]>,
}

impl Digester {
    pub fn add(&mut self, body: &Body, stage: &Stage, signals: &[Signal]) {
        let [mut person, mut things, mut panels, mut hums, mut told] = [Mix::default(); PARTS.len()];
        person.body(body);
        for thing in &stage.things {
            things.word(u64::from(thing.id) << 1 | u64::from(thing.highlighted)).text(&thing.model).pose(&thing.pose);
            things.numbers(thing.scale.to_array()).numbers(thing.shade);
        }
        stage.panels.iter().for_each(|panel| panels.panel(panel));
        panels.numbers(stage.beacon.iter().flat_map(|place| place.to_array()));
        stage.aim.iter().for_each(|aim| _ = things.ray(aim));
        for hum in &stage.hums {
            hums.word(hum.id.into()).word(hum.sound as u64).numbers(hum.position.extend(hum.gain).to_array());
        }
        // Marks are compared as records, so that a recording with none has the same hashes.
        signals.iter().filter(|signal| !matches!(signal, Signal::Mark(_))).for_each(|signal| told.shown(signal));
        self.ticks.push([person, things, panels, hums, told].map(Mix::digest));
    }

    /// Those since the last call, if there are any. An outcome is too slow to make at every tick, so it has one.
    pub fn take(&mut self, outcome: Option<&Outcome>) -> Option<Hashes> {
        let hex = |digests: &mut dyn Iterator<Item = u16>| -> String {
            let digits = digests.flat_map(|digest| [12, 8, 4, 0].map(|shift| u32::from(digest >> shift & 15)));
            digits.filter_map(|digit| char::from_digit(digit, 16)).collect()
        };
        let ticks = Some(std::mem::take(&mut self.ticks)).filter(|ticks| !ticks.is_empty())?;
        let part = |(index, name): (usize, &str)| (name.into(), hex(&mut ticks.iter().map(|tick| tick[index])));
        let mut hashes = Hashes { parts: PARTS.into_iter().enumerate().map(part).collect() };
        if let Some(outcome) = outcome {
            let [mut measures, mut memory] = [Mix::default(); 2];
            measures.shown(&outcome.measures);
            memory.text(&outcome.memory.to_string());
            for (name, mix) in [("measures", measures), ("memory", memory)] {
                hashes.parts.insert(name.into(), hex(&mut [mix.digest()].into_iter()));
            }
        }
        Some(hashes)
    }
}

/// A hash quick enough for the frame thread. It finds accidents, and would not stop a forger.
#[derive(Clone, Copy, Default)]
struct Mix(u64);

impl Mix {
    fn word(&mut self, word: u64) -> &mut Self {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) -> &mut Self {
        numbers.into_iter().fold(self, |mix, number| mix.word(number.to_bits().into()))
    }

    fn text(&mut self, text: &str) -> &mut Self {
        let (words, rest) = text.as_bytes().as_chunks();
        let last = rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
        words.iter().fold(self, |mix, &word| mix.word(u64::from_le_bytes(word))).word(last)
    }

    fn shown(&mut self, value: &impl fmt::Debug) {
        // Mixing cannot fail.
        let _ = write!(self, "{value:?}");
    }

    fn pose(&mut self, pose: &Pose) -> &mut Self {
        self.numbers(pose.position.to_array()).numbers(pose.rotation.to_array())
    }

    fn ray(&mut self, ray: &Ray) -> &mut Self {
        self.numbers(ray.origin.to_array()).numbers(ray.direction.to_array())
    }

    fn maybe<T>(&mut self, part: &Option<T>, add: impl for<'a> FnOnce(&'a mut Self, &T) -> &'a mut Self) {
        self.word(part.is_some().into());
        if let Some(part) = part {
            add(self, part);
        }
    }

    fn body(&mut self, body: &Body) {
        self.word(body.gaze_age_us as u64).maybe(&body.head, Self::pose);
        self.maybe(&body.gaze, |mix, gaze| mix.ray(&gaze.ray).word(gaze.source as u64));
        self.maybe(&body.pointer, Self::ray);
        body.chest.iter().chain(&body.head_at_gaze).for_each(|pose| _ = self.pose(pose));
        if body.lead_us != 0 {
            self.word(body.lead_us as u64);
        }
        for (hand, fingers) in body.hands.iter().zip(&body.fingers) {
            self.maybe(hand, |mix, hand| mix.pose(&hand.pose).word(hand.grip.into()));
            self.maybe(fingers, |mix, joints| mix.numbers(joints.iter().flat_map(|joint| joint.to_array())));
        }
    }

    fn panel(&mut self, panel: &Panel) {
        self.text(&panel.id).pose(&panel.pose).numbers(panel.size.to_array()).word(panel.overlay.into());
        for widget in &panel.widgets {
            self.numbers(widget.rect.min.to_array()).numbers(widget.rect.max.to_array()).word(widget.tone as u64);
            match &widget.kind {
                WidgetKind::Text { text, em, align, bold } => {
                    self.text(text).numbers([*em]).word(*align as u64).word((*bold).into())
                }
                WidgetKind::Button { id, label, em, selected, hovered } => {
                    self.text(label).numbers([*em]).word((*id).into()).word((*selected).into()).word((*hovered).into())
                }
                WidgetKind::Field { id, text, em } => self.text(text).numbers([*em]).word((*id).into()),
                WidgetKind::Picture { still, part } => {
                    self.word(still.id()).numbers(part.min.to_array()).numbers(part.max.to_array())
                }
                WidgetKind::Bar { fraction } => self.numbers([*fraction]),
                _ => self,
            };
        }
    }

    fn digest(mut self) -> u16 {
        (self.word(0).word(0).0 >> 48) as u16
    }
}

impl Write for Mix {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}
