//! The figures of `docs/evaluation/literature.md`, on the shared citation graph. Name parts to run only those:
//! `ranking`, `search`, `recall`, `thresholds`. The first run embeds the corpus, which takes minutes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    env, fs,
    path::{Path, PathBuf},
    time::Instant,
};

use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sightline_bench::{Target::*, figure, quantile};
use sightline_literature::{Graph, NEAR_DUPLICATE, Paper, Query, RELEVANT, Ranker, Setup};
use sightline_llm::{Embedder, Embedding};
use sightline_model_store::Store;
use sightline_settings::Settings;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize, Serialize)]
struct Citation {
    citing: String,
    cited: String,
    contexts: Vec<String>,
}

#[derive(Deserialize)]
struct Case {
    clip: String,
    seeds: Vec<String>,
    relevant: Vec<String>,
    /// The paper that it was made from.
    #[serde(skip)]
    source: Option<Paper>,
}

struct Bench {
    data: PathBuf,
    setup: Setup,
    embedder: Embedder,
    papers: Vec<Paper>,
    citations: Vec<Citation>,
    cases: Vec<Case>,
    random: ChaCha8Rng,
}

fn main() -> Result<()> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data/citations");
    let models_dir = Settings::load().map_err(|problem| problem.to_string())?.models_dir;
    let settings = Settings { models_dir, literature_corpus: Some(data.clone()), ..Settings::default() };
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("literature");
    fs::create_dir_all(&cache)?;
    let mut bench = Bench {
        embedder: Embedder::open(&Store::of(&settings)?, drop)?.with_cache_file(&cache.join("embeddings.bin"))?,
        setup: Setup { settings, cache: Some(cache), ..Setup::default() },
        papers: read(&data.join("papers.jsonl"))?,
        citations: read(&data.join("citations.jsonl"))?,
        cases: read(&data.join("cases.jsonl"))?,
        random: ChaCha8Rng::seed_from_u64(0),
        data,
    };
    let wanted = Vec::from_iter(env::args().skip(1).filter(|part| !part.starts_with('-')));
    let parts: [(&str, fn(&mut Bench) -> Result<()>); 4] = [
        ("ranking", Bench::ranking),
        ("search", Bench::search),
        ("recall", Bench::recall),
        ("thresholds", Bench::thresholds),
    ];
    for (_, part) in parts.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        bench.random = ChaCha8Rng::seed_from_u64(0);
        part(&mut bench)?;
    }
    Ok(())
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    text.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn write<T: Serialize>(path: &Path, rows: &[T]) -> Result<()> {
    Ok(fs::write(path, rows.iter().map(serde_json::to_string).collect::<serde_json::Result<Vec<_>>>()?.join("\n"))?)
}

fn gist(paper: &Paper) -> String {
    format!("{}. {}", paper.title.trim(), paper.summary.trim())
}

/// Runs `work` with each number below `count` twice, and gives the second round's median in seconds.
fn timed_s(count: usize, mut work: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    (0..count).try_for_each(&mut work)?;
    let mut times_s = Vec::new();
    for at in 0..count {
        let began = Instant::now();
        work(at)?;
        times_s.push(began.elapsed().as_secs_f64());
    }
    Ok(quantile(times_s, 0.5))
}

