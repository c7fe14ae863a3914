//! A folder with `papers.jsonl` and `citations.jsonl`.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use serde_json::Value;
use sightline_files::Problem;

use super::{Catalogue, Direction, Neighbour, Neighbours};
use crate::{
    error::Result,
    paper::{Paper, doi_in},
    rank::{best_first, word_scores},
    text::folded,
};

const MAX_LINE_BYTES: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub(super) struct Corpus {
    papers: Vec<Paper>,
    places: HashMap<String, usize>,
    /// By [`alias`].
    aliases: HashMap<String, usize>,
    /// For each paper, those that it cites with its sentences, and those that cite it.
    references: Vec<BTreeMap<usize, Vec<String>>>,
    citations: Vec<Vec<usize>>,
    notices: Vec<String>,
}

/// A line's object, with its keys in lower case.
struct Row(BTreeMap<String, Value>);

/// The cause and the remedy.
type Fault = (String, &'static str);

impl Row {
    fn text(&self, key: &str) -> std::result::Result<Option<String>, Fault> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err((format!("`{key}` is not text"), "Write it in double quotes.")),
        }
    }

    fn needed(&self, key: &str) -> std::result::Result<String, Fault> {
        self.text(key)?.ok_or((
            format!("`{key}` is missing"),
            "A paper needs `id` and `title`, and a citation `citing` and `cited`.",
        ))
    }

    fn number(&self, key: &str) -> std::result::Result<Option<u32>, Fault> {
        let parse = |text: String| {
            text.trim_end_matches(".0")
                .parse()
                .map_err(|_| (format!("`{key}` is `{text}`"), "Give a whole number, or null."))
        };
        self.text(key)?.map(parse).transpose()
    }

    /// Text that may have been saved as a number, such as `12.0`. Empty if it is missing.
    fn numeral(&self, key: &str) -> std::result::Result<String, Fault> {
        Ok(self.text(key)?.unwrap_or_default().trim_end_matches(".0").into())
    }

    fn list(&self, key: &str) -> std::result::Result<Vec<String>, Fault> {
        let Some(Value::Array(items)) = self.0.get(key) else { return Ok(Vec::from_iter(self.text(key)?)) };
        let text = |item: &Value| item.as_str().or(item["name"].as_str()).map(String::from);
        let texts = items.iter().filter(|item| !item.is_null()).map(text).collect::<Option<Vec<_>>>();
        texts.ok_or((format!("`{key}` is not a list of texts"), r#"Write it like ["one", "two"]."#))
    }

    fn paper(&self) -> std::result::Result<Paper, Fault> {
        let id = self.needed("id")?;
        if !self.0.contains_key("title") {
            self.needed("title")?;
        }
        Ok(Paper {
            title: self.text("title")?.unwrap_or_default(),
            summary: self.text("abstract")?.unwrap_or_default(),
            year: self.number("year")?.and_then(|year| year.try_into().ok()),
            authors: self.list("authors")?,
            venue: self.text("venue")?.unwrap_or_default(),
            volume: self.numeral("volume")?,
            issue: self.numeral("issue")?,
            pages: self.numeral("pages")?,
            doi: doi_in(&self.text("doi")?.unwrap_or(id.clone())),
            url: self.text("url")?,
            pdf_url: self.text("pdf_url")?,
            id,
            ..Paper::default()
        })
    }
}

/// Gives `take` each line that is not blank, with its number.
fn read_rows(
    path: &Path,
    mut take: impl FnMut(usize, Row) -> std::result::Result<(), Fault>,
) -> std::result::Result<(), Problem> {
    let remedy = "A corpus is a folder with papers.jsonl and citations.jsonl, saved as UTF-8.";
    let unreadable = |cause| Problem::of_file(path.display(), format!("cannot be read: {cause}"), remedy);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
        return Err(Problem::of_file(path.display(), "is larger than 2 GiB", "Keep only your field's papers."));
    }
    let (mut file, mut line) = (BufReader::new(file), String::new());
    for number in 1.. {
        let at = |problem| Problem { line: Some(number), ..problem };
        let fault = |(cause, remedy): Fault| at(Problem::of_file(path.display(), cause, remedy));
        line.clear();
        match (&mut file).take(MAX_LINE_BYTES).read_line(&mut line).map_err(|cause| at(unreadable(cause)))? as u64 {
            0 => break,
            MAX_LINE_BYTES => {
                return Err(fault(("the line is longer than 1 MiB".into(), "Put each object on a line of its own.")));
            }
            _ => {}
        }
        let text = line.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            let row: BTreeMap<String, Value> = serde_json::from_str(text).map_err(|error| {
                let cause = error.to_string().replace(" at line 1 column", " at column");
                fault((
                    format!("the line is not a JSON object: {cause}"),
                    "Put each object on a line of its own, with no comma after it.",
                ))
            })?;
            take(number, Row(row.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect()))
                .map_err(fault)?;
        }
    }
    Ok(())
}

