//! A task of one's own, visual search: choose the Q among Os. See `docs/reference/rust-tasks.md`.

use std::{any::Any, process::ExitCode, sync::Arc};

use sightline::math::{Rect, Vec2, Vec3};
use sightline::source::{Library, Problems, Source};
use sightline::tick::*;

fn main() -> ExitCode {
    sightline::main([Arc::new(Search) as _])
}

struct Search;

impl Task for Search {
    fn name(&self) -> &'static str {
        "search"
    }

    fn measures(&self) -> Vec<Measure> {
        vec![Measure { name: "wrong_choices", unit: "", meaning: "The Os that were chosen before the Q." }]
    }

    fn plan(&self, settings: &Settings, _: &Source, _: &Library) -> Result<Arc<dyn Plan>, Problems> {
        settings.only(&["side"])?;
        Ok(Arc::new(Grid { side: settings.number("side", 2.0..=8.0)?.unwrap_or(4.0) as u32, ..Grid::default() }))
    }

    fn actor(&self, _: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Reader(trial_seed))
    }
}

#[derive(Clone, Default)]
struct Grid {
    side: u32,
    target: u32,
    wrong: u32,
    found: bool,
}

impl Grid {
    fn panel(&self) -> Panel {
        let letter = |id: u32| {
            let centre = Vec2::new((id % self.side) as f32, (id / self.side) as f32) * 0.12 + 0.08;
            let label = if id == self.target { "Q" } else { "O" }.into();
            let kind = WidgetKind::Button { id, label, em: 0.05, selected: false, hovered: false };
            Widget { rect: Rect::from_center_size(centre, Vec2::splat(0.11)), tone: Tone::Normal, kind }
        };
        let (pose, size) = (Pose::upright(Vec3::new(0.0, 1.3, -1.5), 0.0), Vec2::splat(self.side as f32 * 0.12 + 0.04));
        Panel { id: "grid".into(), pose, size, overlay: false, widgets: (0..self.side.pow(2)).map(letter).collect() }
    }
}

impl Plan for Grid {
    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(Self { target: setup.seed as u32 % self.side.pow(2), ..self.clone() }))
    }
}

impl Trial for Grid {
    fn tick(&mut self, frame: &InputFrame, body: &Body, _: &mut Vec<Signal>) {
        let ray = body.pointing().filter(|_| frame.presses().any(|button| button == Button::Select));
        if let Some(chosen) = ray.and_then(|ray| self.panel().button_at(&ray)) {
            (self.found, self.wrong) = (chosen == self.target, self.wrong + u32::from(chosen != self.target));
        }
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.push(self.panel());
    }

    fn is_finished(&self) -> bool {
        self.found
    }

    fn outcome(&self) -> Outcome {
        let measures = [("wrong_choices".into(), self.wrong.into())].into();
        Outcome { completed: self.found, measures, ..Outcome::default() }
    }
}

/// The simulated participant reads ten letters a second and, by their luck, now and then takes an O for the Q.
struct Reader(u64);

impl Actor for Reader {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        let Some(grid) = (trial as &dyn Any).downcast_ref::<Grid>() else { return };
        let (panel, head, at) = (grid.panel(), Pose::upright(Vec3::Y * 1.6, 0.0), time_us / 100_000);
        let ray = Ray::through(head.position, panel.point(panel.widgets[at as usize].rect.center()));
        let gaze = Some(Gaze { ray, source: GazeSource::Simulated });
        frame.samples.push(Sample { time_us, body: Body { head: Some(head), gaze, ..Body::default() } });
        if at == u64::from(grid.target) || (time_us ^ self.0).is_multiple_of(499) {
            frame.click(time_us, Button::Select);
        }
    }
}
