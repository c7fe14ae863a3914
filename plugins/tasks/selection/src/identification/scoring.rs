//! Has a model name what a recording's participant pointed at, from crops of the TV as the recording has it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sightline_camera::crops_of_panel;
use sightline_files::{Problems, Source};
use sightline_llm::{Jobs, Prompt, Settings};
use sightline_recording::{Album, Record, Scores, Seeker, Status, TO_SCORE, Verdict};
use sightline_tick::{Failure, Fault, Pose, Reply, Signal, Still, WidgetKind};

use super::{
    grid,
    stimuli::Stimulus,
    task::{AIMED, BASELINE, CORRECT},
};

/// After so many failures in a row, the rest would fail too.
const MOST_FAILURES: u32 = 5;
/// The stage is stored at every third tick, so the grid is in the one before a press, or else in the one after.
const STAGE_TICKS: [u64; 2] = [0, 3];

/// All that scoring needs to know of a trial: the data of its event `to_score`.
#[derive(Serialize, Deserialize)]
struct Case {
    label: String,
    labels: Vec<String>,
    #[serde(flatten)]
    view: View,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "view", rename_all = "snake_case")]
pub(super) enum View {
    /// `aimed` is where the camera would have been with no error.
    Pointed {
        camera: Pose,
        fields_deg: Vec<f32>,
        aimed: Option<Pose>,
    },
    Clean {
        picture: u64,
    },
}

impl View {
    /// What the model is shown for each measure of a trial.
    fn by_measure(&self, with_aimed: bool) -> Vec<(&'static str, Self)> {
        let Self::Pointed { fields_deg, aimed, .. } = self else { return vec![(BASELINE, self.clone())] };
        let ideal = |camera| (AIMED, Self::Pointed { camera, fields_deg: fields_deg.clone(), aimed: None });
        [(CORRECT, self.clone())].into_iter().chain(aimed.filter(|_| with_aimed).map(ideal)).collect()
    }
}

impl Stimulus {
    /// The event that lets it be scored later.
    pub fn to_score(&self, view: View) -> Signal {
        let labels = self.among.labels().into_iter().map(String::from).collect();
        Signal::Event { kind: TO_SCORE, data: json!(Case { label: self.label().into(), labels, view }) }
    }
}

/// How the scoring of one recording stands, in trials.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// All that count.
    pub trials: u64,
    /// Those that this model and prompt had scored before.
    pub kept: u64,
    /// Those that it has scored now.
    pub scored: u64,
    /// Those that it failed at, which stay missing.
    pub failed: u64,
}

/// One model with one prompt.
pub struct Scorer {
    name: String,
    prompt: Prompt,
    jobs: Jobs,
    /// Ask anew what it has answered before.
    pub again: bool,
    /// Also ask about crops at the middle of each target.
    pub aimed: bool,
    /// Where to save what it is shown.
    pub crops_folder: Option<PathBuf>,
    /// Its answers about clean pictures, which are the same for every participant.
    clean: BTreeMap<(u64, Vec<String>), String>,
    failures: u32,
}

impl Scorer {
    /// The vision model of `settings`, asked in the words of the file `prompt`.
    pub fn new(settings: &Settings, prompt: &Source) -> Result<Self, Problems> {
        let read = Prompt::read_for(prompt, &values(&["cat".into(), "dog".into()], 3))?;
        // Of what is asked, and so not of the file's comments or line ends.
        let asked = [1, 3].map(|crops| {
            read.request(&values(&["a".into()], crops))
                .map(|it| (it.messages, it.schema, it.max_tokens, it.temperature))
                .ok()
        });
        let digest = Still::new(format!("{asked:?}").into_bytes()).id() >> 24;
        let model = settings.vision_model.as_deref().unwrap_or_default();
        let (again, aimed, crops_folder, clean, failures) = Default::default();
        Ok(Self {
            name: format!("{model} (prompt {digest:06x})"),
            prompt: read,
            jobs: Jobs::new(settings),
            again,
            aimed,
            crops_folder,
            clean,
            failures,
        })
    }

