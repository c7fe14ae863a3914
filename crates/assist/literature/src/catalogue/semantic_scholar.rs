//! Semantic Scholar's Graph API.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    Catalogue, Direction, Gap, Neighbour, Neighbours,
    client::{Client, Service, items, keywords, text},
};
use crate::{
    Setup,
    cache::Cache,
    error::Result,
    paper::{Paper, doi_in},
    progress::Listener,
    text::{pattern, words},
};

const SERVICE: Service = Service {
    name: "Semantic Scholar",
    address: "https://api.semanticscholar.org/graph/v1",
    key_setting: "S2_API_KEY",
    key_header: ("x-api-key", ""),
    too_fast: 429,
    speed: 1,
};
const ALL_FIELDS: &str =
    "title,abstract,year,venue,journal,authors,externalIds,url,citationCount,referenceCount,openAccessPdf";
const BATCH: usize = 500;
const PAGE: u64 = 1000;
/// The service refuses to page further.
const MAX_ROWS: u64 = 9999;

pub(super) struct SemanticScholar<'a> {
    client: Client<'a>,
    /// How many references and citations each paper that was looked up is said to have.
    counts: HashMap<String, [u64; 2]>,
}

impl<'a> SemanticScholar<'a> {
    pub fn new(setup: &Setup, cache: &'a Cache, listener: Listener<'a>) -> Result<Self> {
        let client = Client::new(&SERVICE, setup.settings.semantic_scholar_api_key.as_ref(), setup, cache, listener)?;
        Ok(Self { client, counts: HashMap::new() })
    }

    /// Reads a full record, and notes how long its lists should be.
    fn record(&mut self, value: &Value) -> Option<Paper> {
        let paper = paper(value)?;
        let counts = ["referenceCount", "citationCount"].map(|name| value[name].as_u64().unwrap_or(0));
        self.counts.insert(paper.id.clone(), counts);
        Some(paper)
    }

    /// The fewest rows that a whole list has. Citations are counted at another time than they are listed, so a tenth
    /// of them may be missing.
    fn fewest_rows(&self, id: &str, direction: Direction) -> u64 {
        let [references, citations] = self.counts.get(id).copied().unwrap_or_default();
        if direction == Direction::References { references } else { citations - citations.div_ceil(10) }
    }

    /// An empty result has no `data` at all.
    fn hits(&mut self, path: &[&str], query: &[(&str, &str)]) -> Result<Vec<Paper>> {
        let url = self.client.url(path, &[query, &[("fields", ALL_FIELDS)]].concat());
        Ok(items(&self.client.get(&url)?["data"]).filter_map(|it| self.record(it)).collect())
    }
}

impl Catalogue for SemanticScholar<'_> {
    fn name(&self) -> String {
        SERVICE.name.into()
    }

    fn papers(&mut self, ids: &[String]) -> Result<Vec<Option<Paper>>> {
        let ids =
            Vec::from_iter(ids.iter().map(|id| doi_in(id).map_or_else(|| id.clone(), |doi| format!("DOI:{doi}"))));
        let replies = self.client.each(&ids, BATCH, |client, ids| {
            match client
                .send(&client.url(&["paper", "batch"], &[("fields", ALL_FIELDS)]), Some(&json!({ "ids": ids })))?
            {
                Value::Array(papers) if papers.len() == ids.len() => Ok(papers),
                Value::Null => Ok(vec![Value::Null; ids.len()]),
                _ => Err(client.misshapen()),
            }
        })?;
        Ok(replies.iter().map(|it| self.record(it)).collect())
    }

    /// The rows come in no order of citations, so all must be read to find the most cited.
    fn neighbours(&mut self, id: &str, direction: Direction, with_contexts: bool) -> Result<Neighbours> {
        let (list, end) = match direction {
            Direction::References => ("references", "citedPaper"),
            Direction::Citations => ("citations", "citingPaper"),
        };
        let fields = if with_contexts { "title,year,citationCount,contexts" } else { "title,year,citationCount" };
        let (mut neighbours, mut offset, mut rows) = (Neighbours::default(), 0, 0);
        loop {
            let [first, limit] = [offset, PAGE.min(MAX_ROWS - offset)].map(|it| it.to_string());
            let url =
                self.client.url(&["paper", id, list], &[("fields", fields), ("offset", &first), ("limit", &limit)]);
            let page = self.client.get(&url)?;
            let count = items(&page["data"]).count() as u64;
            rows += count;
            if offset > 0 && count == 0 {
                // The page before announced this one.
                self.client.forget(&url)?;
                return Ok(Neighbours { gap: Some(Gap::EndedEarly), ..neighbours });
            } else if !page["data"].is_array() {
                return Ok(Neighbours { gap: Some(Gap::Withheld), ..neighbours });
            }
            // A row with no id is a reference that the service could not resolve.
            neighbours.found.extend(items(&page["data"]).filter_map(|row| {
                Some(Neighbour {
                    paper: paper(&row[end])?,
                    contexts: items(&row["contexts"]).filter_map(text).collect(),
                })
            }));
            let gap = match page["next"].as_u64() {
                None => (rows < self.fewest_rows(id, direction)).then_some(Gap::EndedEarly),
                Some(next) if next <= offset => Some(Gap::EndedEarly),
                Some(next) if next >= MAX_ROWS => Some(Gap::TooMany),
                Some(next) => {
                    offset = next;
                    continue;
                }
            };
            return Ok(Neighbours { gap, ..neighbours });
        }
    }

    fn candidates(&mut self, entry: &Paper) -> Result<Vec<Paper>> {
        if let Some(number) = pattern!(r"(?i)arxiv[^0-9]{0,20}([0-9]{4}\.[0-9]{4,5})")
            .captures(entry.printed.as_deref().unwrap_or_default())
            && let Some(paper) = self.papers(&[format!("ARXIV:{}", &number[1])])?.pop().flatten()
        {
            return Ok(vec![paper]);
        }
        self.hits(&["paper", "search", "match"], &[("query", &Vec::from_iter(words(entry.name()).take(40)).join(" "))])
    }

    fn search(&mut self, text: &str, most: usize) -> Result<Vec<Paper>> {
        self.hits(&["paper", "search"], &[("query", &keywords(text, 6)), ("limit", &most.min(100).to_string())])
    }

    fn notices(&self) -> Vec<String> {
        self.client.notices()
    }
}

fn paper(value: &Value) -> Option<Paper> {
    let arxiv = || Some(format!("https://arxiv.org/pdf/{}", text(&value["externalIds"]["ArXiv"])?));
    let journal = &value["journal"];
    // arXiv's number is given as a volume.
    let volume = text(&journal["volume"]).filter(|volume| !volume.starts_with("abs/"));
    // Without a volume the name may be that of a preprint server's topic.
    let name = text(&journal["name"]).filter(|_| volume.is_some());
    Some(Paper {
        id: text(&value["paperId"])?,
        title: text(&value["title"]).unwrap_or_default(),
        summary: text(&value["abstract"]).unwrap_or_default(),
        year: value["year"].as_i64().and_then(|year| year.try_into().ok()),
        authors: items(&value["authors"]).filter_map(|author| text(&author["name"])).collect(),
        venue: text(&value["venue"]).or(name).unwrap_or_default(),
        volume: volume.unwrap_or_default(),
        pages: text(&journal["pages"]).unwrap_or_default(),
        doi: value["externalIds"]["DOI"].as_str().and_then(doi_in),
        url: text(&value["url"]),
        pdf_url: text(&value["openAccessPdf"]["url"]).or_else(arxiv),
        citations: value["citationCount"].as_u64(),
        ..Paper::default()
    })
}
