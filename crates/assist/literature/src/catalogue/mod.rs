//! Where papers and their citations are looked up.

mod client;
mod corpus;
mod openalex;
mod semantic_scholar;

use crate::{
    Setup,
    cache::Cache,
    error::{Error, Result},
    paper::Paper,
    progress::Listener,
    text::folded,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// To the papers that it cites.
    References,
    /// To the papers that cite it.
    Citations,
}

/// A paper at the other end of a citation.
pub(crate) struct Neighbour {
    /// It may lack all but its id, title and count of citations.
    pub paper: Paper,
    /// The citing paper's sentences.
    pub contexts: Vec<String>,
}

/// Why a list of neighbours is not whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    Withheld,
    TooMany,
    /// It stopped short of what the service had announced.
    EndedEarly,
}

#[derive(Default)]
pub(crate) struct Neighbours {
    /// At least the 50 most cited.
    pub found: Vec<Neighbour>,
    pub gap: Option<Gap>,
}

pub(crate) trait Catalogue {
    /// What messages call it.
    fn name(&self) -> String;

    /// Whether asking costs nothing, and sends nothing anywhere.
    fn is_local(&self) -> bool {
        false
    }

    /// In order, with `None` for an unknown id. A DOI serves as an id.
    fn papers(&mut self, ids: &[String]) -> Result<Vec<Option<Paper>>>;

    /// Unless `with_contexts`, those may be left out.
    fn neighbours(&mut self, id: &str, direction: Direction, with_contexts: bool) -> Result<Neighbours>;

    /// Papers that may be the one that a bibliography's entry names.
    fn candidates(&mut self, entry: &Paper) -> Result<Vec<Paper>>;

    /// The papers that match the words of `text` best, at `most`.
    fn search(&mut self, text: &str, most: usize) -> Result<Vec<Paper>>;

    /// What the user should know of it.
    fn notices(&self) -> Vec<String>;

    /// The paper that a bibliography's entry names. A near miss is no match.
    fn find(&mut self, entry: &Paper) -> Result<Option<Paper>> {
        if let Some(paper) = self.papers(entry.doi.as_slice())?.pop().flatten() {
            return Ok(Some(paper));
        }
        let named = self.candidates(entry)?.into_iter().filter(|paper| entry.names(paper));
        Ok(named.max_by_key(|paper| (folded(&paper.title).len(), paper.year == entry.year, paper.citations)))
    }
}

/// The one that the settings name.
pub(crate) fn open<'a>(setup: &Setup, cache: &'a Cache, listener: Listener<'a>) -> Result<Box<dyn Catalogue + 'a>> {
    let remedy = "Give --corpus DIR, --service semantic-scholar or --service openalex, or set `literature_service`.";
    match (&setup.settings.literature_corpus, setup.settings.literature_service.as_deref().map(folded).as_deref()) {
        (Some(folder), _) => Ok(Box::new(corpus::Corpus::read(folder)?)),
        (None, Some("semanticscholar")) => {
            Ok(Box::new(semantic_scholar::SemanticScholar::new(setup, cache, listener)?))
        }
        (None, Some("openalex")) => Ok(Box::new(openalex::OpenAlex::new(setup, cache, listener)?)),
        (None, Some(other)) => Err(Error::input(format_args!("`{other}` is not a service of papers"), remedy)),
        (None, None) => Err(Error::input("no source of papers is set", remedy)),
    }
}