    /// The model, and a digest of the prompt.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The label that the model picks for some pictures. Blocks.
    pub fn identify(&mut self, pictures: &[Still], labels: &[String]) -> Result<String, Failure> {
        let malformed = |message: String, text: &str| Failure { fault: Fault::Malformed, message, text: text.into() };
        let mut request =
            self.prompt.request(&values(labels, pictures.len())).map_err(|it| malformed(it.to_string(), ""))?;
        request
            .messages
            .last_mut()
            .into_iter()
            .for_each(|last| last.pictures.extend(pictures.iter().map(|it| it.picture().clone())));
        self.jobs.ask(0, request);
        let Some(Reply::Done(_, answer)) = std::iter::from_fn(|| self.jobs.wait()).last() else {
            return Err(malformed("there was no answer".into(), ""));
        };
        let text = answer.result?;
        // A prompt of one's own may ask for the bare label.
        let said = serde_json::from_str::<Value>(&text).ok().and_then(|it| Some(it["label"].as_str()?.to_owned()));
        let said = said
            .as_deref()
            .unwrap_or(&text)
            .trim_matches(|it: char| it.is_whitespace() || ".\"".contains(it))
            .to_lowercase();
        let label = labels.iter().find(|label| label.trim_end_matches('.').to_lowercase() == said).cloned();
        label.ok_or_else(|| malformed(format!("the answer `{said}` is none of the labels"), &text))
    }

    /// Scores a recording's completed trials outside practice, saving each verdict as it comes. Fails with the cause
    /// and the remedy where going on would be no use.
    pub fn score(&mut self, path: &Path, mut tell: impl FnMut(Progress)) -> Result<Progress, String> {
        let (mut album, mut cases, mut open) = (Album::default(), Vec::new(), None::<(u32, u32, Option<_>)>);
        let seeker = Seeker::open(path, |tick, record| match (record, &mut open) {
            (Record::Picture(picture), _) => album.add(&picture),
            (Record::TrialStart(start), _) => open = (!start.practice).then_some((start.trial, start.attempt, None)),
            (Record::Event(event), Some((.., case))) if event.kind == TO_SCORE => *case = Some((tick, event.data)),
            (Record::TrialEnd(end), _) => cases.extend(open.take().filter(|_| end.status == Status::Completed)),
            _ => {}
        });
        let mut seeker = seeker.map_err(|error| format!("{}: {error}", path.display()))?;
        let cases =
            Vec::from_iter(cases.into_iter().filter_map(|(trial, attempt, case)| Some((trial, attempt, case?))));
        let (mut scores, mut progress) =
            (Scores::of(path)?, Progress { trials: cases.len() as u64, ..Progress::default() });
        // Until the model has answered once, an earlier one's scores go on counting.
        let known = |scores: &Scores, name: &str, trial, attempt| {
            scores.verdict_of(name, trial, attempt).is_some_and(|it| !it.measures.is_empty())
        };
        for (trial, attempt, (tick, data)) in cases {
            let place = format!("{}, trial {trial}", path.display());
            let case = Case::deserialize(data).map_err(|error| format!("{place} needs a newer Sightline: {error}"))?;
            let earlier =
                scores.verdict_of(&self.name, trial, attempt).filter(|it| !self.again && !it.measures.is_empty());
            let mut verdict = earlier.cloned().unwrap_or(Verdict { trial, attempt, ..Verdict::default() });
            let mut views = case.view.by_measure(self.aimed);
            views.retain(|(measure, _)| !verdict.measures.contains_key(*measure));
            if views.is_empty() {
                progress.kept += 1;
                continue;
            }
            tell(progress);
            let mut asked = Ok(());
            for (measure, view) in views {
                let pictures =
                    pictures(&view, tick, &mut seeker, &album).map_err(|cause| format!("{place}: {cause}"))?;
                let kind = if measure == AIMED { "aimed" } else { "trial" };
                self.save(&pictures, &format!("{}-{kind}-{trial}-{attempt}", seeker.header().participant))?;
                match self.answer(&case, &pictures) {
                    Ok(answer) => {
                        verdict.measures.insert(measure.into(), f64::from(answer == case.label));
                        if measure != AIMED {
                            verdict.answer = answer;
                        }
                        scores.add(&self.name, Some(verdict.clone()))?;
                    }
                    Err(failure) => {
                        asked = Err(failure);
                        break;
                    }
                }
            }
            match asked {
                Ok(()) => (progress.scored, self.failures) = (progress.scored + 1, 0),
                Err(failure) => {
                    (progress.failed, self.failures) = (progress.failed + 1, self.failures + 1);
                    let is_lasting =
                        matches!(failure.fault, Fault::Unconfigured | Fault::Unreachable | Fault::Key | Fault::Quota);
                    if is_lasting || self.failures >= MOST_FAILURES {
                        return Err(format!(
                            "scoring stopped at {place}: {failure}\n    The same command goes on from there."
                        ));
                    }
                    if scores.scorer().is_some_and(|scorer| scorer != self.name)
                        || known(&scores, &self.name, trial, attempt)
                    {
                        continue;
                    }
                    let answer = format!("failed: {}", failure.message.lines().next().unwrap_or_default());
                    scores.add(&self.name, Some(Verdict { answer, ..verdict }))?;
                }
            }
        }
        if progress.kept > 0 && scores.scorer() != Some(&self.name) {
            scores.add(&self.name, None)?;
        }
        Ok(progress)
    }

