//! How identification plugs into a study: its settings, checked.

use std::sync::Arc;

use sightline_files::{Library, Problems, Source};
use sightline_language::Language;
use sightline_scene::Scene;
use sightline_tick::{Actor, InputFrame, Measure, Plan, Puppet, Settings, Task, Trial};
use sightline_trial::read;

use super::{
    Stimuli,
    pointing::{PointingPlan, WHITE_TV},
    quiz::{Guesser, Quiz, QuizPlan},
    stimuli::{BUILT_IN, Stimulus},
};
use crate::Selection;

const KEYS: [&str; 6] = ["stimuli", "target", "targets", "picture_deg", "gap_deg", "fields_deg"];
/// Each with whether it is the quiz.
const MODES: [(&str, bool); 4] = [("gaze", false), ("head", false), ("body", false), ("unaided", true)];

pub(super) const CORRECT: &str = "correct";
pub(super) const BASELINE: &str = "baseline_correct";
pub(super) const AIMED: &str = "aimed_correct";
pub(super) const ON_TARGET: &str = "on_target";

/// Having a model name the picture that is pointed at, or naming it oneself: the task `identification`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Identification;

impl Task for Identification {
    fn name(&self) -> &'static str {
        "identification"
    }

    fn measures(&self) -> Vec<Measure> {
        let own = [
            (
                CORRECT,
                "1 if the target was named rightly, else 0: by the participant in the quiz, and otherwise by the model, once `sightline score` has had its answer.",
            ),
            (
                BASELINE,
                "In the quiz: 1 if the model named the same clean picture rightly, else 0, once `sightline score` has had its answer.",
            ),
            (
                AIMED,
                "1 if the model named the target from crops at its very middle, else 0, once `sightline score --aimed` has had its answer.",
            ),
            (ON_TARGET, "1 if the mode's ray met the TV within the target's picture, else 0."),
        ];
        own.map(|(name, meaning)| Measure { name, unit: "", meaning }).into_iter().chain(Selection.measures()).collect()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        let is_quiz = problems.take(settings.choice("mode", &MODES));
        let stimuli =
            settings.text("stimuli", BUILT_IN).and_then(|name| Stimuli::open(&name, &settings.source, library));
        let (stimuli, fields_deg) = (problems.take(stimuli), problems.take(sightline_camera::fields_deg(settings)));
        let mut number = |key, range| problems.take(settings.number(key, range)).flatten();
        let sizes_deg = [
            number("picture_deg", 1.0..=30.0).unwrap_or(8.0) as f32,
            number("gap_deg", 0.0..=30.0).unwrap_or(2.0) as f32,
        ];
        let count = number("targets", 1.0..=1000.0).unwrap_or(25.0).floor();
        let target =
            number("target", 1.0..=count).filter(|target| target.fract() == 0.0).map(|target| target as usize - 1);
        if target.is_none() && problems.is_empty() {
            let remedy = "Give each of the block's `trials` a `target`: 1, 2, 3 and so on.";
            problems.push(settings.problem("target", "`target` is not set to a whole number", remedy));
        }
        let room = problems.take(Scene::load(scene, library));
        let (Some(is_quiz), Some(stimuli), Some(fields_deg), Some(target), Some(room)) =
            (is_quiz, stimuli, fields_deg, target, room)
        else {
            return Err(problems);
        };
        let targets = stimuli.targets(count as usize).map_err(|marked| {
            let message = format!("{marked} pictures are marked under `test`, but there are {count} targets");
            settings.problem(
                "stimuli",
                message,
                format!("Mark fewer, or set `targets = {marked}` and list as many trials."),
            )
        })?;
        if is_quiz {
            let stimulus = Stimulus { among: stimuli, index: targets[target] };
            let language = Language::for_parts(library, &["selection"]);
            return problems.or(Arc::new(QuizPlan { stimulus, spot: room.room().start, language }));
        }
        if room.model_names().all(|name| name != WHITE_TV) {
            let remedy = "Use the scene `tv-room`, or add `include = [\"tv-room\"]` to yours.";
            problems.push(scene.problem(0..0, format!("the identification task needs the model {WHITE_TV}"), remedy));
        }
        let mut rest = settings.clone();
        rest.values.retain(|key, _| !KEYS.contains(&key.as_str()));
        let selection = problems.take(Selection.plan(&rest, scene, library));
        let mode = settings.text("mode", "")?.into_inner().to_lowercase();
        let Some(selection) = selection else { return Err(problems) };
        problems.or(Arc::new(PointingPlan { selection, stimuli, targets, target, mode, sizes_deg, fields_deg }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Participant(Selection.actor(seed, trial_seed), Guesser::new(seed, trial_seed)))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Selection.puppet()
    }

    fn uses_clicker(&self) -> bool {
        true
    }
}

struct Participant(Box<dyn Actor>, Guesser);

impl Actor for Participant {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        if read::<Quiz, _>(trial, |quiz| self.1.act(&quiz, time_us, frame)).is_none() {
            self.0.act(trial, time_us, frame);
        }
    }
}
