//! An open recording.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use sightline_files::{Library, Link, Problems, Source};
use sightline_language::Language;
use sightline_recording::{Album, Ending, Header, ReadError, Reader, Record, Seeker, SourceFile, Transcript};
use sightline_scene::{Scene, Stimulus};
use sightline_tick::{Body, Pose, Stage};

use crate::{Mark, MarkKind, Playhead, Soundtrack, Story, ThinkAloud, Trace, migrated_marks, traces::Traces};

/// The model that [`Replay::scene`] adds for the participant's head.
pub const HEAD_MODEL: &str = "viewer-head";

/// The stage is stored at every third tick.
pub const STAGE_TICKS: u64 = 3;
/// What goes further than this between two stored stages was put there, and did not travel.
const LEAP_M: f32 = 0.4;

/// Why a recording cannot be shown. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file itself.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It was cut within its opening.
    #[error("ends before its scene, and so has nothing to show")]
    NoScene,
    /// The scene in it does not load.
    #[error("holds a scene that this Sightline cannot draw:\n{0}")]
    Scene(Problems),
}

/// What there was at one tick.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Moment {
    /// Between two stored stages, things and panels are part of the way.
    pub stage: Stage,
    /// Exactly as recorded.
    pub body: Body,
}

/// A recording that is open for watching. It is only ever read.
pub struct Replay {
    pub(crate) seeker: Seeker,
    path: PathBuf,
    story: Story,
    soundtrack: Soundtrack,
    pub(crate) think_aloud: ThinkAloud,
    traces: Vec<Trace>,
    sources: Vec<SourceFile>,
    album: Album,
    /// The last two stored stages that were asked for, with their ticks.
    stages: Vec<(u64, Stage)>,
}

impl Replay {
    /// Reads all that can be read. [`Replay::ending`] tells whether that was everything.
    pub fn open(path: &Path) -> Result<Self, ReplayError> {
        Self::open_holding(path, 0)
    }

