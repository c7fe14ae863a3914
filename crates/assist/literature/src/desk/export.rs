//! The outline as Markdown, and its references as BibTeX. The two share their citation keys.

use super::{outline::Node, references::Reference};
use crate::{
    paper::Paper,
    text::{pattern, tidied},
};

/// On one line, and with nothing that Markdown or Pandoc would take for markup.
fn plain(text: &str) -> String {
    let escaped = pattern!(r"[\\`*_\[\]<>&#|~$@^{}]").replace_all(&tidied(text), r"\$0").into_owned();
    pattern!(r"^([0-9]*)([-+.)])").replace(&escaped, r"$1\$2").into()
}

pub(crate) fn markdown(outline: &Node, references: &[Reference]) -> String {
    let key = |id: &String| references.iter().find(|it| it.ids.contains(id)).map(|it| format!("@{}", it.key));
    let mut page = String::new();
    write_thread(&mut page, outline, 1, &key);
    if !references.is_empty() {
        page += "## References\n\n";
    }
    for Reference { paper, key, .. } in references {
        let year = paper.year.map(|year| year.to_string()).unwrap_or_default();
        let link =
            paper.doi.as_ref().map(|doi| format!("https://doi.org/{doi}")).or(paper.url.clone()).unwrap_or_default();
        let parts = [
            paper.authors.join(", ").replace(", others", " et al."),
            year,
            paper.name().into(),
            paper.venue.clone(),
            link,
        ];
        let described =
            Vec::from_iter(parts.iter().map(|part| part.trim_end_matches('.')).filter(|part| !part.is_empty()))
                .join(". ");
        page += &format!("- `{key}` {}\n", plain(paper.printed.as_ref().unwrap_or(&described)));
    }
    page.trim_end().to_owned() + "\n"
}

/// Its excerpts come before its threads, or they would seem to stand under the last of those.
fn write_thread(page: &mut String, thread: &Node, level: usize, key: &dyn Fn(&String) -> Option<String>) {
    *page += &format!("{} {}\n\n", "#".repeat(level.min(6)), plain(&thread.text));
    for (node, quote) in thread.children.iter().filter_map(|node| Some((node, node.quote.as_ref()?))) {
        let place = quote.page.map(|page| format!(" (PDF page {page})")).unwrap_or_default();
        let cited = Vec::from_iter(quote.cites.iter().filter_map(key));
        let citing = if cited.is_empty() { String::new() } else { format!(", citing [{}]", cited.join("; ")) };
        *page += &match key(&quote.paper) {
            None => format!("- {} (note)\n", plain(&node.text)),
            Some(own) if node.is_edited() => {
                format!("- {} (edited, after [{own}]{place}{citing})\n", plain(&node.text))
            }
            Some(own) => format!("- “{}” [{own}]{place}{citing}\n", plain(&node.text)),
        };
    }
    if !page.ends_with("\n\n") {
        page.push('\n');
    }
    thread
        .children
        .iter()
        .filter(|node| node.quote.is_none())
        .for_each(|child| write_thread(page, child, level + 1, key));
}

/// BibTeX counts braces even after a backslash, so they are written as commands.
fn latex(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' => r"\textbackslash{}".into(),
        '{' => r"\textbraceleft{}".into(),
        '}' => r"\textbraceright{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '&' | '%' | '$' | '#' | '_' => format!(r"\{letter}"),
        _ => letter.to_string(),
    };
    tidied(text).chars().map(letter).collect()
}

pub(crate) fn bibtex(references: &[Reference]) -> String {
    let entries =
        references.iter().flat_map(|it| [&it.key].into_iter().chain(&it.other_keys).map(|key| entry(&it.paper, key)));
    Vec::from_iter(entries).join("\n")
}

fn entry(paper: &Paper, key: &str) -> String {
    let name = |name: &String| match latex(name) {
        // BibTeX would part it into several people.
        name if name.to_lowercase().contains(" and ") || name.matches(',').count() > 1 => format!("{{{name}}}"),
        // It would take the initials in `Smith, JA` for one name.
        name => match name
            .split_once(", ")
            .filter(|(_, given)| given.len() <= 3 && given.chars().all(|it| it.is_ascii_uppercase()))
        {
            Some((family, initials)) => {
                format!("{family},{}", String::from_iter(initials.chars().map(|it| format!(" {it}."))))
            }
            None => name,
        },
    };
    let authors =
        Vec::from_iter(paper.authors.iter().map(name).chain(paper.has_more_authors().then(|| "others".into())));
    let (kind, place) = match () {
        () if paper.venue.is_empty() || paper.venue.to_lowercase().contains("arxiv") => ("misc", "howpublished"),
        () if pattern!(r"(?i)proceedings|conference|symposium|workshop|meeting").is_match(&paper.venue) => {
            ("inproceedings", "booktitle")
        }
        () => ("article", "journal"),
    };
    let address = |text: &Option<String>| {
        let encoded = |it: char| if "{}\\ ".contains(it) { format!("%{:02X}", it as u8) } else { it.into() };
        tidied(text.as_deref().unwrap_or_default()).chars().map(encoded).collect()
    };
    let caution = match &paper.printed {
        Some(text) => format!("Check against the entry as it was printed: {}", latex(text)),
        None if paper.authors.is_empty() => "The authors are unknown: complete this entry".into(),
        None if paper.id.starts_with("pdf:") && paper.venue.is_empty() => {
            "Read from the PDF: complete this entry".into()
        }
        None => String::new(),
    };
    let fields = [
        ("author", authors.join(" and ")),
        ("title", format!("{{{}}}", latex(paper.name()))),
        (place, latex(&paper.venue)),
        ("volume", latex(&paper.volume)),
        ("number", latex(&paper.issue)),
        ("pages", pattern!(r" *[-–—]+ *").replace_all(&latex(&paper.pages), "--").into_owned()),
        ("year", paper.year.map(|year| year.to_string()).unwrap_or_default()),
        ("doi", address(&paper.doi)),
        ("url", address(&paper.url.clone().filter(|_| paper.doi.is_none()))),
        ("annote", caution),
    ];
    let fields = fields
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("  {name} = {{{value}}},\n"));
    format!("@{kind}{{{key},\n{}}}\n", String::from_iter(fields))
}
