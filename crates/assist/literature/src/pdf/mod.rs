//! Reads a PDF: its words where they stand, its references, and the sentences that cite them.

mod asides;
mod bibliography;
mod citations;
mod fields;
mod front;
mod glyphs;
mod grobid;
mod lines;
mod order;
mod prose;

use std::{collections::BTreeSet, fmt, fs::File, io::Read, ops::Range, path::Path};

pub(crate) use citations::link_loosely;
pub(crate) use glyphs::picture;
use serde::{Deserialize, Serialize};

use self::{
    citations::Link,
    front::Front,
    prose::{Prose, Vocabulary},
};
use crate::{
    Setup,
    error::{Error, Result},
    paper::{Excerpt, Mark, Paper},
    text::{folded, sentences},
};

pub(crate) const MAX_PDF_BYTES: usize = 100 << 20;
/// A scan may bear a stamp or a cover sheet in real text, but most of its pages have fewer glyphs than this.
const FEWEST_GLYPHS: usize = 150;

/// What a paper cites, and where.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Empty if none was found.
    pub title: String,
    /// `built-in` or `grobid`.
    pub reader: String,
    /// In the order of the bibliography.
    pub references: Vec<Paper>,
    /// Each sentence that cites any.
    pub contexts: Vec<Context>,
    /// What the user should know of how it was read.
    pub notices: Vec<String>,
}

/// A sentence that cites.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Context {
    /// On one line, with broken words made whole.
    pub text: String,
    /// That of its first citation, from 1.
    pub page: usize,
    /// The heading that it stands under.
    pub section: String,
    /// Places in [`Document::references`], from 0.
    pub cites: Vec<usize>,
    /// Each of its citations.
    pub marks: Vec<Mark<usize>>,
}

impl Context {
    fn new(text: &str, page: usize, section: &str, marks: Vec<Mark<usize>>) -> Self {
        let mut seen = BTreeSet::new();
        let cites = marks.iter().flat_map(|mark| &mark.cites).copied().filter(|at| seen.insert(*at)).collect();
        Self { text: text.into(), page, section: section.into(), cites, marks }
    }

    /// As the words of `paper`, with the id of each reference.
    pub(crate) fn excerpt(&self, paper: &str, id: impl Fn(usize) -> String) -> Excerpt {
        let ids = |places: &[usize]| Vec::from_iter(places.iter().map(|at| id(*at)));
        Excerpt {
            paper: paper.into(),
            text: self.text.clone(),
            section: self.section.clone(),
            page: Some(self.page),
            cites: ids(&self.cites),
            marks: self.marks.iter().map(|it| Mark { start: it.start, end: it.end, cites: ids(&it.cites) }).collect(),
            ..Excerpt::default()
        }
    }
}

impl Document {
    /// Reads a file, through GROBID if the settings name a server and it answers.
    pub fn open(path: &Path, setup: &Setup) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_PDF_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|cause| {
            Error::input(format_args!("{} cannot be read: {cause}", path.display()), "Name a PDF file.")
        })?;
        let reading =
            Reading::of(&bytes, setup).map_err(|error| Error::Input(format!("{}: {error}", path.display())))?;
        Ok(reading.document)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{} references, cited in {} sentences", self.title, self.references.len(), self.contexts.len())?;
        for (at, reference) in self.references.iter().enumerate() {
            let pages = BTreeSet::from_iter(self.contexts.iter().filter(|it| it.cites.contains(&at)).map(|it| it.page));
            let pages = Vec::from_iter(pages.iter().map(usize::to_string)).join(", ");
            let cited = if pages.is_empty() { "no citation found".into() } else { format!("cited on page {pages}") };
            write!(f, "\n{:>4}. {} ({cited})", at + 1, reference.printed.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }
}

/// A document with the place of each word, so that a passage of it can be clipped.
pub(crate) struct Reading {
    pub document: Document,
    /// Each page's width and height in points.
    sizes: Vec<[f32; 2]>,
    front: Front,
    prose: Prose,
    links: Vec<Link>,
}

impl Reading {
    pub fn of(bytes: &[u8], setup: &Setup) -> Result<Self> {
        if bytes.len() > MAX_PDF_BYTES {
            return Err(Error::input(
                format_args!("the file is over {} MiB", MAX_PDF_BYTES >> 20),
                "Save a smaller copy.",
            ));
        } else if !is_pdf(bytes) {
            return Err(Error::input(
                "the file is not a PDF",
                "If it was downloaded, it may be a web page: save the PDF itself.",
            ));
        }
        let mut reading = glyphs::read(bytes, Self::of_sheets)?;
        let mut notices = std::mem::take(&mut reading.document.notices);
        match setup.settings.grobid_url.as_ref().map(|address| grobid::read(address, bytes, &setup.limits)) {
            Some(Ok((document, sightings))) => reading.adopt(document, &sightings),
            Some(Err(error)) => notices.push(format!("{} The built-in reader was used.", error.in_a_line())),
            None => {}
        }
        if reading.document.references.is_empty() {
            notices.push("No list of references was found.".into());
        } else if reading.document.contexts.is_empty() {
            notices.push("No citation could be linked to the references.".into());
        }
        reading.document.notices = notices;
        Ok(reading)
    }

