//! Semantic Scholar's Graph API.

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
const ALL_FIELDS: &str = "title,abstract,year,venue,journal,authors,externalIds,url,citationCount,openAccessPdf";
const BATCH: usize = 500;
const PAGE: u64 = 1000;
/// The service refuses to page further.
const MAX_ROWS: u64 = 9999;

pub(super) struct SemanticScholar<'a>(Client<'a>);

impl<'a> SemanticScholar<'a> {
    pub fn new(setup: &Setup, cache: &'a Cache, listener: Listener<'a>) -> Result<Self> {
        Client::new(&SERVICE, setup.settings.semantic_scholar_api_key.as_ref(), setup, cache, listener).map(Self)
    }

    /// An empty result has no `data` at all.
    fn hits(&mut self, path: &[&str], query: &[(&str, &str)]) -> Result<Vec<Paper>> {
        let url = self.0.url(path, &[query, &[("fields", ALL_FIELDS)]].concat());
        Ok(items(&self.0.get(&url)?["data"]).filter_map(paper).collect())
    }
}

impl Catalogue for SemanticScholar<'_> {
    fn name(&self) -> String {
        SERVICE.name.into()
    }

    fn papers(&mut self, ids: &[String]) -> Result<Vec<Option<Paper>>> {
        let ids =
            Vec::from_iter(ids.iter().map(|id| doi_in(id).map_or_else(|| id.clone(), |doi| format!("DOI:{doi}"))));
        let replies = self.0.each(&ids, BATCH, |client, ids| {
            match client
                .send(&client.url(&["paper", "batch"], &[("fields", ALL_FIELDS)]), Some(&json!({ "ids": ids })))?
            {
                Value::Array(papers) if papers.len() == ids.len() => Ok(papers),
                Value::Null => Ok(vec![Value::Null; ids.len()]),
                _ => Err(client.misshapen()),
            }
        })?;
        Ok(replies.iter().map(paper).collect())
    }

    /// The rows come in no order of citations, so all must be read to find the most cited.
    fn neighbours(&mut self, id: &str, direction: Direction, with_contexts: bool) -> Result<Neighbours> {
        let (list, end) = match direction {
            Direction::References => ("references", "citedPaper"),
            Direction::Citations => ("citations", "citingPaper"),
        };
        let fields = if with_contexts { "title,year,citationCount,contexts" } else { "title,year,citationCount" };
        let (mut neighbours, mut offset) = (Neighbours::default(), 0);
        loop {
            let [first, limit] = [offset, PAGE.min(MAX_ROWS - offset)].map(|it| it.to_string());
            let url = self.0.url(&["paper", id, list], &[("fields", fields), ("offset", &first), ("limit", &limit)]);
            let page = self.0.get(&url)?;
            if page["data"].is_null() {
                return Ok(Neighbours { gap: Some(Gap::Withheld), ..neighbours });
            }
            // A row with no id is a reference that the service could not resolve.
            neighbours.found.extend(items(&page["data"]).filter_map(|row| {
                Some(Neighbour {
                    paper: paper(&row[end])?,
                    contexts: items(&row["contexts"]).filter_map(text).collect(),
                })
            }));
            match page["next"].as_u64() {
                None => return Ok(neighbours),
                Some(next) if next <= offset || next >= MAX_ROWS => {
                    return Ok(Neighbours { gap: Some(Gap::TooMany), ..neighbours });
                }
                Some(next) => offset = next,
            }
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
        self.0.notices()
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