/// What the spellings of one id have in common.
fn alias(id: &str) -> String {
    doi_in(id).unwrap_or_else(|| id.trim().to_lowercase())
}

impl Corpus {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut corpus = Self::default();
        let (mut repeated, mut dangling) = (Vec::new(), Vec::new());
        read_rows(&folder.join("papers.jsonl"), |line, row| {
            let paper = row.paper()?;
            if corpus.places.contains_key(&paper.id) {
                repeated.push(line);
                return Ok(());
            }
            corpus.places.insert(paper.id.clone(), corpus.papers.len());
            for name in [alias(&paper.id)].into_iter().chain(paper.doi.clone()) {
                corpus.aliases.entry(name).or_insert(corpus.papers.len());
            }
            corpus.papers.push(paper);
            Ok(())
        })?;
        corpus.references.resize(corpus.papers.len(), BTreeMap::new());
        corpus.citations.resize(corpus.papers.len(), Vec::new());
        read_rows(&folder.join("citations.jsonl"), |line, row| {
            match corpus.place(&row.needed("citing")?).zip(corpus.place(&row.needed("cited")?)) {
                Some((citing, cited)) if citing != cited => {
                    if !corpus.references[citing].contains_key(&cited) {
                        corpus.citations[cited].push(citing);
                    }
                    corpus.references[citing].entry(cited).or_default().extend(row.list("contexts")?);
                }
                Some(_) => {}
                None => dangling.push(line),
            }
            Ok(())
        })?;
        for (paper, citing) in corpus.papers.iter_mut().zip(&corpus.citations) {
            paper.citations = Some(citing.len() as u64);
        }
        for (lines, file, what) in
            [(repeated, "papers", "repeat an id"), (dangling, "citations", "name an unknown paper")]
        {
            let notice = |first| {
                format!("{file}.jsonl: {} lines {what} and were left out. The first is line {first}.", lines.len())
            };
            corpus.notices.extend(lines.first().map(notice));
        }
        if corpus.citations.iter().all(Vec::is_empty) {
            corpus.notices.push("citations.jsonl links no two papers, so only their texts are ranked.".into());
        }
        Ok(corpus)
    }

    fn place(&self, id: &str) -> Option<usize> {
        self.places.get(id).or_else(|| self.aliases.get(&alias(id))).copied()
    }
}

impl Catalogue for Corpus {
    fn name(&self) -> String {
        "the corpus".into()
    }

    fn is_local(&self) -> bool {
        true
    }

    fn papers(&mut self, ids: &[String]) -> Result<Vec<Option<Paper>>> {
        Ok(ids.iter().map(|id| Some(self.papers[self.place(id)?].clone())).collect())
    }

    fn neighbours(&mut self, id: &str, direction: Direction, _: bool) -> Result<Neighbours> {
        let Some(own) = self.place(id) else { return Ok(Neighbours::default()) };
        let neighbour = |at: usize, contexts: &Vec<String>| Neighbour {
            paper: self.papers[at].clone(),
            contexts: contexts.clone(),
        };
        let found = match direction {
            Direction::References => {
                self.references[own].iter().map(|(at, contexts)| neighbour(*at, contexts)).collect()
            }
            Direction::Citations => {
                self.citations[own].iter().map(|at| neighbour(*at, &self.references[*at][&own])).collect()
            }
        };
        Ok(Neighbours { found, gap: None })
    }

    fn candidates(&mut self, entry: &Paper) -> Result<Vec<Paper>> {
        let printed = folded(entry.printed.as_deref().unwrap_or(&entry.title));
        Ok(self.papers.iter().filter(|paper| printed.contains(&folded(&paper.title))).cloned().collect())
    }

    fn search(&mut self, text: &str, most: usize) -> Result<Vec<Paper>> {
        let scores = word_scores(text, &self.papers);
        let best = best_first(&scores, |at| &self.papers[at].id).into_iter().take_while(|at| scores[*at] > 0.0);
        Ok(best.take(most).map(|at| self.papers[at].clone()).collect())
    }

    fn notices(&self) -> Vec<String> {
        self.notices.clone()
    }
}
