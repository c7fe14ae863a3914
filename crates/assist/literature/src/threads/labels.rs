//! Labels clusters from the bottom up, and merges siblings whose labels say the same.

use std::collections::HashSet;

use serde_json::json;
use sightline_files::Source;
use sightline_llm::{Embedding, Jobs, Prompt};
use sightline_tick::{Fault, Reply};

use super::{
    Thread,
    phrases::Phrases,
    tree::{Cluster, clusters},
};
use crate::{
    Setup,
    cache::Cache,
    error::{Error, Result},
    meaning::Meanings,
    paper::{Excerpt, Papers},
    progress::{Listener, report},
    text::{digest, folded, pattern, singular, tidied},
};

/// The cosine from which two labels say the same, as calibrated for MiniLM.
pub const NEAR_DUPLICATE: f32 = 0.8;
const PROMPT: &str = include_str!("../../../../../assets/prompts/literature-label.toml");
const MAX_WORDS: usize = 6;
const MAX_SNIPPETS: usize = 25;
/// So that 25 fit a small local model's context.
const MAX_SNIPPET_CHARS: usize = 300;
/// So many of a thread's key phrases are compared with its excerpts by meaning.
const PHRASES_COMPARED: usize = 6;
const DOING: &str = "Labelling threads";

pub(crate) struct Labeller<'a, 'b> {
    excerpts: Vec<Excerpt>,
    vectors: Vec<Embedding>,
    phrases: Phrases,
    meanings: &'a mut Meanings<'b>,
    cache: &'a Cache,
    listener: Listener<'a>,
    /// With the name that its answers are cached under.
    model: Option<(Jobs, Prompt, String)>,
    notices: Vec<String>,
    done: usize,
    total: usize,
}

impl<'a, 'b> Labeller<'a, 'b> {
    /// `chosen` is sorted from the most relevant.
    pub fn new(
        chosen: Vec<(Excerpt, Embedding)>,
        papers: &Papers,
        meanings: &'a mut Meanings<'b>,
        setup: &Setup,
        cache: &'a Cache,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let (excerpts, vectors): (Vec<_>, Vec<_>) = chosen.into_iter().unzip();
        let prompt =
            Prompt::read(&Source::new("literature-label.toml", PROMPT)).map_err(|it| Error::Input(it.to_string()))?;
        let settings = &setup.settings;
        let name = |model| format!("label {} {model}", settings.openai_base_url.as_deref().unwrap_or_default());
        let model = settings.chat_model.as_ref().map(|model| (Jobs::new(settings), prompt, name(model)));
        let phrases = Phrases::of(&excerpts, papers);
        Ok(Self {
            excerpts,
            vectors,
            phrases,
            meanings,
            cache,
            listener,
            model,
            notices: Vec::new(),
            done: 0,
            total: 0,
        })
    }

    /// The threads and any notices. If a number of them is `wanted`, the top-level ones are not merged.
    pub fn threads(mut self, wanted: Option<usize>) -> Result<(Vec<Thread>, Vec<String>)> {
        fn count(clusters: &[Cluster]) -> usize {
            clusters.iter().map(|it| 1 + count(&it.children)).sum()
        }
        let mut top = clusters(&self.vectors, wanted);
        self.total = count(&top);
        top.iter_mut().try_for_each(|cluster| self.label(cluster))?;
        if wanted.is_none() {
            self.merge(&mut top)?;
        }
        top.iter_mut().for_each(Cluster::prune);
        self.distinguish(&mut top, &mut HashSet::new())?;
        let threads = top.into_iter().zip(0..).map(|(cluster, colour)| self.thread(cluster, colour)).collect();
        Ok((threads, self.notices))
    }

    fn label(&mut self, cluster: &mut Cluster) -> Result<()> {
        cluster.children.iter_mut().try_for_each(|child| self.label(child))?;
        self.merge(&mut cluster.children)?;
        report(self.listener, DOING, self.done, self.total)?;
        self.done += 1;
        let worded = self.ask(cluster)?;
        cluster.by_model = worded.is_some();
        cluster.label = worded.map_or_else(|| self.phrase(cluster, &HashSet::new()), Ok)?;
        Ok(())
    }