    /// For going through all stages: see [`Seeker::open_holding`].
    pub fn open_holding(path: &Path, bytes: usize) -> Result<Self, ReplayError> {
        let (mut story, mut soundtrack, mut sources) = (Story::default(), Soundtrack::default(), Vec::new());
        // The header cannot tell whether there are marks, since a task need not send any.
        let (mut album, mut migrated) = (Album::default(), Some(Story::default()));
        let (mut think_aloud, mut traces) = (ThinkAloud::default(), Traces::default());
        traces.measures.clone_from(&Reader::open(path)?.header().stream_measures);
        let seeker = Seeker::open_holding(path, bytes, |tick, record| {
            soundtrack.add(tick, &record);
            match record {
                Record::Source(file) => sources.push(file),
                Record::Picture(picture) => album.add(&picture),
                Record::Aloud(aloud) => think_aloud.add(&aloud),
                Record::Stream(_) | Record::Samples(_) => traces.add(record),
                Record::Mark(stored) => {
                    migrated = None;
                    stored.mark().into_iter().for_each(|mark| story.add_mark(tick, mark));
                }
                other => {
                    story.add(tick, &other);
                    let Some(migrated) = &mut migrated else { return };
                    migrated.add(tick, &other);
                    if let Record::Event(event) = &other {
                        migrated_marks(event).for_each(|mark| migrated.add_mark(tick, mark));
                    }
                }
            }
        })?;
        let mut story = migrated.unwrap_or(story);
        match Transcript::of(path) {
            Ok(transcript) => think_aloud.sentences.extend(transcript.into_iter().flat_map(|it| it.sentences)),
            Err(fault) => traces.marks.push(Mark { tick: 0, kind: MarkKind::Speech, text: fault.to_string() }),
        }
        let said = think_aloud.sentences.iter();
        let said =
            said.map(|it| Mark { tick: Playhead::tick_at(it.start_s), kind: MarkKind::Speech, text: it.text.clone() });
        story.close(seeker.ticks(), traces.marks.into_iter().chain(said));
        Ok(Self {
            seeker,
            path: path.into(),
            story,
            soundtrack,
            think_aloud,
            traces: traces.all,
            sources,
            album,
            stages: Vec::new(),
        })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The header.
    pub fn header(&self) -> &Header {
        self.seeker.header()
    }

    /// The length in ticks.
    pub fn ticks(&self) -> u64 {
        self.seeker.ticks()
    }

    /// How the file ends.
    pub fn ending(&self) -> &Ending {
        self.seeker.ending()
    }

    /// Trials, marks and plans.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// The pictures that were shown or taken.
    pub fn album(&self) -> &Album {
        &self.album
    }

    /// What was said and played.
    pub fn soundtrack(&self) -> &Soundtrack {
        &self.soundtrack
    }

    /// What the participant said.
    pub fn think_aloud(&self) -> &ThinkAloud {
        &self.think_aloud
    }

    /// A few channels of each recorded stream of numbers.
    pub fn traces(&self) -> &[Trace] {
        &self.traces
    }

    /// The scene as it was, with [`HEAD_MODEL`] added.
    pub fn scene(&self) -> Result<Scene, ReplayError> {
        let mut links = SourceFile::links(&self.sources);
        let study = self.sources.first().ok_or(ReplayError::NoScene)?;
        let scene = links.iter().find(|(link, _)| link.by == study.name && link.kind == "scene");
        let (link, scene) = scene.cloned().ok_or(ReplayError::NoScene)?;
        let figure = Source::new("the viewer's models", include_str!("figure.toml"));
        links.push((Link { by: figure.name().into(), name: "recorded".into(), ..link }, scene));
        let library = Library::recorded(links);
        // It only letters the signs, so a language that no longer loads must not keep the recording shut.
        drop(Language::of_study(&Source::new(&study.name, &study.text), &library));
        Scene::load(&figure, &library).map_err(ReplayError::Scene)
    }

    /// The same for two recordings whose scenes are the same, within one run of the program.
    pub fn scene_digest(&self) -> u64 {
        let links = SourceFile::links(&self.sources);
        let mut digest = DefaultHasher::new();
        let files = links.iter().filter(|(link, _)| Stimulus::is_kind(&link.kind));
        files.flat_map(|(_, file)| file.text().lines()).for_each(|line| line.hash(&mut digest));
        digest.finish()
    }

    /// Head, gaze and hands at a tick.
    pub fn body(&mut self, tick: u64) -> Result<Body, ReplayError> {
        Ok(self.seeker.body(tick)?)
    }

    /// The stage as it was last stored at or before a tick.
    pub fn stage(&mut self, tick: u64) -> Result<&Stage, ReplayError> {
        Ok(self.seeker.stage(tick)?)
    }

    /// Everything at a tick.
    pub fn moment(&mut self, tick: u64) -> Result<Moment, ReplayError> {
        let before = tick - tick % STAGE_TICKS;
        // A session's last stage is stored whatever its tick.
        let mut stage = self.stored(if tick + 1 >= self.ticks() { tick } else { before })?.clone();
        if before < tick && before + STAGE_TICKS < self.ticks() {
            let (next, fraction) = (self.stored(before + STAGE_TICKS)?, (tick - before) as f32 / STAGE_TICKS as f32);
            let glide = |pose: &mut Pose, to: Option<Pose>| {
                if let Some(to) = to.filter(|to| to != pose && to.position.distance(pose.position) < LEAP_M) {
                    *pose = pose.towards(&to, fraction);
                }
            };
            for thing in &mut stage.things {
                glide(&mut thing.pose, next.things.iter().find(|next| next.id == thing.id).map(|next| next.pose));
            }
            for panel in &mut stage.panels {
                let same = next.panels.iter().find(|next| (&next.id, next.size) == (&panel.id, panel.size));
                glide(&mut panel.pose, same.map(|next| next.pose));
            }
        }
        self.album.fill_stage(&mut stage);
        Ok(Moment { stage, body: self.body(tick)? })
    }

    /// Keeping two saves the seeker from going back at every frame.
    fn stored(&mut self, tick: u64) -> Result<&Stage, ReadError> {
        if let Some(place) = self.stages.iter().position(|(at, _)| *at == tick) {
            return Ok(&self.stages[place].1);
        }
        self.stages.truncate(1);
        self.stages.insert(0, (tick, self.seeker.stage(tick)?.clone()));
        Ok(&self.stages[0].1)
    }
}
