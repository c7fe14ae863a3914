//! From clips to recommended papers and their threads.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{
    Setup,
    cache::Cache,
    catalogue::{self, Catalogue, Direction},
    error::{Error, Result},
    graph::{Gatherer, Graph},
    meaning::Meanings,
    open_access,
    paper::{Paper, Papers},
    progress::{Listener, report},
    rank::{Ranker, reasons},
    text::tidied,
    threads::{Labeller, MAX_THREADS, Passages, Thread, choose},
};

pub(crate) const MAX_CLIP_CHARS: usize = 20_000;
const MAX_CLIPS: usize = 50;
const MAX_SEEDS: usize = 100;
/// Stand in for the seeds of clips that cite nothing.
const GUESSED_SEEDS: usize = 5;
/// A corpus also offers so many papers that match the clips' words, however far from the seeds.
const WORD_MATCHES: usize = 100;

/// What to search for.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Passages or notes.
    pub clips: Vec<String>,
    /// The ids or DOIs of the papers that they cite. Each must be known.
    pub seeds: Vec<String>,
    /// Further seeds, as a bibliography prints them. Those that cannot be found get a notice.
    pub references: Vec<Paper>,
    /// The papers that the clips are from. They are looked up by their titles, so that they can be cited in full.
    pub sources: Vec<Paper>,
    /// How many top-level threads. By default that grows with the number of excerpts.
    pub threads: Option<usize>,
    /// How to rank.
    pub ranker: Ranker,
}

/// What a search found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Up to 30, best first, with no seed among them that the query named or cited.
    pub papers: Vec<Recommendation>,
    /// The most relevant first.
    pub threads: Vec<Thread>,
    /// What the search started from.
    pub seeds: Vec<Paper>,
    /// The papers that excerpts cite and that clips are from, by their ids.
    pub cited: BTreeMap<String, Paper>,
    /// How many papers were ranked.
    pub candidates: usize,
    /// Whether some of the neighbourhood could not be had. The notices say why.
    pub partial: bool,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// A paper, and why it is recommended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recommendation {
    /// Its fields stand beside the others in JSON.
    #[serde(flatten)]
    pub paper: Paper,
    /// Higher is better. Scores of different searches or rankers cannot be compared.
    pub score: f64,
    /// In words.
    pub why: Vec<String>,
}

impl Query {
    /// Only the seeds' neighbourhood, which needs no model.
    pub fn neighbourhood(&self, setup: &Setup, listener: Listener) -> Result<Graph> {
        let cache = Cache::open(&setup.cache_folder()?)?;
        self.gather(&mut *catalogue::open(setup, &cache, listener)?, &mut Findings::default(), listener)
            .map(|(graph, _)| graph)
    }

    /// The whole search. It blocks, and what it fetches is kept even if it fails or is stopped.
    pub fn run(&self, setup: &Setup, listener: Listener) -> Result<Findings> {
        self.check()?;
        let folder = setup.cache_folder()?;
        let (cache, mut found) = (Cache::open(&folder)?, Findings::default());
        report(listener, "Looking up the seeds", 0, 0)?;
        let mut catalogue = catalogue::open(setup, &cache, listener)?;
        let (graph, guessed) = self.gather(&mut *catalogue, &mut found, listener)?;

        let mut meanings = Meanings::open(setup, &folder, &self.clips, listener)?;
        let ranked = self.ranker.rank_keeping(guessed, &graph, &self.clips, &mut |texts| meanings.compare(texts))?;
        let similarities = meanings.compare(&Vec::from_iter(ranked.iter().map(|(at, _)| graph.papers[*at].gist())))?;
        found.papers.extend(ranked.into_iter().zip(similarities).map(|((at, score), similarity)| Recommendation {
            paper: graph.papers[at].clone(),
            score,
            why: reasons(&graph, at, similarity),
        }));
        if graph.papers.len() == graph.seeds {
            found
                .notices
                .push("The seeds cite no known paper, and none cites them. Add a clip with other references.".into());
        }

        let passages = found.passages(&graph, &mut *catalogue, setup, &cache, listener)?;
        let chosen = choose(passages, &mut meanings, &mut found.notices)?;
        found.cited.retain(|id, _| chosen.iter().any(|(excerpt, _)| excerpt.cites.contains(id)));
        found.describe_cited(&mut *catalogue)?;
        let sources = self.sources.iter().filter_map(|source| catalogue.find(source).ok().flatten());
        found.cited.extend(sources.map(|paper| (paper.id.clone(), paper)));
        let (threads, notices) = Labeller::new(chosen, &found.all_papers(), &mut meanings, setup, &cache, listener)?
            .threads(self.threads)?;
        found.threads = threads;
        found.notices.extend(notices.into_iter().chain(catalogue.notices()));
        Ok(found)
    }

