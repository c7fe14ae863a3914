//! References and citations out of PDFs, by the built-in reader and by GROBID.

use std::{
    collections::BTreeSet,
    fs,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use sightline_literature::{Document, Error, Setup};

use crate::{
    Lab, assert_says,
    mock::{Mock, reply},
    sample::{self, column, pdf},
};

fn read_with(bytes: &[u8], grobid: Option<&Mock>) -> Result<Document, Error> {
    let mut lab = Lab::new();
    lab.setup.settings.grobid_url = grobid.map(|mock| mock.address.clone());
    fs::write(lab.path("paper.pdf"), bytes).unwrap();
    Document::open(&lab.path("paper.pdf"), &lab.setup)
}

fn read_column(lines: &str) -> Document {
    read_with(&pdf(&[column(72.0, 72.0, &format!("!A Title of Some Words\n\n{lines}"))], ""), None).unwrap()
}

fn cites(document: &Document) -> Vec<&[usize]> {
    document.contexts.iter().map(|context| context.cites.as_slice()).collect()
}

#[test]
fn numbered_citations_are_linked_across_columns_footnotes_and_broken_words() {
    let document = read_with(&sample::paper("Choosing with the Eyes"), None).unwrap();
    assert_eq!((document.title.as_str(), document.references.len()), ("Choosing with the Eyes", 6));
    assert_eq!(cites(&document), [[0, 1, 2], [3, 4, 5]]);
    let [first, second] = &document.contexts[..] else { unreachable!() };
    assert_eq!(first.text, "Selecting by gaze with a dwell time is fast [1], but causes unintended selections [2, 3].");
    assert_eq!(
        (first.page, first.section.as_str(), first.marks[0].start, first.marks[0].end),
        (1, "2 Related Work", 44, 47)
    );
    assert!(
        second.text.starts_with("Notes can be") && second.text.ends_with("the stove in the kitchen [4-6]."),
        "{second:?}"
    );
    let entry = &document.references[4];
    assert_eq!(
        entry.printed.as_deref(),
        Some("F. Author. 2008. Step tracking for cooking assistants. In Proceedings of Examples. 41-50.")
    );
    assert_eq!(
        (entry.title.as_str(), entry.year, &entry.authors[..]),
        ("Step tracking for cooking assistants", Some(2008), &["F. Author".into()][..])
    );
}

#[test]
fn author_year_citations_tell_entries_apart_by_names_and_letters() {
    let text = "Birch and Alder (2019) looked first, in 2020 and with care. Others followed (Alder, 2019;\n\
        Alder et al., 2019; van der Cedar 2020a,b). Nobody has heard of Elm (2019) at all.\n\
        The earliest is by Alder (2015, 2019), who wrote alone for a good many years.\n\n#References\n\n";
    let entries = [
        "Alder, A. (2015). The first of the papers that were written alone.\nJournal of Trees, 1(2), 2019-2031.",
        "Alder, A. (2019). The second of the papers that were written alone.\nJournal of Trees, 5(1), 1-9.",
        "Alder, A., Birch, B., & Fir, F. (2019). One that took three to write.\nJournal of Trees, 5(2), 10-19.",
        "Birch, B., & Alder, A. (2019). One that took two to write it down.\nJournal of Trees, 5(3), 20-29.",
        "van der Cedar, C. (2020a). The earlier paper of a busy year of work.\nJournal of Trees, 6(1), 1-9.",
        "van der Cedar, C. (2020b). The later paper of a busy year of work.\nhttps://doi.org/10.1000/Trees.6",
    ];
    let appendix = "\n\n#Appendix\n\nThe study ran in 2018 and had twelve participants in all.";
    // With hanging indents, with space between entries, and with neither.
    for list in [entries.map(|it| it.replace('\n', "\n>")).join("\n"), entries.join("\n\n"), entries.join("\n")] {
        let document = read_column(&format!("{text}{list}{appendix}"));
        assert_eq!(document.references.len(), 6, "{document}");
        assert_eq!(cites(&document), [&[3][..], &[1, 2, 4, 5], &[0, 1]]);
        assert_eq!(document.references[2].authors, ["Alder, A.", "Birch, B.", "Fir, F."]);
        assert_eq!(document.references[2].title, "One that took three to write");
        assert_eq!(document.references[5].doi.as_deref(), Some("10.1000/trees.6"));
    }
}

#[test]
fn superscripts_parentheses_and_keys_are_citations_too() {
    let entry = |label: &str| format!("{label} Oak AB, Pine C. On the growth of trees. J Trees. 2001;4:1-9.");
    let styles = [
        ("Trees grow by 3 m^2^ in a year or so. They grow tall.^1,3^ They also grow very old.^2^", ["1.", "2.", "3."]),
        ("Trees grow as in Equation (2) or so. They grow tall (1, 3). They also grow old (2).", ["1.", "2.", "3."]),
        (
            "Trees grow [sic] in a year or so. They grow tall [OP01, Pin03]. They grow old [Oak02].",
            ["[OP01]", "[Oak02]", "[Pin03]"],
        ),
    ];
    for (text, labels) in styles {
        let document = read_column(&format!("{text}\n\n#References\n\n{}", labels.map(entry).join("\n")));
        assert_eq!(cites(&document), [&[0, 2][..], &[1]], "{text}");
        let entry = &document.references[0];
        assert_eq!(
            (entry.title.as_str(), entry.authors.join("; "), entry.year),
            ("On the growth of trees", "Oak, AB; Pine, C".into(), Some(2001))
        );
    }
}

#[test]
fn columns_of_references_under_columns_of_numbered_lines_are_read_in_turn() {
    let text = ["Trees of this kind grow tall and very old [1, 4]."; 20].join("\n");
    let numbers = Vec::from_iter((1..=20).map(|line| line.to_string())).join("\n");
    let entries = |first: u32| {
        (first..first + 2)
            .map(|at| format!("[{at}] A. Oak. 2001. Trees, part {at}. Journal of\n>Trees {at}."))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let above = [column(20.0, 60.0, &numbers), column(54.0, 60.0, &text), column(322.0, 60.0, &text)];
    let below = [column(54.0, 310.0, &format!("#References\n{}", entries(1))), column(322.0, 310.0, &entries(3))];
    let document = read_with(
        &pdf(
            &[[above.concat(), below.concat(), column(54.0, 20.0, "~A head that is drawn after all else")].concat()],
            "",
        ),
        None,
    )
    .unwrap();
    assert_eq!(document.references[1].printed.as_deref(), Some("A. Oak. 2001. Trees, part 2. Journal of Trees 2."));
    assert!(
        document.contexts.len() == 40
            && document.contexts.iter().all(|it| it.text.starts_with("Trees") && it.cites == [0, 3])
    );
}

#[test]
fn a_file_that_cannot_be_read_gets_its_cause() {
    let key = "00".repeat(32);
    let lock = format!("/ID [<{key}> <{key}>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>");
    let files = [
        (sample::scan(), "scanned"),
        (pdf(&[column(72.0, 72.0, "Secret")], &lock), "encrypted"),
        (b"<html>Sign in</html>".to_vec(), "not a PDF"),
        (Vec::new(), "not a PDF"),
        (sample::paper("Cut")[..60].to_vec(), "damaged"),
    ];
    for (bytes, cause) in files {
        let message = read_with(&bytes, None).unwrap_err().to_string();
        assert!(
            message.contains("paper.pdf: ") && message.contains(cause) && message.lines().count() == 2,
            "{message}"
        );
    }
    assert_eq!(read_column("A letter that cites nothing at all.").notices, ["No list of references was found."]);
}

#[sightline_public_data::test]
fn published_papers_have_their_references_counted_and_linked() {
    let papers = [
        ("papers/ammar2018_authoryear_2col.pdf", "Construction of the Literature Graph in Semantic Scholar", 27),
        ("papers/tully2010_numeric_2col.pdf", "Patient Experiences of Structured Heart Failure Programmes", 17),
        ("service-samples/grobid/acl-2020-specter.pdf", "SPECTER: Document-level Representation Learning", 57),
        ("service-samples/grobid/jner-2016-fes.pdf", "Multi-contact functional electrical stimulation", 49),
    ];
    for (name, title, count) in papers {
        let path = sightline_public_data::path!(name);
        let document = Document::open(&path, &Setup::default()).unwrap();
        assert_says(&document.title, title);
        assert_eq!(document.references.len(), count, "{name}");
        assert!(100 * BTreeSet::from_iter(cites(&document).concat()).len() >= 95 * count, "{document}");
    }
}

pub const TEI: &str = r##"<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt><title>By GROBID</title></titleStmt><sourceDesc><biblStruct/></sourceDesc></fileDesc></teiHeader>
    <text><body><div><head n="2">Related Work</head><p>Nothing here.
    It is fast <ref type="bibr" target="#b0" coords="1,226,209,11,9">[1]</ref> or <ref type="bibr">[9]</ref>.</p></div>
    </body><back><listBibl><biblStruct xml:id="b0"><monogr><title>A Book</title>
    <author><persName><forename>A</forename><surname>Oak</surname></persName></author>
    <imprint><biblScope unit="volume">7</biblScope><biblScope unit="issue">2</biblScope>
    <biblScope unit="page" from="12" to="19"/><date when="2008-03"/></imprint>
    </monogr></biblStruct></listBibl></back></text></TEI>"##;

#[test]
fn grobid_is_preferred_waited_for_when_busy_and_done_without_when_it_fails() {
    let was_busy = AtomicBool::new(false);
    let grobid = Mock::start(move |_| if was_busy.swap(true, Relaxed) { reply(200, TEI) } else { reply(503, "") });
    let document = read_with(&sample::paper("Own"), Some(&grobid)).unwrap();
    assert_eq!((document.title.as_str(), document.reader.as_str()), ("By GROBID", "grobid"));
    assert_eq!(document.references[0].printed.as_deref(), Some("Oak, A. 2008. A Book"));
    let context = &document.contexts[0];
    assert_eq!(
        (&*context.text, context.page, &*context.section, &*context.cites),
        ("It is fast [1] or [9].", 1, "2 Related Work", &[0][..])
    );
    let asked = grobid.asked();
    assert_eq!((asked.len(), asked[1].url.path()), (2, "/api/processFulltextDocument"));
    assert_says(&asked[1].body, "name=\"consolidateHeader\"\r\n\r\n0\r\n");

    for (status, body) in [(500, "[TIMEOUT]"), (200, "<html>"), (204, "")] {
        let document = read_with(&sample::paper("Own"), Some(&Mock::start(move |_| reply(status, body)))).unwrap();
        assert_eq!((document.reader.as_str(), document.references.len()), ("built-in", 6));
        assert_says(&document.notices[0], "The built-in reader was used");
    }
}

#[sightline_public_data::test]
fn recorded_tei_is_read_with_and_without_coordinates() {
    for name in ["jner-2016-fes", "acl-2020-specter"] {
        let path = sightline_public_data::path!(format!("service-samples/grobid/{name}.pdf"));
        let tei = fs::read_to_string(path.with_extension("tei.xml")).unwrap();
        let count = tei.matches("xml:id=\"b").count();
        let document = read_with(&fs::read(path).unwrap(), Some(&Mock::start(move |_| reply(200, &tei)))).unwrap();
        assert_eq!((document.reader.as_str(), document.references.len()), ("grobid", count));
        assert!(BTreeSet::from_iter(document.contexts.iter().map(|context| context.page)).len() >= 4);
    }
}