    /// Greedily, the most alike first. The larger thread keeps its label.
    fn merge(&mut self, siblings: &mut Vec<Cluster>) -> Result<()> {
        siblings.sort_by_key(|it| std::cmp::Reverse(it.members().len()));
        let mut vectors = self.meanings.embed_few(&Vec::from_iter(siblings.iter().map(|it| &it.label)))?;
        loop {
            let pairs = (0..vectors.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let best =
                pairs.map(|(a, b)| (vectors[a].similarity(&vectors[b]), a, b)).max_by(|x, y| x.0.total_cmp(&y.0));
            let Some((_, kept, merged)) = best.filter(|(cosine, ..)| *cosine >= NEAR_DUPLICATE) else { return Ok(()) };
            vectors.remove(merged);
            let Cluster { own, children, .. } = siblings.remove(merged);
            siblings[kept].own.extend(own);
            siblings[kept].children.extend(children);
            self.merge(&mut siblings[kept].children)?;
        }
    }

    /// Sorts by relevance, and gives a thread whose label is taken its next key phrase.
    fn distinguish(&mut self, siblings: &mut [Cluster], taken: &mut HashSet<String>) -> Result<()> {
        let relevance = |it: &Cluster| {
            it.members().iter().map(|at| self.excerpts[*at].similarity).sum::<f32>() / it.members().len() as f32
        };
        siblings.sort_by(|a, b| relevance(b).total_cmp(&relevance(a)));
        for cluster in siblings.iter_mut() {
            if taken.contains(&key(&cluster.label)) {
                (cluster.label, cluster.by_model) = (self.phrase(cluster, taken)?, false);
            }
            taken.insert(key(&cluster.label));
        }
        siblings.iter_mut().try_for_each(|cluster| self.distinguish(&mut cluster.children, taken))
    }

    fn closeness(&self, vector: &Embedding, members: &[usize]) -> f32 {
        members.iter().map(|at| self.vectors[*at].similarity(vector)).sum::<f32>() / members.len() as f32
    }

    fn phrase(&mut self, cluster: &Cluster, taken: &HashSet<String>) -> Result<String> {
        let members = cluster.members();
        let free = self.phrases.best(&members).into_iter().filter(|(phrase, _)| !taken.contains(&key(phrase)));
        let (phrases, scores): (Vec<_>, Vec<_>) = free.take(PHRASES_COMPARED).unzip();
        let vectors = self.meanings.embed_few(&phrases)?;
        let merit = |at: &usize| scores[*at].sqrt() * self.closeness(&vectors[*at], &members);
        let opening = || Vec::from_iter(self.excerpts[members[0]].text.split_whitespace().take(MAX_WORDS)).join(" ");
        Ok((0..phrases.len())
            .rev()
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .map_or_else(opening, |at| phrases[at].clone()))
    }

    /// The model's label, from the children's labels and the most typical of the thread's own excerpts.
    fn ask(&mut self, cluster: &Cluster) -> Result<Option<String>> {
        let (mut own, members) = (cluster.own.clone(), cluster.members());
        own.sort_by(|a, b| {
            self.closeness(&self.vectors[*b], &members).total_cmp(&self.closeness(&self.vectors[*a], &members))
        });
        let Some((jobs, prompt, name)) = &mut self.model else { return Ok(None) };
        let quoted =
            own.iter().map(|at| String::from_iter(tidied(&self.excerpts[*at].text).chars().take(MAX_SNIPPET_CHARS)));
        let snippets =
            Vec::from_iter(cluster.children.iter().map(|it| it.label.clone()).chain(quoted).take(MAX_SNIPPETS));
        let request = prompt.request(&json!({ "snippets": snippets }))?;
        let key = format!("{name} {}", digest(String::from_iter(request.messages.iter().map(|it| it.text.as_str()))));
        if let Some((answer, _)) = self.cache.get::<String>(&key)? {
            return Ok(vetted(&answer));
        }
        jobs.ask(0, request);
        let Some(Reply::Done(_, answer)) = std::iter::from_fn(|| jobs.wait()).last() else { return Ok(None) };
        match answer.result {
            Ok(answer) => self.cache.put(&key, &answer).map(|()| vetted(&answer)),
            // It ran on, or declined: a fault of this answer only.
            Err(failure) if matches!(failure.fault, Fault::Cut | Fault::Malformed | Fault::Refused) => Ok(None),
            Err(failure) => {
                let cause = Error::Failed(failure.message).in_a_line();
                self.notices.push(format!("The language model failed, so labels are key phrases: {cause}"));
                self.model = None;
                Ok(None)
            }
        }
    }

    /// An excerpt is left out of its own fit, or a small thread would seem to fit well.
    fn fitted(&self, own: usize, members: &[usize]) -> Excerpt {
        let others = Vec::from_iter(members.iter().copied().filter(|at| *at != own));
        let fit = (!others.is_empty()).then(|| self.closeness(&self.vectors[own], &others));
        Excerpt { fit, ..self.excerpts[own].clone() }
    }

    fn thread(&self, cluster: Cluster, colour: usize) -> Thread {
        let members = cluster.members();
        let Cluster { label, by_model, children, mut own } = cluster;
        own.sort_unstable();
        let first_of_paper =
            |at: &usize| own.iter().position(|other| self.excerpts[*other].paper == self.excerpts[*at].paper);
        let mut grouped = own.clone();
        grouped.sort_by_key(first_of_paper);
        let excerpts = grouped.into_iter().map(|at| self.fitted(at, &members)).collect();
        Thread {
            label,
            by_model,
            colour,
            children: children.into_iter().map(|it| self.thread(it, colour)).collect(),
            excerpts,
        }
    }
}

fn key(label: &str) -> String {
    label.split(' ').map(|word| singular(&folded(word)).to_owned()).collect()
}

/// A model's answer as a label, unless it is too long or looks like a reference.
fn vetted(answer: &str) -> Option<String> {
    let line = tidied(answer.trim().lines().next()?);
    let label = pattern!(r"(?i)^[*#\- ]*(?:common )?(?:heading|label|topic)\**:").replace(&line, "");
    let label = label.trim_matches(|it: char| it.is_whitespace() || "\"“”'*#.-`".contains(it));
    let is_reference =
        pattern!(r"(?i)(?:1[6-9]|20)[0-9]{2}|et\.? al|\[[0-9]|https?:|www\.|10\.[0-9]{4}|arxiv").is_match(label);
    let fits =
        label.split(' ').count() <= MAX_WORDS && label.chars().count() <= 80 && label.contains(char::is_alphabetic);
    (fits && !is_reference).then(|| label.into())
}
