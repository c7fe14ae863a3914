//! The file to attach to a bug report. It names the equipment, and holds no sound and no path.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{self, Path, PathBuf},
    time::SystemTime,
};

use bevy::render::renderer::RenderAdapterInfo;
use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use sightline_headset_check::Report;
use sightline_xr::Headset;

use crate::{fitting, wearing::Wearing};

pub(super) struct ReportFile {
    pub path: PathBuf,
    began: DateTime<Utc>,
    build: &'static str,
    /// As a recording's header would name it.
    equipment: BTreeMap<String, String>,
    offers: Value,
}

impl ReportFile {
    pub fn new(data: &Path, began: SystemTime, build: &'static str) -> Self {
        let began = DateTime::<Utc>::from(began);
        let name = began.to_rfc3339_opts(chrono::SecondsFormat::Secs, true).replace(':', "-");
        let path = data.join("headset-checks").join(name + ".json");
        let path = path::absolute(&path).unwrap_or(path);
        Self { path, began, build, equipment: BTreeMap::new(), offers: Value::Null }
    }

    /// Keeps the equipment as it last was while worn.
    pub fn describe(&mut self, headset: &Headset, wearing: &Wearing, gpu: Option<&RenderAdapterInfo>) {
        if self.offers.is_null() {
            self.offers = json!(headset.about);
            let gpu = gpu.map(|gpu| format!("{} ({}, {} {})", gpu.name, gpu.backend, gpu.driver, gpu.driver_info));
            self.equipment.extend(gpu.map(|gpu| ("gpu".into(), gpu)));
        }
        if headset.tracking.worn {
            self.equipment.extend(fitting::devices(headset, wearing));
            let controllers = ["left_hand", "right_hand"].into_iter().zip(&headset.tracking.controllers);
            let known = controllers.filter(|(_, controller)| !controller.kind.is_empty());
            self.equipment.extend(known.map(|(hand, controller)| (hand.into(), controller.kind.into())));
        }
    }

    pub fn save(&self, report: &Report) -> Result<&Path, String> {
        let document = json!({
            "format": "headset-check/1",
            "build": self.build,
            "is_release_build": !cfg!(debug_assertions),
            "system": env::consts::OS,
            "began": self.began.to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
            "verdict": report.verdict(),
            "findings": report,
            "equipment": self.equipment,
            "offers": self.offers,
        });
        let written = fs::create_dir_all(self.path.with_file_name(""));
        written.and_then(|()| fs::write(&self.path, format!("{document:#}\n"))).map(|()| &*self.path).map_err(|error| {
            format!("{} cannot be written: {error}\n    Name another data folder.", self.path.display())
        })
    }
}
