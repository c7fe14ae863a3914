//! Watches a running program through its one recording.

use std::{fs, path::PathBuf};

use bevy::math::Vec3;
use sightline_recording::{Reader, Record};
use sightline_tick::{Body, Pose, Stage, WidgetKind};

use crate::Lab;

/// What is on the disk so far.
#[derive(Default)]
pub struct Recorded {
    pub records: Vec<Record>,
    pub bodies: Vec<Body>,
    pub body: Body,
    pub stage: Stage,
    pub presses: usize,
}

impl Recorded {
    pub fn read(lab: &Lab) -> Self {
        let mut all = Self::default();
        let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        let participants = inside(lab.path("data")).flat_map(inside);
        for (_, record) in participants.flat_map(|folder| Reader::open(&folder.join("001.mcap"))).flatten() {
            match record {
                Record::Inputs(inputs) => {
                    for (_, frame) in inputs.frames() {
                        all.presses += frame.presses().count();
                        all.bodies.extend(frame.samples.iter().map(|sample| sample.body));
                    }
                }
                Record::Stage(change) => change.apply(&mut all.stage),
                _ => all.records.push(record),
            }
        }
        all.body = all.bodies.last().copied().unwrap_or_default();
        all
    }

    /// The data of each event of that kind.
    pub fn events(&self, kind: &str) -> Vec<&serde_json::Value> {
        let events =
            self.records.iter().filter_map(|it| if let Record::Event(event) = it { Some(event) } else { None });
        events.filter(|event| event.kind == kind).map(|event| &event.data).collect()
    }

    pub fn has_device(&self, what: &str, value: &str) -> bool {
        self.count_device(what, value) > 0
    }

    pub fn count_device(&self, what: &str, value: &str) -> usize {
        let is_it = |data: &serde_json::Value| data["what"] == what && data["value"] == value;
        self.records.iter().filter(|record| matches!(record, Record::Event(event) if is_it(&event.data))).count()
    }

    pub fn place_of(&self, model: &str) -> Vec3 {
        self.pose_of(model).position
    }

    pub fn pose_of(&self, model: &str) -> Pose {
        self.stage.things.iter().find(|thing| &*thing.model == model).unwrap().pose
    }

    /// The middle of the first button whose label is wanted.
    pub fn button(&self, is_wanted: &dyn Fn(&str) -> bool) -> Option<Vec3> {
        self.stage.panels.iter().find_map(|panel| {
            let mut widgets = panel.widgets.iter();
            let found =
                widgets.find(|widget| matches!(&widget.kind, WidgetKind::Button { label, .. } if is_wanted(label)));
            found.map(|widget| panel.point(widget.rect.center()))
        })
    }

    pub fn hovered(&self) -> bool {
        let mut widgets = self.stage.panels.iter().flat_map(|panel| &panel.widgets);
        widgets.any(|widget| matches!(widget.kind, WidgetKind::Button { hovered: true, .. }))
    }
}