    fn check(&self) -> Result<()> {
        let refuse = |cause: String, remedy: &str| Err(Error::input(cause, remedy));
        match () {
            () if self.clips.is_empty() || self.clips.iter().any(|clip| !clip.contains(char::is_alphanumeric)) => {
                refuse("a clip is missing or empty".into(), "Give a passage or a note to search for.")
            }
            () if self.clips.len() > MAX_CLIPS
                || self.clips.iter().any(|clip| clip.chars().count() > MAX_CLIP_CHARS) =>
            {
                refuse(
                    format!("a search takes up to {MAX_CLIPS} clips of up to {MAX_CLIP_CHARS} characters"),
                    "Use fewer or shorter ones.",
                )
            }
            () if self.seeds.len() + self.references.len() > MAX_SEEDS => {
                refuse(format!("a search takes up to {MAX_SEEDS} seeds"), "Use fewer, or clips that cite less.")
            }
            () if self.threads.is_some_and(|count| !(1..=MAX_THREADS).contains(&count)) => {
                refuse("that number of threads cannot be made".into(), &format!("Ask for 1 to {MAX_THREADS}."))
            }
            () => Ok(()),
        }
    }

    /// The graph, and how many of its seeds are guesses. Those are news to the user, and so are recommended too.
    fn gather(
        &self,
        catalogue: &mut dyn Catalogue,
        found: &mut Findings,
        listener: Listener,
    ) -> Result<(Graph, usize)> {
        let (name, mut seeds, mut unknown) = (catalogue.name(), Vec::new(), Vec::new());
        for (id, paper) in self.seeds.iter().zip(catalogue.papers(&self.seeds)?) {
            seeds.push(paper.ok_or_else(|| {
                Error::input(format_args!("the seed `{id}` is not in {name}"), "Give a paper's id there, or its DOI.")
            })?);
        }
        for (done, entry) in self.references.iter().enumerate() {
            report(listener, "Looking up the clip's references", done, self.references.len())?;
            match catalogue.find(entry)? {
                Some(paper) => seeds.push(paper),
                None => unknown.push(format!("“{}”", tidied(entry.name()))),
            }
        }
        if !unknown.is_empty() {
            found.notices.push(format!("Not found in {name}, and left out of the seeds: {}", unknown.join(", ")));
        }
        let (text, has_seeds) = (self.clips.join(" "), !seeds.is_empty());
        let matches = match (catalogue.is_local(), has_seeds) {
            (true, _) => catalogue.search(&text, WORD_MATCHES)?,
            (false, false) => catalogue.search(&text, GUESSED_SEEDS)?,
            (false, true) => Vec::new(),
        };
        if !has_seeds && matches.is_empty() {
            return Err(Error::input(
                format_args!("nothing in {name} matches the clip"),
                "Add a clip that cites a paper which is there.",
            ));
        } else if !has_seeds {
            seeds.extend(matches.iter().take(GUESSED_SEEDS).cloned());
            found
                .notices
                .push("The clip cites no known paper, so the papers that match its words best are the seeds.".into());
        }
        let (graph, gaps) = Gatherer::gather(catalogue, seeds, matches, listener)?;
        found.seeds = graph.papers[..graph.seeds].into();
        let guessed = if has_seeds { 0 } else { graph.seeds };
        found.candidates = graph.papers.len() - graph.seeds + guessed;
        found.partial = !gaps.is_empty();
        found.notices.extend(gaps.into_iter().map(|gap| format!("The graph is partial. {gap}")));
        Ok((graph, guessed))
    }
}

