//! A made-up corpus of three subjects, and a writer of small PDFs.

use std::{fs, path::Path};

use serde_json::json;

pub const CLIP: &str = "Selecting by gaze with a dwell time is fast, but causes unintended selections.";
pub const HOSTILE: &str = "<img src=x onerror=alert(1)> & {50%}";

/// Each paper's title, the sentence of its abstract, and the sentence that others cite it with.
pub fn papers() -> Vec<[&'static str; 3]> {
    include_str!("fixtures/papers.txt")
        .lines()
        .map(|line| Vec::from_iter(line.split('|')).try_into().unwrap())
        .collect()
}

/// Papers `p0` to `p35`. Each cites a few earlier ones of its subject, and every third has contexts for none.
pub fn write_corpus(folder: &Path) {
    let (papers, mut lines, mut citations) = (papers(), String::new(), String::new());
    for (at, [title, summary, _]) in papers.iter().enumerate() {
        let title = if at == 2 { format!("{title} {HOSTILE}") } else { (*title).into() };
        let summary = format!("{summary}. We thank the members of our department for lending us their rooms.");
        lines += &format!(
            "{}\n",
            json!({ "id": format!("p{at}"), "title": title, "abstract": summary, "year": 2008 + at % 12 })
        );
        let own = [1, 2, 5].into_iter().filter(|back| at % 12 >= *back).map(|back| at - back);
        for (number, cited) in own.chain((at >= 12 && at % 4 == 1).then_some(at % 12)).enumerate() {
            let contexts = Vec::from_iter((at % 3 != 2).then(|| format!("{} [{}].", papers[cited][2], number + 1)));
            citations += &format!(
                "{}\n",
                json!({ "citing": format!("p{at}"), "cited": format!("p{cited}"), "contexts": contexts })
            );
        }
    }
    fs::write(folder.join("papers.jsonl"), lines).unwrap();
    fs::write(folder.join("citations.jsonl"), citations).unwrap();
}

/// Lines from `x` and `top` down, in Times of 10 points. One that starts with `#` is a heading, with `!` a title, with
/// `~` small print, and with `>` indented. `^` starts and ends a superscript, and an empty line is half a line's space.
pub fn column(x: f32, top: f32, lines: &str) -> Vec<String> {
    let mut y = top;
    let line = |line: &str| {
        let (font, size, indent) = match line.chars().next() {
            Some('!') => ("B", 17.0, 0.0),
            Some('#') => ("B", 12.0, 0.0),
            Some('~') => ("R", 8.0, 0.0),
            Some('>') => ("R", 10.0, 12.0),
            _ => ("R", 10.0, 0.0),
        };
        y += if line.is_empty() { 6.0 } else { 1.2 * size };
        let text = line.trim_start_matches(['!', '#', '~', '>']).replace('(', r"\(").replace(')', r"\)");
        let parts = text.split('^').zip([(size, 0), (0.7 * size, 4)].into_iter().cycle());
        let shown =
            String::from_iter(parts.map(|(text, (size, rise))| format!("/{font} {size} Tf {rise} Ts ({text}) Tj ")));
        format!("BT {} {} Td {shown}ET\n", x + indent, 792.0 - y)
    };
    lines.split('\n').map(line).collect()
}

/// Of pages that are each a list of drawing operations.
pub fn pdf(pages: &[Vec<String>], trailer: &str) -> Vec<u8> {
    let kids = String::from_iter((0..pages.len()).map(|at| format!("{} 0 R ", 3 + 2 * at)));
    let font = |name| format!("<< /Type /Font /Subtype /Type1 /BaseFont /Times-{name} /Encoding /WinAnsiEncoding >>");
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
    ];
    for page in pages.iter().map(|page| page.concat()) {
        let resources = format!("/Resources << /Font << /R {} /B {} >> >>", font("Roman"), font("Bold"));
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {resources} /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut file, mut table) =
        (String::from("%PDF-1.4\n"), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
    .into()
}

pub fn scan() -> Vec<u8> {
    pdf(&[vec!["612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI".into()]], "")
}

const LEFT: &str = "#1 Introduction

Assistants in headsets need a way to choose among things that
is quick, quiet and leaves the hands free. The eyes reach a tar-
get before the hand does, and so gaze has long been used for
pointing. This sample text exists to try the reader on.

#2 Related Work

Selecting by gaze with a dwell time is fast [1], but causes un-
intended selections [2, 3]. Such trouble grows over the interval
[0, 1] of a session. Notes can be taken on smart glasses during
lectures, and cooking assistants track the steps of a recipe from
sensors that are spread over the counter and the stove in the";

const RIGHT: &str = "kitchen [4-6]. None of these systems combines the three, which
is what a general assistant would have to do if it were to stay
with its wearer for the whole of an ordinary working day.

#3 Method

We compare dwell time with a finger ring in a headset. Each
participant selects targets of three sizes, first while seated and
then while walking between two marks on the floor.";

const REFERENCES: &str = "#References

[1] A. Author and B. Author. 2008. Dwell time selection with an
>eye tracker. In Proceedings of Examples. 1-10.
[2] C. Author. 2009. Adaptive dwell time for gaze typing. Journal
>of Examples 4, 2, 11-20.
[3] D. Author. 2011. Gaze typing on a virtual keyboard. Journal
>of Examples 6, 1, 21-30.
[4] E. Author. 2008. Note taking during lectures with smart
>glasses. In Proceedings of Examples. 31-40.
[5] F. Author. 2008. Step tracking for cooking assistants. In Pro-
>ceedings of Examples. 41-50.
[6] G. Author. 1999. A book that no corpus has. Example Press.";

/// Two pages of two columns with numbered references, a running head and a footnote.
pub fn paper(title: &str) -> Vec<u8> {
    let head = |page: u32| {
        [column(54.0, 24.0, "~Sample Proceedings, Volume 1"), column(300.0, 750.0, &format!("~{page}"))].concat()
    };
    let left = column(54.0, 110.0, &format!("{LEFT}\n\n\n~A footnote stands between the halves of a sentence."));
    // The right column is drawn first.
    let first = [head(1), column(54.0, 60.0, &format!("!{title}")), column(322.0, 110.0, RIGHT), left].concat();
    pdf(&[first, [head(2), column(54.0, 60.0, REFERENCES)].concat()], "")
}