    fn answer(&mut self, case: &Case, pictures: &[Still]) -> Result<String, Failure> {
        let View::Clean { picture } = case.view else { return self.identify(pictures, &case.labels) };
        let key = (picture, case.labels.clone());
        let answer = self.clean.get(&key).cloned().map_or_else(|| self.identify(pictures, &case.labels), Ok)?;
        Ok(self.clean.entry(key).or_insert(answer).clone())
    }

    fn save(&self, pictures: &[Still], name: &str) -> Result<(), String> {
        let Some(folder) = &self.crops_folder else { return Ok(()) };
        let write =
            |(at, still): (usize, &Still)| std::fs::write(folder.join(format!("{name}-{at}.jpg")), &still.picture().0);
        let written = std::fs::create_dir_all(folder).and_then(|()| pictures.iter().enumerate().try_for_each(write));
        written.map_err(|error| format!("{} cannot be written: {error}", folder.display()))
    }
}

fn values(labels: &[String], pictures: usize) -> Value {
    json!({ "labels": labels, "pictures": pictures })
}

fn pictures(view: &View, tick: u64, seeker: &mut Seeker, album: &Album) -> Result<Vec<Still>, String> {
    let (camera, fields_deg) = match view {
        View::Clean { picture } => return Ok(vec![album.get(*picture).ok_or("its picture is missing")?.clone()]),
        View::Pointed { camera, fields_deg, .. } => (camera, fields_deg),
    };
    for later in STAGE_TICKS {
        let mut stage = seeker.stage(tick + later).map_err(|error| error.to_string())?.clone();
        album.fill_stage(&mut stage);
        let is_shown = |widget: &sightline_tick::Widget| {
            matches!(widget.kind, WidgetKind::Picture { .. }) && !widget.rect.is_empty()
        };
        if let Some(panel) = stage.panels.iter().find(|it| it.id == grid::PANEL && it.widgets.iter().any(is_shown)) {
            return crops_of_panel(*camera, panel, fields_deg)?.iter().map(|crop| Ok(crop.still()?)).collect();
        }
    }
    Err("its grid is missing".into())
}
