//! Has a GROBID server read a PDF, and reads the TEI that it answers with.

use std::{thread, time::Duration};

use roxmltree::Node;

use super::{Context, Document, citations::Link};
use crate::{
    error::{Error, Result},
    net::{self, Limits},
    paper::{Mark, Paper, doi_in, page_range},
    text::{digest, sentences, tidied},
};

const PATIENCE: Duration = Duration::from_secs(180);
const TRIES: u32 = 4;
const MAX_REPLY_BYTES: u64 = 64 << 20;
/// Consolidation would make the server send the paper's details to CrossRef.
const FIELDS: [(&str, &str); 7] = [
    ("consolidateHeader", "0"),
    ("consolidateCitations", "0"),
    ("consolidateFunders", "0"),
    ("includeRawCitations", "1"),
    ("teiCoordinates", "ref"),
    ("teiCoordinates", "p"),
    ("teiCoordinates", "head"),
];

/// Where GROBID saw a citation: the page, then left, top, width and height, and what it cites.
pub(super) struct Sighting {
    pub page: usize,
    pub rect: [f32; 4],
    pub cites: usize,
}

pub(super) fn read(address: &str, pdf: &[u8], limits: &Limits) -> Result<(Document, Vec<Sighting>)> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed(format_args!("GROBID {cause}"), "Check the server and GROBID_URL.")
    };
    let base = net::plain_address("GROBID_URL", address)?;
    let url = format!("{}/api/processFulltextDocument", base.as_str().trim_end_matches('/').trim_end_matches("/api"));
    let boundary = digest(pdf);
    let part = |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
    let fields = String::from_iter(FIELDS.map(|(name, value)| format!("{}\r\n\r\n{value}\r\n", part(name))));
    let head = format!("{fields}{}; filename=\"paper.pdf\"\r\nContent-Type: application/pdf\r\n\r\n", part("input"));
    let form = [head.as_bytes(), pdf, format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
    let agent = net::service_agent(&base, PATIENCE);
    for _ in 0..TRIES {
        let request = agent.post(&url).content_type(format!("multipart/form-data; boundary={boundary}"));
        let mut reply = request.send(&form[..]).map_err(|error| failed(&format_args!("cannot be reached: {error}")))?;
        let body = reply.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_string();
        match (reply.status().as_u16(), body) {
            (200, Ok(tei)) => {
                return parse(&tei).ok_or_else(|| failed(&"found no references, or did not answer in TEI"));
            }
            (503, _) => thread::sleep(limits.first_wait),
            (status, body) => {
                return Err(failed(&format_args!(
                    "answered with status {status} {}",
                    net::quoted(&body.unwrap_or_default())
                )));
            }
        }
    }
    Err(failed(&"stayed busy"))
}

fn all<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |it| it.tag_name().name() == name)
}

fn text_of(node: Node) -> String {
    tidied(&String::from_iter(node.descendants().filter(Node::is_text).filter_map(|it| it.text())))
}

fn boxes(node: Node) -> Vec<(usize, [f32; 4])> {
    let one = |written: &str| {
        let numbers = Vec::from_iter(written.split(',').filter_map(|it| it.parse::<f32>().ok()));
        let [page, rect @ ..] = <[f32; 5]>::try_from(numbers).ok()?;
        Some((page as usize, rect))
    };
    node.attribute("coords").unwrap_or_default().split(';').filter_map(one).collect()
}

