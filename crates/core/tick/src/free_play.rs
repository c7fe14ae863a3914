//! Trying a task from the launcher, outside any study.

use std::path::Path;

/// A task's own tab in the launcher.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FreePlay {
    /// The folder of its recordings, within the data folder.
    pub folder: &'static str,
    /// On the tab.
    pub label: &'static str,
    /// What one does in it.
    pub description: String,
    /// What can be chosen before the start, in the order shown.
    pub options: Vec<PlayOption>,
    /// Gives the text of the study file to run, from the names of the chosen options and the data folder. Fails with
    /// what the operator should do.
    pub study: fn(&[String], &Path) -> Result<String, String>,
}

/// Something to switch on or off in a [`FreePlay`].
#[derive(Debug, Clone, Default)]
pub struct PlayOption {
    /// For [`FreePlay::study`].
    pub name: String,
    /// For the operator.
    pub label: String,
    /// The heading of its row of buttons. Without one it is a tick box.
    pub group: &'static str,
    /// It cannot be chosen together with any other.
    pub is_alone: bool,
    /// Whether it is on.
    pub is_chosen: bool,
}

impl FreePlay {
    /// With no options.
    pub fn new(
        folder: &'static str,
        label: &'static str,
        description: impl Into<String>,
        study: fn(&[String], &Path) -> Result<String, String>,
    ) -> Self {
        Self { folder, label, description: description.into(), options: Vec::new(), study }
    }

    /// Adds a tick box, whose name is its label.
    pub fn with_switch(mut self, label: &str) -> Self {
        self.options.push(PlayOption { name: label.into(), label: label.into(), ..PlayOption::default() });
        self
    }

    /// Switches the option at that place, and switches off those that do not go with it.
    pub fn toggle(&mut self, place: usize) {
        let is_alone = self.options[place].is_alone;
        for (at, option) in self.options.iter_mut().enumerate() {
            option.is_chosen =
                if at == place { !option.is_chosen } else { option.is_chosen && !option.is_alone && !is_alone };
        }
    }

    /// The text of its study file, with the options as they stand.
    pub fn study_in(&self, data: &Path) -> Result<String, String> {
        let chosen = self.options.iter().filter(|option| option.is_chosen).map(|option| option.name.clone());
        (self.study)(&Vec::from_iter(chosen), data)
    }
}
