//! Where papers come from, and where what was fetched is kept.

use std::path::PathBuf;

use sightline_model_store::Store;
use sightline_settings::Settings;

use crate::{
    error::{Error, Result},
    net::Limits,
};

/// All that reading and searching need to know of this machine.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// They name the corpus or the service, GROBID and the language model.
    pub settings: Settings,
    /// The folder of the caches. By default it is `literature` in the models folder.
    pub cache: Option<PathBuf>,
    /// On the use of the network.
    pub limits: Limits,
    /// Whether the pages offer only clips and the editor, as in the baseline of Synergi's study.
    pub is_baseline: bool,
}

impl Setup {
    /// This process's settings. A `corpus` or a `service` comes before whichever they name.
    pub fn load(corpus: Option<PathBuf>, service: Option<String>) -> Result<Self> {
        let mut settings = Settings::load()?;
        if corpus.is_some() || service.is_some() {
            (settings.literature_corpus, settings.literature_service) = (corpus, service);
        }
        Ok(Self { settings, ..Self::default() })
    }

    pub(crate) fn store(&self) -> Result<Store> {
        Store::of(&self.settings).map_err(|error| Error::Failed(error.to_string()))
    }

    pub(crate) fn cache_folder(&self) -> Result<PathBuf> {
        self.cache.clone().map_or_else(|| Ok(self.store()?.folder().join("literature")), Ok)
    }
}