fn parse(tei: &str) -> Option<(Document, Vec<Sighting>)> {
    let tree = roxmltree::Document::parse(tei).ok()?;
    let text = all(tree.root(), "text").next()?;
    let entries = Vec::from_iter(all(text, "listBibl").flat_map(|list| all(list, "biblStruct")));
    let place = |citation: Node| {
        let target = citation.attribute("target")?.strip_prefix('#')?;
        entries.iter().position(|entry| entry.attribute((roxmltree::NS_XML_URI, "id")) == Some(target))
    };
    let (mut contexts, mut sightings) = (Vec::new(), Vec::new());
    for paragraph in text.descendants().filter(|it| matches!(it.tag_name().name(), "p" | "figDesc")) {
        let heading = paragraph.parent().and_then(|parent| parent.children().find(|it| it.tag_name().name() == "head"));
        let section = heading.map(|it| tidied(&format!("{} {}", it.attribute("n").unwrap_or_default(), text_of(it))));
        let (mut words, mut links) = (String::new(), Vec::<(Link, Option<usize>)>::new());
        for piece in paragraph.descendants() {
            if piece.tag_name().name() == "s" && !words.ends_with(' ') {
                words.push(' ');
            }
            let Some(own) = piece.text().filter(|_| piece.is_text()) else { continue };
            let start = words.len();
            words.extend(own.chars().map(|it| if it.is_whitespace() { ' ' } else { it }));
            let citation = piece.parent().filter(|it| it.attribute("type") == Some("bibr"));
            if let Some((citation, cites)) = citation.and_then(|it| Some((it, place(it)?))) {
                links.push(((start..words.len(), vec![cites]), boxes(citation).first().map(|(page, _)| *page)));
                sightings.extend(boxes(citation).into_iter().map(|(page, rect)| Sighting { page, rect, cites }));
            }
        }
        for bytes in sentences(&words) {
            let within = Vec::from_iter(links.iter().filter(|((at, _), _)| bytes.contains(&at.start)));
            let Some((_, page)) = within.first() else { continue };
            let sentence = &words[bytes.clone()];
            let marks = within.iter().map(|((at, cites), _)| {
                Mark::at(sentence, at.start - bytes.start..at.end.min(bytes.end) - bytes.start, cites.clone())
            });
            let page = page.or(boxes(paragraph).first().map(|(page, _)| *page)).unwrap_or(0);
            contexts.push(Context::new(sentence, page, section.as_deref().unwrap_or_default(), marks.collect()));
        }
    }
    let title = all(tree.root(), "titleStmt").flat_map(|it| all(it, "title")).next().map(text_of).unwrap_or_default();
    let references = Vec::from_iter(entries.iter().map(|entry| reference(*entry)));
    let document = Document { title, reader: "grobid".into(), references, contexts, notices: Vec::new() };
    (!document.references.is_empty()).then_some((document, sightings))
}

fn reference(entry: Node) -> Paper {
    let title_in = |part| all(entry, part).flat_map(|it| all(it, "title")).map(text_of).find(|it| !it.is_empty());
    let (title, venue) = match (title_in("analytic"), title_in("monogr").unwrap_or_default()) {
        (Some(title), venue) => (title, venue),
        (None, title) => (title, String::new()),
    };
    let name = |person: Node| {
        let [family, given] =
            ["surname", "forename"].map(|part| Vec::from_iter(all(person, part).map(text_of)).join(" "));
        format!("{family}, {given}").trim_matches([',', ' ']).to_owned()
    };
    let authors = Vec::from_iter(all(entry, "author").flat_map(|it| all(it, "persName")).map(name));
    let year = all(entry, "date").find_map(|date| date.attribute("when")?.get(..4)?.parse::<i32>().ok());
    let typed = |name, kind| all(entry, name).find(|it| it.attribute("type") == Some(kind)).map(text_of);
    let printed = typed("note", "raw_reference").unwrap_or_else(|| {
        let parts =
            [authors.join("; "), year.map(|it| it.to_string()).unwrap_or_default(), title.clone(), venue.clone()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(". ")
    });
    let doi = typed("idno", "DOI").as_deref().and_then(doi_in);
    let [volume, issue, pages] = ["volume", "issue", "page"].map(|unit| {
        match all(entry, "biblScope").find(|it| it.attribute("unit") == Some(unit)) {
            Some(scope) if scope.attribute("from").is_some() => {
                page_range(scope.attribute("from"), scope.attribute("to"))
            }
            scope => scope.map(text_of).unwrap_or_default(),
        }
    });
    Paper { title, venue, volume, issue, pages, authors, year, doi, ..Paper::printed(printed) }
}