impl Findings {
    /// Every paper that it names.
    pub(crate) fn all_papers(&self) -> Papers {
        let papers = self.cited.values().chain(&self.seeds).chain(self.papers.iter().map(|it| &it.paper));
        papers.map(|paper| (paper.id.clone(), paper.clone())).collect()
    }

    /// Of each recommended paper: from its open PDF, or else from the catalogue.
    fn passages(
        &mut self,
        graph: &Graph,
        catalogue: &mut dyn Catalogue,
        setup: &Setup,
        cache: &Cache,
        listener: Listener,
    ) -> Result<Vec<Passages>> {
        let papers = Vec::from_iter(self.papers.iter().map(|it| &it.paper));
        let (mut passages, mut unread, mut unanswered) = (Vec::new(), Vec::new(), 0);
        for (paper, document) in papers.iter().zip(open_access::documents(&papers, setup, cache, listener)?) {
            report(listener, "Collecting citation contexts", passages.len(), papers.len())?;
            let references = match catalogue.neighbours(&paper.id, Direction::References, true) {
                Err(Error::Failed(_)) => None,
                other => Some(other?),
            };
            let has_references = references.as_ref().is_some_and(|it| it.gap.is_none());
            let described = |own: Paper| graph.papers.iter().find(|it| it.id == own.id).cloned().unwrap_or(own);
            let references = Vec::from_iter(
                references.unwrap_or_default().found.into_iter().map(|it| (described(it.paper), it.contexts)),
            );
            let known = Vec::from_iter(
                references.iter().map(|(cited, _)| cited).chain(papers.iter().copied()).chain(&self.seeds),
            );
            let document = document.and_then(|read| read.map_err(|cause| unread.push(cause)).ok());
            let read = document.map(|document| Passages::of_document(paper, &document, &known, &mut self.cited));
            passages.push(read.filter(Passages::has_contexts).unwrap_or_else(|| {
                unanswered += usize::from(!has_references);
                self.cited.extend(references.iter().map(|(cited, _)| (cited.id.clone(), cited.clone())));
                Passages::of_catalogue(paper, &references)
            }));
        }
        self.notices.extend(
            unread
                .first()
                .map(|first| format!("{} of the open PDFs could not be used. The first: {first}.", unread.len())),
        );
        self.notices.extend(
            (unanswered > 0)
                .then(|| format!("The citation contexts of {unanswered} of the papers could not be had in full.")),
        );
        Ok(passages)
    }

    /// Fetches the authors and abstracts for the tooltips. Without them a tooltip still has the title.
    fn describe_cited(&mut self, catalogue: &mut dyn Catalogue) -> Result<()> {
        let ids = Vec::from_iter(
            self.cited.values().filter(|it| it.is_catalogued() && it.authors.is_empty()).map(|it| it.id.clone()),
        );
        let described = match catalogue.papers(&ids) {
            Err(Error::Failed(_)) => Vec::new(),
            other => other?,
        };
        self.cited.extend(
            ids.into_iter().zip(described).filter_map(|(id, paper)| Some((id.clone(), Paper { id, ..paper? }))),
        );
        Ok(())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fn write(f: &mut fmt::Formatter, found: &Findings, thread: &Thread, indent: usize) -> fmt::Result {
            write!(f, "\n{:indent$}{}", "", thread.label)?;
            for excerpt in &thread.excerpts {
                let number = found.papers.iter().position(|it| it.paper.id == excerpt.paper).map_or(0, |at| at + 1);
                write!(f, "\n{:indent$}  “{}” (paper {number})", "", tidied(&excerpt.text))?;
            }
            thread.children.iter().try_for_each(|child| write(f, found, child, indent + 2))
        }
        write!(
            f,
            "The best {} of {} papers{}",
            self.papers.len(),
            self.candidates,
            if self.partial { ", from a partial graph" } else { "" }
        )?;
        for (Recommendation { paper, .. }, number) in self.papers.iter().zip(1..) {
            let year = paper.year.map(|year| format!("{year}, ")).unwrap_or_default();
            write!(f, "\n{number:>4}. {} ({year}{})", tidied(paper.name()), tidied(&paper.id))?;
        }
        self.threads.iter().try_for_each(|thread| writeln!(f).and_then(|()| write(f, self, thread, 0)))
    }
}
