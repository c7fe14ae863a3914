//! The steps for sound: what the wearer hears, and what the microphone does.

use serde_json::json;
use sightline_tick::Side;

use crate::{Answer, Finding, State, report::quantile};

/// Speech is at least this loud, and this much louder than the pauses in it, for this many tenths of a second.
const SPEECH_DB: f64 = -50.0;
const ABOVE_QUIET_DB: f64 = 10.0;
const SPEECH_READINGS: usize = 10;
/// Above this mean level, the peaks of speech are clipped.
const TOO_LOUD_DB: f64 = -6.0;

pub(crate) const SOUND_REMEDY: &str =
    "Make the headset's headphones the system's default sound device, turn them up, and start Sightline again.";
const MICROPHONE_REMEDY: &str = "Only studies that listen need one. Make the headset's microphone the system's default, \
    unmute it, and allow desktop apps to use it in the privacy settings.";

/// Of a chime that `device` played on one side.
pub(crate) fn sound(device: &str, played: Side, heard: Option<Answer>) -> Finding {
    let failed = |what: &str, remedy| Finding::new(State::Failed, format!("The sound of \"{device}\" {what}."), remedy);
    match heard {
        Some(Answer::Ear(side)) if side == played => {
            Finding::ok(format!("It is heard in the headset, through \"{device}\"."))
        }
        Some(Answer::Ear(_)) => failed("is on the wrong side", "Turn the headphones round."),
        Some(Answer::BothEars) => failed("has no direction", "Switch off mono audio in the system's sound settings."),
        Some(Answer::Room) => failed("comes from the room", SOUND_REMEDY),
        Some(_) => failed("is not heard", SOUND_REMEDY),
        None => Finding::not_checked("The wearer gave no answer."),
    }
}

/// The microphone's levels in dB of full scale, ten a second.
#[derive(Default)]
pub(crate) struct Levels {
    name: String,
    levels_db: Vec<f64>,
}

impl Levels {
    pub fn add(&mut self, name: &str, level_db: f32) {
        name.clone_into(&mut self.name);
        self.levels_db.push(level_db.into());
    }

    /// For a meter, from 0 to 1.
    pub fn latest(&self) -> f32 {
        self.levels_db.last().map_or(0.0, |level_db| (1.0 + *level_db as f32 / 70.0).clamp(0.0, 1.0))
    }

    /// Once speech has been heard.
    pub fn of_speech(&self) -> Option<Finding> {
        let quiet_db = quantile(&self.levels_db, 0.2)?;
        let is_speech = |level_db: &f64| *level_db > SPEECH_DB.max(quiet_db + ABOVE_QUIET_DB);
        let speech = Vec::from_iter(self.levels_db.iter().copied().filter(is_speech));
        let speech_db = quantile(&speech, 0.5).filter(|_| speech.len() >= SPEECH_READINGS)?;
        let found =
            format!("\"{}\" takes in speech at {speech_db:.0} dB, and the room at {quiet_db:.0} dB.", self.name);
        let finding = match speech_db > TOO_LOUD_DB {
            true => Finding::new(State::Limited, found, "That is too loud to transcribe. Turn the microphone down."),
            false => Finding::ok(found),
        };
        Some(Finding { figures: json!({ "speech_db": speech_db, "quiet_db": quiet_db }), ..finding })
    }

    pub fn of_silence(&self) -> Finding {
        match quantile(&self.levels_db, 1.0) {
            Some(most) => {
                no_microphone(&format!("\"{}\" took in no speech. Its highest level was {most:.0} dB.", self.name))
            }
            None => no_microphone("The microphone gave no sound."),
        }
    }
}

pub(crate) fn no_microphone(cause: &str) -> Finding {
    Finding::new(State::Limited, cause, MICROPHONE_REMEDY)
}