/// With its standard error.
fn mean(values: &[f64]) -> String {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    format!(
        "{mean:.3} ({:.3})",
        (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt()
    )
}

impl Case {
    fn query(&self) -> Query {
        Query { clips: vec![self.clip.clone()], seeds: self.seeds.clone(), ..Query::default() }
    }
}

impl Bench {
    fn embed(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>> {
        Ok(self.embedder.embed(texts, |_, _| {})?)
    }

    fn rank(&mut self, ranker: Ranker, graph: &Graph, clip: &str) -> Result<Vec<String>> {
        let own = self.embed(&[clip])?.remove(0);
        let mut likeness = |texts: &[String]| {
            Ok(self.embedder.embed(texts, |_, _| {})?.iter().map(|it| it.similarity(&own)).collect())
        };
        Ok(ranker
            .rank(graph, &[clip.into()], &mut likeness)?
            .into_iter()
            .map(|(at, _)| graph.papers[at].id.clone())
            .collect())
    }

    /// The corpus's texts, repeated, in a graph where each paper cites four, the much cited by preference.
    fn ranking(&mut self) -> Result<()> {
        for size in [5000, 50_000] {
            let papers = self
                .papers
                .iter()
                .cycle()
                .zip(0..size)
                .map(|(paper, at)| Paper { id: at.to_string(), ..paper.clone() });
            let (mut graph, mut ends) = (Graph { papers: papers.collect(), seeds: 3, ..Graph::default() }, vec![0]);
            for citing in 1..size {
                let cited = [(); 4].map(|()| ends[self.random.random_range(0..ends.len())]);
                graph.citations.extend(cited.map(|cited| ((citing, cited), Vec::new())));
                ends.extend(cited.into_iter().chain([citing; 4]));
            }
            let clip = self.cases[0].clip.clone();
            for ranker in [Ranker::Blend, Ranker::Belief] {
                let took_s = timed_s(7, |_| self.rank(ranker, &graph, &clip).map(drop))?;
                // 200 ms for 5,000, and in proportion.
                figure(&format!("Ranking {size} papers by {ranker:?}"), took_s * 1e3, "ms", Under(size as f64 / 25.0));
            }
        }
        Ok(())
    }

    /// Each search loads the corpus, the model and the caches anew, as the command does.
    fn search(&mut self) -> Result<()> {
        let took_s = timed_s(10, |at| Ok(self.cases[at].query().run(&self.setup, &|_| true).map(drop)?))?;
        figure("From a clip to threads", took_s, "s", Under(3.0));
        Ok(())
    }

    fn recall(&mut self) -> Result<()> {
        let mut sets = vec![("cases.jsonl", read(&self.data.join("cases.jsonl"))?)];
        sets.extend([
            ("2013 to 2015, chosen on", self.made_cases(2013..=2015)),
            ("2008 to 2012, fitted on", self.made_cases(2008..=2012)),
        ]);
        for (name, cases) in sets {
            let rows = cases.iter().map(|case| self.recalls(case)).collect::<Result<Vec<_>>>()?;
            let [blend, belief, walk] = [0, 1, 2].map(|at| mean(&Vec::from_iter(rows.iter().map(|row| row[at]))));
            let gain = mean(&Vec::from_iter(rows.iter().map(|row| row[0] - row[2])));
            println!(
                "Recall@30, {name}, {} cases: blend {blend}, belief {belief}, PageRank with embeddings {walk}, \
                    blend's gain {gain}",
                rows.len()
            );
        }
        Ok(())
    }

    /// As `cases.jsonl` was made: three of a paper's eight or more references are the seeds, and the rest the answer.
    fn made_cases(&mut self, years: std::ops::RangeInclusive<i32>) -> Vec<Case> {
        let year_of = HashMap::<_, _>::from_iter(self.papers.iter().map(|paper| (&paper.id, paper.year)));
        let mut cases = Vec::new();
        for paper in self.papers.iter().filter(|paper| paper.year.is_some_and(|year| years.contains(&year))) {
            let own = self.citations.iter().filter(|it| it.citing == paper.id && year_of[&it.cited] <= paper.year);
            let mut seeds = Vec::from_iter(own.map(|it| it.cited.clone()));
            if seeds.len() >= 8 {
                seeds.shuffle(&mut self.random);
                cases.push(Case {
                    clip: gist(paper),
                    relevant: seeds.split_off(3),
                    seeds,
                    source: Some(paper.clone()),
                });
            }
        }
        cases
    }

    /// Of the default, of belief propagation and of the baseline, without the case's own paper and all later years.
    fn recalls(&mut self, case: &Case) -> Result<[f64; 3]> {
        let is_known =
            |paper: &&Paper| case.source.as_ref().is_none_or(|own| paper.id != own.id && paper.year <= own.year);
        let papers = Vec::from_iter(self.papers.iter().filter(is_known).cloned());
        let (folder, mut setup) = (tempfile::tempdir()?, self.setup.clone());
        write(&folder.path().join("papers.jsonl"), &papers)?;
        fs::write(folder.path().join("citations.jsonl"), fs::read(self.data.join("citations.jsonl"))?)?;
        setup.settings.literature_corpus = Some(folder.path().into());
        let graph = case.query().neighbourhood(&setup, &|_| true)?;
        let found = [
            self.rank(Ranker::Blend, &graph, &case.clip)?,
            self.rank(Ranker::Belief, &graph, &case.clip)?,
            self.baseline(&papers, case)?,
        ];
        Ok(found
            .map(|ids| ids.iter().filter(|id| case.relevant.contains(id)).count() as f64 / case.relevant.len() as f64))
    }

    /// log(PageRank + 1e-5) + 4 × cosine over the whole graph, with a restart of 0.15 and 100 steps.
    fn baseline(&mut self, papers: &[Paper], case: &Case) -> Result<Vec<String>> {
        let places = HashMap::<_, _>::from_iter(papers.iter().map(|paper| &paper.id).zip(0..));
        let edges = self.citations.iter().filter_map(|it| Some((*places.get(&it.citing)?, *places.get(&it.cited)?)));
        let edges: Vec<(usize, usize)> = edges.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        let mut degrees = vec![0.0; papers.len()];
        edges.iter().for_each(|(from, _)| degrees[*from] += 1.0);
        let restart = Vec::from_iter(
            papers.iter().map(|it| if case.seeds.contains(&it.id) { 0.15 / case.seeds.len() as f64 } else { 0.0 }),
        );
        let shares = (0..100).fold(restart.clone(), |shares, _| {
            let mut next = restart.clone();
            edges.iter().for_each(|(from, to)| next[*to] += 0.85 * shares[*from] / degrees[*from]);
            next
        });
        let (clip, vectors) =
            (self.embed(&[&case.clip])?.remove(0), self.embed(&Vec::from_iter(papers.iter().map(gist)))?);
        let score = |at: usize| (shares[at] + 1e-5).ln() + 4.0 * f64::from(vectors[at].similarity(&clip));
        let mut scored =
            Vec::from_iter((0..papers.len()).filter(|at| restart[*at] == 0.0).map(|at| (score(at), &papers[at].id)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(scored.into_iter().take(30).map(|(_, id)| id.clone()).collect())
    }

    fn thresholds(&mut self) -> Result<()> {
        let contexts: Vec<Citation> = read(&self.data.join("acl_contexts/citations.jsonl"))?;
        let mut by_cited = BTreeMap::<_, Vec<_>>::new();
        contexts.iter().for_each(|it| by_cited.entry(&it.cited).or_default().extend(it.contexts.first()));
        let groups = Vec::from_iter(by_cited.into_values().filter(|group| group.len() > 1));
        let mut pairs = Vec::new();
        for (at, group) in groups.iter().enumerate() {
            let other = &groups[(at + self.random.random_range(1..groups.len())) % groups.len()];
            pairs.extend([(true, group[0].clone(), group[1].clone()), (false, group[0].clone(), other[1].clone())]);
        }
        self.separate("Contexts that cite one paper, and two", &pairs, RELEVANT)?;

        pairs.clear();
        for case in &self.cases {
            let relevant = HashSet::<&String>::from_iter(&case.relevant);
            for paper in self.papers.iter().filter(|paper| relevant.contains(&paper.id)) {
                for (is_so, paper) in [(true, paper), (false, self.papers.choose(&mut self.random).ok_or("no papers")?)]
                {
                    let sentences = Vec::from_iter(paper.summary.split_inclusive(". "));
                    pairs.extend(
                        sentences.choose(&mut self.random).map(|it| (is_so, case.clip.clone(), it.trim().to_owned())),
                    );
                }
            }
        }
        self.separate("A clip with sentences of papers that it cites, and of any", &pairs, RELEVANT)?;

        // Model-labelled: two wordings of a subject, or two neighbouring subjects.
        let labels = include_str!("labels.txt").lines().map(|line| Vec::from_iter(line.split('|')));
        self.separate(
            "Labels",
            &Vec::from_iter(labels.map(|it| (it[0] == "same", it[1].into(), it[2].into()))),
            NEAR_DUPLICATE,
        )
    }

    /// Prints what share of the pairs that belong together, and of the others, reach the chosen and the best cosine.
    fn separate(&mut self, name: &str, pairs: &[(bool, String, String)], chosen: f32) -> Result<()> {
        let vectors = self.embed(&Vec::from_iter(pairs.iter().flat_map(|(_, a, b)| [a, b])))?;
        let cosines =
            Vec::from_iter(pairs.iter().zip(vectors.chunks(2)).map(|(pair, it)| (pair.0, it[0].similarity(&it[1]))));
        let shares = |least: f32| {
            [true, false].map(|kind| {
                let own = || cosines.iter().filter(|(is_so, _)| *is_so == kind);
                own().filter(|(_, cosine)| *cosine >= least).count() as f32 / own().count() as f32
            })
        };
        let gap = |least: &f32| shares(*least)[0] - shares(*least)[1];
        let best = (0..100).map(|it| it as f32 / 100.0).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(chosen);
        println!(
            "{name}, {} pairs: {:.2?} at {chosen}, and {:.2?} at the best, {best}",
            pairs.len(),
            shares(chosen),
            shares(best)
        );
        Ok(())
    }
}