    fn of_sheets(claimed_title: &str, sheets: &[glyphs::Sheet]) -> Result<Self> {
        let notices = Vec::from_iter(check_text(sheets)?);
        let lines = order::lines(sheets);
        let vocabulary = Vocabulary::of(&lines);
        let bibliography = bibliography::find(&lines, &vocabulary);
        let prose = Prose::of(&lines, &bibliography.lines, &vocabulary);
        let title = front::title(&lines, claimed_title, &vocabulary);
        let front = Front::of(&lines, &sheets[0], &title, &vocabulary);
        let (labels, texts): (Vec<_>, Vec<_>) = bibliography.entries.into_iter().map(|it| (it.label, it.text)).unzip();
        let document = Document {
            title,
            reader: "built-in".into(),
            references: fields::read_all(texts),
            contexts: Vec::new(),
            notices,
        };
        let sizes = sheets.iter().map(|sheet| [sheet.width, sheet.height]).collect();
        let mut reading = Self { document, sizes, front, prose, links: Vec::new() };
        reading.link(&labels);
        reading.document.contexts = reading.citing().into_iter().filter_map(|bytes| reading.quoted(bytes)).collect();
        Ok(reading)
    }

    fn link(&mut self, labels: &[Option<String>]) {
        let body = Vec::from_iter(self.prose.paragraphs.iter().filter(|it| it.is_body).map(|it| it.bytes.clone()));
        self.links = citations::link(&self.prose.text, &body, &self.document.references, labels);
    }

    /// Takes GROBID's references and contexts, and ties its citations to the words that they cover.
    fn adopt(&mut self, mut document: Document, sightings: &[grobid::Sighting]) {
        // An older server gives no places, so a sentence's page is that of its first words in our own text.
        let mut pages = vec![String::new(); self.sizes.len()];
        self.prose.words.iter().for_each(|word| pages[word.page - 1] += &folded(&self.prose.text[word.bytes.clone()]));
        let mut page = 1;
        for context in &mut document.contexts {
            let start = String::from_iter(folded(&context.text).chars().take(30));
            let found = || Some(1 + pages.iter().position(|text| text.contains(&start))?);
            page = Some(context.page).filter(|own| *own > 0).or_else(found).unwrap_or(page);
            context.page = page;
        }
        if document.title.is_empty() {
            document.title = std::mem::take(&mut self.document.title);
        }
        self.document = document;
        if sightings.is_empty() {
            return self
                .link(&Vec::from_iter((1..=self.document.references.len()).map(|number| Some(number.to_string()))));
        }
        self.links.clear();
        for word in &self.prose.words {
            let [left, top, width, height] = word.rect;
            let covers = |it: &&grobid::Sighting| {
                let [x, y, across, down] = it.rect;
                it.page == word.page
                    && x + 1.0 < left + width
                    && left + 1.0 < x + across
                    && (top..top + height).contains(&(y + down / 2.0))
            };
            let cites = Vec::from_iter(sightings.iter().filter(covers).map(|it| it.cites));
            self.links.extend((!cites.is_empty()).then(|| (word.bytes.clone(), cites)));
        }
    }

    fn sentences(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        sentences(&self.prose.text[bytes.clone()])
            .into_iter()
            .map(|it| bytes.start + it.start..bytes.start + it.end)
            .collect()
    }

    /// The bytes of each sentence that cites.
    fn citing(&self) -> Vec<Range<usize>> {
        let all = self.prose.paragraphs.iter().filter(|it| it.is_body).flat_map(|it| self.sentences(&it.bytes));
        all.filter(|bytes| self.links_in(bytes).next().is_some()).collect()
    }

    fn links_in(&self, bytes: &Range<usize>) -> impl Iterator<Item = &Link> {
        let first = self.links.partition_point(|(at, _)| at.end <= bytes.start);
        self.links[first..].iter().take_while(|(at, _)| at.start < bytes.end)
    }

    fn context(&self, bytes: Range<usize>) -> Context {
        let text = self.prose.text[bytes.clone()].replace('\n', " ");
        let marks = self.links_in(&bytes).map(|(at, cites)| {
            Mark::at(&text, at.start.saturating_sub(bytes.start)..at.end.min(bytes.end) - bytes.start, cites.clone())
        });
        let page = self.prose.page_at(self.links_in(&bytes).next().map_or(bytes.start, |(at, _)| at.start));
        let section = self.prose.paragraphs.iter().find(|it| it.bytes.end > bytes.start).map_or("", |it| &it.section);
        Context::new(&text, page, section, marks.collect())
    }

    /// What the file says of itself, as the paper of the document with that id.
    pub fn paper(&self, document: &str) -> Paper {
        let Front { authors, year, .. } = &self.front;
        let (id, title) = (format!("pdf:{document}"), self.document.title.clone());
        Paper { id, title, authors: authors.clone(), year: *year, ..Paper::default() }
    }

    /// Whether it bears the title of `paper`. To mention or to cite that title is not enough.
    pub fn is_of(&self, paper: &Paper) -> bool {
        self.front.titles.iter().chain([&self.document.title]).any(|title| front::is_title_of(title, paper))
    }

