//! OpenAlex's works. It has no citation contexts.

use serde_json::Value;

use super::{
    Catalogue, Direction, Gap, Neighbour, Neighbours,
    client::{Client, Service, items, keywords, text},
};
use crate::{
    Setup,
    cache::Cache,
    error::Result,
    graph::WIDTH,
    paper::{Paper, doi_in, page_range},
    progress::Listener,
    text::pattern,
};

const SERVICE: Service = Service {
    name: "OpenAlex",
    address: "https://api.openalex.org",
    key_setting: "OPENALEX_API_KEY",
    key_header: ("authorization", "Bearer "),
    too_fast: 403,
    speed: 10,
};
const ALL_FIELDS: &str = "id,doi,title,publication_year,authorships,cited_by_count,referenced_works,primary_location,\
    best_oa_location,abstract_inverted_index,is_retracted,biblio";
const LIST_FIELDS: &str = "id,title,publication_year,cited_by_count,referenced_works";
const BATCH: usize = 100;

pub(super) struct OpenAlex<'a>(Client<'a>);

impl<'a> OpenAlex<'a> {
    pub fn new(setup: &Setup, cache: &'a Cache, listener: Listener<'a>) -> Result<Self> {
        Client::new(&SERVICE, setup.settings.openalex_api_key.as_ref(), setup, cache, listener).map(Self)
    }

    /// The works, and whether they are fewer than the reply says.
    fn list(&mut self, query: &[(&str, &str)], fields: &str, most: usize) -> Result<(Vec<Paper>, Option<Gap>)> {
        let url = self
            .0
            .url(&["works"], &[query, &[("select", fields), ("per_page", &most.min(BATCH).to_string())]].concat());
        let reply = self.0.get(&url)?;
        let works = reply["results"].as_array().ok_or_else(|| self.0.misshapen())?;
        let is_short = (works.len() as u64) < reply["meta"]["count"].as_u64().unwrap_or(0).min(most.min(BATCH) as u64);
        if is_short {
            self.0.forget(&url)?;
        }
        Ok((works.iter().filter_map(paper).collect(), is_short.then_some(Gap::EndedEarly)))
    }
}

impl Catalogue for OpenAlex<'_> {
    fn name(&self) -> String {
        SERVICE.name.into()
    }

    fn papers(&mut self, ids: &[String]) -> Result<Vec<Option<Paper>>> {
        let names = Vec::from_iter(
            ids.iter().map(|id| doi_in(id).map(|doi| format!("doi:{doi}")).or_else(|| work_id(id)).unwrap_or_default()),
        );
        let replies = self.0.each(&names, BATCH, |client, names| {
            let works = Vec::from_iter(names.iter().copied().filter(|name| name.starts_with('W')));
            let mut listed = Value::Null;
            if works.len() > 1 {
                let filter = format!("openalex:{}", works.join("|"));
                listed = client.send(
                    &client.url(&["works"], &[("filter", &filter), ("select", ALL_FIELDS), ("per_page", "100")]),
                    None,
                )?;
            }
            // One work by itself costs nothing, and leads on to the record that it was merged into.
            let one = |name: &&str| match items(&listed["results"])
                .find(|it| it["id"].as_str().and_then(work_id).as_deref() == Some(*name))
            {
                Some(work) => Ok(work.clone()),
                None if name.is_empty() => Ok(Value::Null),
                None => client.send(&client.url(&["works", name], &[("select", ALL_FIELDS)]), None),
            };
            names.iter().map(one).collect()
        })?;
        Ok(replies.iter().map(paper).collect())
    }

    /// The service sorts, so one page holds all that is wanted.
    fn neighbours(&mut self, id: &str, direction: Direction, _: bool) -> Result<Neighbours> {
        let filter = format!("{}:{id}", if direction == Direction::References { "cited_by" } else { "cites" });
        let (papers, gap) = self.list(&[("filter", &filter), ("sort", "cited_by_count:desc")], LIST_FIELDS, WIDTH)?;
        Ok(Neighbours {
            found: papers.into_iter().map(|paper| Neighbour { paper, contexts: Vec::new() }).collect(),
            gap,
        })
    }

    fn candidates(&mut self, entry: &Paper) -> Result<Vec<Paper>> {
        match keywords(&entry.title, 20) {
            words if words.is_empty() => Ok(Vec::new()),
            words => Ok(self.list(&[("filter", &format!("title.search:{words}"))], ALL_FIELDS, 10)?.0),
        }
    }

    fn search(&mut self, text: &str, most: usize) -> Result<Vec<Paper>> {
        Ok(self.list(&[("search", &keywords(text, 6))], ALL_FIELDS, most)?.0)
    }

    fn notices(&self) -> Vec<String> {
        self.0.notices()
    }
}

/// `W123`, from that or from its address.
fn work_id(id: &str) -> Option<String> {
    pattern!(r"(?:^|/)[Ww]([0-9]+)$").captures(id).map(|found| format!("W{}", &found[1]))
}

fn paper(work: &Value) -> Option<Paper> {
    let index = work["abstract_inverted_index"].as_object().into_iter().flatten();
    let mut words = Vec::from_iter(
        index.flat_map(|(word, places)| items(places).map(move |place| (place.as_u64(), word.as_str()))),
    );
    words.sort_unstable();
    let title = text(&work["title"]).unwrap_or_default();
    let is_unmarked = work["is_retracted"] == true && !title.to_lowercase().contains("retracted");
    let [volume, issue, first, last] =
        ["volume", "issue", "first_page", "last_page"].map(|key| text(&work["biblio"][key]));
    Some(Paper {
        id: work_id(work["id"].as_str()?)?,
        title: if is_unmarked { format!("RETRACTED: {title}") } else { title },
        summary: Vec::from_iter(words.into_iter().map(|(_, word)| word)).join(" "),
        year: work["publication_year"].as_i64().and_then(|year| year.try_into().ok()),
        authors: items(&work["authorships"]).filter_map(|it| text(&it["author"]["display_name"])).collect(),
        venue: text(&work["primary_location"]["source"]["display_name"]).unwrap_or_default(),
        volume: volume.unwrap_or_default(),
        issue: issue.unwrap_or_default(),
        pages: page_range(first.as_deref(), last.as_deref()),
        doi: work["doi"].as_str().and_then(doi_in),
        url: text(&work["id"]),
        pdf_url: text(&work["best_oa_location"]["pdf_url"]),
        citations: work["cited_by_count"].as_u64(),
        printed: None,
        references: items(&work["referenced_works"]).filter_map(|id| work_id(id.as_str()?)).collect(),
    })
}
