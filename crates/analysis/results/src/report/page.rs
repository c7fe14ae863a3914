//! What the page is made of, and its rendering. The template escapes all text; only figures are markup.

use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sightline_stats::Sentence;

use crate::Remarks;

/// A table with more rows may be printed over two pages.
const UNBROKEN_ROWS: usize = 16;

#[derive(Serialize)]
pub(super) struct Chapter {
    pub title: String,
    pub study: String,
    pub kind: String,
    pub simulated: bool,
    pub facts: Vec<(usize, &'static str)>,
    /// What stands above all else on the page.
    pub alert: Option<String>,
    /// The primary result, or why there is none.
    pub primary: Vec<Entry>,
    pub warnings: Vec<String>,
    pub overview: Vec<OverviewRow>,
    pub overview_note: String,
    pub sections: Vec<Section>,
}

/// One measure in the table of all results.
#[derive(Serialize, Default)]
pub(super) struct OverviewRow {
    /// That of its entry.
    pub anchor: String,
    pub title: String,
    pub role: &'static str,
    /// The participants who have a value.
    pub n: usize,
    pub means: String,
    pub result: String,
}

#[derive(Serialize)]
pub(super) struct Section {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

/// A heading, which may be empty, and what stands under it.
#[derive(Serialize)]
pub(super) struct Entry {
    pub title: String,
    pub blocks: Vec<Block>,
    /// What links to it name, or empty.
    pub anchor: String,
    /// A measure's place in the plan, or empty.
    pub role: &'static str,
    /// So many blocks are printed on the page that has the heading.
    opening: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Block {
    Text {
        text: String,
    },
    /// Smaller than text.
    Aside {
        text: String,
    },
    Sentences {
        sentences: Vec<Sentence>,
    },
    /// The columns from `numbers_from` on are set to the right.
    Table {
        head: Vec<String>,
        rows: Vec<Vec<String>>,
        numbers_from: usize,
    },
    Figure {
        svg: String,
        link: String,
        file: String,
        caption: String,
    },
    /// Side by side, where there is room.
    Beside {
        blocks: Vec<Block>,
    },
    /// Shown, and printed, once the reader has opened it.
    Folded {
        title: &'static str,
        is_open: bool,
        blocks: Vec<Block>,
    },
}

impl Entry {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = Vec::from_iter(blocks);
        let words = blocks.iter().take_while(|it| matches!(it, Block::Text { .. } | Block::Aside { .. })).count();
        let opening = match blocks.get(words) {
            None => words.min(1),
            Some(Block::Table { rows, .. }) if rows.len() > UNBROKEN_ROWS => words,
            Some(_) => words + 1,
        };
        Self { title: title.into(), blocks, anchor: String::new(), role: "", opening }
    }
}

impl Block {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into() }
    }

    pub fn aside(text: impl Into<String>) -> Self {
        Self::Aside { text: text.into() }
    }

    pub fn table<'a>(head: impl IntoIterator<Item = &'a str>, rows: Vec<Vec<String>>, numbers_from: usize) -> Self {
        Self::Table { head: head.into_iter().map(Into::into).collect(), rows, numbers_from }
    }

    /// `name` becomes that of the file that it is saved as.
    pub fn figure(svg: String, name: &str, caption: impl Into<String>) -> Self {
        let mut link = "data:image/svg+xml;charset=utf-8,".to_owned();
        for byte in svg.bytes() {
            match byte {
                b'"' | b'#' | b'%' | b'&' | b'<' | b'>' | b'?' | ..b' ' | 0x7f.. => link += &format!("%{byte:02X}"),
                _ => link.push(byte.into()),
            }
        }
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let file = format!("{}.svg", Vec::from_iter(words).join("-").to_lowercase());
        Self::Figure { svg, link, file, caption: caption.into() }
    }
}

pub(super) fn render(chapters: &[Chapter], remarks: &Remarks) -> Result<String, minijinja::Error> {
    let values = context! {
        chapters => Serde(chapters),
        faults => Serde(&remarks.faults),
        notes => Serde(&remarks.notes),
        style => include_str!("page.css"),
    };
    Environment::new().render_named_str("page.html", include_str!("page.html"), values)
}