    /// The first and last word of each stretch that a drag between two words covers. That is what stands between them
    /// on the pages, but for the footnotes, tables and figures that neither is in. `reader.js` highlights the same.
    pub fn dragged(&self, from: usize, to: usize) -> Vec<(usize, usize)> {
        let words = &self.prose.words;
        let Some((from, to)) = words.get(from).zip(words.get(to)) else { return Vec::new() };
        let (turns, asides) = (from.turn.min(to.turn)..=from.turn.max(to.turn), [0, from.aside, to.aside]);
        let is_covered = |at: &usize| turns.contains(&words[*at].turn) && asides.contains(&words[*at].aside);
        let mut covered = Vec::from_iter((0..words.len()).filter(is_covered));
        covered.sort_by_key(|at| words[*at].turn);
        stretches(&covered)
    }

    /// The stretches of a sentence, by its place among those that cite.
    pub fn sentence(&self, at: usize) -> Vec<(usize, usize)> {
        self.citing().get(at).map(|bytes| self.stretches_in(bytes)).unwrap_or_default()
    }

    /// A sentence may have run into a table's rows, which are left out.
    fn stretches_in(&self, bytes: &Range<usize>) -> Vec<(usize, usize)> {
        let words = &self.prose.words;
        let all = words.partition_point(|it| it.bytes.end <= bytes.start)
            ..words.partition_point(|it| it.bytes.start < bytes.end);
        let is_running = all.clone().next().is_some_and(|first| words[first].aside == 0);
        stretches(&Vec::from_iter(all.filter(|at| !is_running || words[*at].aside == 0)))
    }

    fn quoted(&self, sentence: Range<usize>) -> Option<Context> {
        self.passage(&self.stretches_in(&sentence)).filter(|context| !context.marks.is_empty())
    }

    /// The words of some stretches as one text. Its page is that of its first citation, or else of its first word.
    pub fn passage(&self, stretches: &[(usize, usize)]) -> Option<Context> {
        let words = &self.prose.words;
        let parts =
            stretches.iter().map(|(first, last)| self.context(words[*first].bytes.start..words[*last].bytes.end));
        parts.reduce(|whole, part| {
            let page = if whole.marks.is_empty() && !part.marks.is_empty() { part.page } else { whole.page };
            let shift = whole.text.chars().count() + 1;
            let marks = part.marks.into_iter().map(|it| Mark { start: it.start + shift, end: it.end + shift, ..it });
            let text = format!("{} {}", whole.text, part.text);
            Context::new(&text, page, &whole.section, whole.marks.into_iter().chain(marks).collect())
        })
    }

    /// All that the reader's page needs. A word is its page, rectangle, text, the references that it cites,
    /// its turn and its aside.
    pub fn layout(&self) -> serde_json::Value {
        let words = self.prose.words.iter().map(|word| {
            let cites = Vec::from_iter(self.links_in(&word.bytes).flat_map(|(_, cites)| cites));
            let rect = word.rect.map(|it| (f64::from(it) * 10.0).round() / 10.0);
            serde_json::json!([word.page, rect, &self.prose.text[word.bytes.clone()], cites, word.turn, word.aside])
        });
        let sentences = self
            .citing()
            .into_iter()
            .map(|bytes| self.passage(&self.stretches_in(&bytes)).map(|it| it.text).unwrap_or_default());
        let Document { title, references, notices, .. } = &self.document;
        serde_json::json!({
            "title": title, "references": references, "notices": notices, "sizes": self.sizes,
            "words": Vec::from_iter(words), "sentences": Vec::from_iter(sentences),
        })
    }
}

/// The first and last of each run of consecutive words.
fn stretches(words: &[usize]) -> Vec<(usize, usize)> {
    words.chunk_by(|a, b| a + 1 == *b).map(|stretch| (stretch[0], stretch[stretch.len() - 1])).collect()
}

/// Readers allow a little rubbish before the header.
pub(crate) fn is_pdf(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(1024)].windows(5).any(|it| it == b"%PDF-")
}

/// Fails if there is next to no text, and gives a notice if some pages have none.
fn check_text(sheets: &[glyphs::Sheet]) -> Result<Option<String>> {
    let remedy = "Run text recognition on it, for instance with OCRmyPDF, or find the publisher's copy.";
    let [legible, illegible] = [|it: &glyphs::Sheet| it.glyphs.len(), |it: &glyphs::Sheet| it.illegible]
        .map(|count| sheets.iter().map(count).sum::<usize>());
    let scanned = sheets.iter().filter(|sheet| sheet.has_picture && sheet.glyphs.len() < FEWEST_GLYPHS).count();
    if illegible > legible {
        Err(Error::input("the PDF's fonts do not say which letters they show, so its text cannot be read", remedy))
    } else if legible == 0 || 4 * scanned >= 3 * sheets.len() {
        Err(Error::input("the PDF has no text: it seems to be scanned", remedy))
    } else {
        Ok((4 * scanned > sheets.len()).then(|| format!("{scanned} pages have no text, and may be scanned.")))
    }
}
