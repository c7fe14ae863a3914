//! Studies in German and Spanish, and in a language that a researcher adds.

use std::{collections::BTreeSet, fs, path::Path};

use sightline_language::looks_english;
use sightline_recording::{Reader, Record};
use sightline_replay::Replay;
use sightline_tick::WidgetKind;

use crate::{Lab, columns};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A built-in study, with some keys added.
fn write(lab: &Lab, built_in: &str, keys: &str) {
    let study = fs::read_to_string(format!("{ROOT}/assets/studies/{built_in}.toml")).unwrap();
    fs::write(lab.path("mine.toml"), format!("{keys}\n{study}")).unwrap();
}

fn write_short(lab: &Lab, keys: &str, block: &str) {
    let study = format!("format = 'study/1'\ntitle = 'X'\n{keys}\n[[blocks]]\nname = 'a'\n{block}");
    fs::write(lab.path("mine.toml"), study).unwrap();
}

/// All that was on a panel or was said.
fn words(recording: &Path) -> BTreeSet<String> {
    let (mut replay, mut all) = (Replay::open(recording).unwrap(), BTreeSet::new());
    for tick in (0..replay.ticks()).step_by(15) {
        let widgets = replay.stage(tick).unwrap().panels.iter().flat_map(|panel| &panel.widgets);
        all.extend(widgets.filter_map(|widget| match &widget.kind {
            WidgetKind::Text { text, .. } | WidgetKind::Button { label: text, .. } => Some(text.clone()),
            _ => None,
        }));
    }
    all.extend(
        Reader::open(recording).unwrap().flat_map(|(_, it)| if let Record::Said(it) = it { it.lines } else { vec![] }),
    );
    all
}

#[test]
fn a_german_cooking_pilot_with_a_heart_and_a_voice_replays_exports_and_reports() {
    let lab = Lab::new();
    let heart =
        "lsl.streams.heart = { type = 'HR', measures = ['bpm'], simulate = { rate_hz = 1, mean = 72, sd = 4 } }";
    write(&lab, "cooking", &format!("language = 'de'\nthink_aloud = true\n{heart}"));
    let study = String::from_utf8(lab.read("mine.toml")).unwrap().replace(
        "No sound or \\\ncamera picture of you is recorded.",
        "Your voice is recorded while you do the tasks, and what you say is written down afterwards.",
    );
    fs::write(lab.path("mine.toml"), study).unwrap();
    assert_eq!(lab.run("check mine.toml", 0).1, "", "nothing is in doubt");
    lab.run("pilot mine.toml --participants 1", 0);
    let recording = "data/mine/sim-001/001.mcap";
    lab.run(&format!("replay {recording} --verify"), 0);
    let all = words(&lab.path(recording));
    assert_eq!(Vec::from_iter(all.iter().filter(|text| looks_english(text))), [""; 0]);
    for wanted in ["Ihre Stimme", "Weiter", " in die Pfanne", "Geistige"] {
        assert!(all.iter().any(|text| text.contains(wanted)), "{wanted} in {all:#?}");
    }
    let replay = Replay::open(&lab.path(recording)).unwrap();
    assert_eq!(Vec::from_iter(replay.traces().iter().map(|it| (&*it.stream, &*it.label))), [("heart", "bpm")]);
    assert!(replay.think_aloud().stretch(sightline_tick::seconds(replay.story().trials()[3].ticks.start)).is_some());

    lab.run("export data --out out --no-samples", 0);
    let trials = lab.table("out/trials.csv");
    assert_eq!(columns(&trials, "status"), ["completed"; 4]);
    assert!(trials.iter().all(|row| (60.0..84.0).contains(&row["heart_bpm"].parse::<f64>().unwrap())), "{trials:?}");
    lab.run("report data --out report.html", 0);
    assert!(
        String::from_utf8(lab.read("report.html")).unwrap().contains("model-translated into German, and not validated")
    );
}

#[test]
fn both_languages_have_every_message_and_every_built_in_dish_and_questionnaire() {
    let lab = Lab::new();
    let names = |shelf: &str| {
        let files = fs::read_dir(format!("{ROOT}/assets/{shelf}")).unwrap().map(|file| file.unwrap().path());
        Vec::from_iter(
            files.filter(|path| path.is_file()).map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()),
        )
    };
    let mut forms = names("questionnaires");
    // The weighted one has the same words, and the same name for its score.
    forms.retain(|name| name != "nasa-tlx");
    forms.retain(|name| lab.command(&format!("check {name}")).output().unwrap().status.success());
    for code in ["de", "es"] {
        assert!(lab.run(&format!("check {code}"), 0).0.contains("lacks: 0)"));
        write(&lab, "cooking", &format!("language = '{code}'"));
        assert_eq!(lab.run("check mine.toml", 0).1, "");
        let mut dishes = names("activities");
        dishes.retain(|name| !["stool", "basics"].iter().any(|other| name.contains(other)));
        let conditions = Vec::from_iter(
            dishes.iter().map(|it| format!("{{ name = '{it}', settings = {{ menu = '{it}', guidance = 'static' }} }}")),
        );
        let block = format!("order = 'fixed'\nquestionnaires = {forms:?}\nconditions = [{}]", conditions.join(", "));
        write_short(&lab, &format!("task = 'cooking'\nscene = 'kitchen'\nlanguage = '{code}'"), &block);
        assert_eq!(lab.run("check mine.toml", 0).1, "");
    }
}

#[test]
fn a_voice_of_another_language_and_what_is_not_translated_are_refused() {
    let lab = Lab::new();
    fs::write(lab.path("own.onnx"), "").unwrap();
    fs::write(lab.path("own.onnx.json"), r#"{"language": {"code": "fr_FR"}}"#).unwrap();
    for (study, keys, fault) in [
        ("cooking", "language = 'de'\nvoice = 'en_US-john-medium'", "speaks `en`, but the study's language is `de`"),
        ("cooking", "voice = 'DE_de-thorsten-high'", "speaks `de`, but the study's language is `en`"),
        ("cooking", "language = 'es-MX'\nvoice = 'own.onnx'", "speaks `fr`"),
        ("cooking", "language = 'German'", "not the code of a language"),
        ("cooking", "language = 'fi'", "has no words in `fi`"),
        ("workshop", "language = 'de'", "has no translation into `de`"),
    ] {
        write(&lab, study, keys);
        let (told, _) = lab.run("check mine.toml", 1);
        assert!(told.contains(fault), "{told}");
    }
}

#[test]
fn a_researcher_adds_a_language_with_one_file() {
    let lab = Lab::new();
    write_short(
        &lab,
        "task = 'viewing'\nscene = 'empty-room'\nlanguage = 'NL'\nconsent = 'Doe mee.'",
        "settings = { duration_s = 1 }",
    );
    lab.run("new . --from en", 0);
    let english = String::from_utf8(lab.read("en.ftl")).unwrap().replace("en_US-ljspeech", "nl_NL-mls");
    fs::write(lab.path("nl.ftl"), english.replace("= Continue\n", "Verder\n")).unwrap();
    assert!(lab.run("check mine.toml", 1).0.contains("nl.ftl:"));
    fs::write(lab.path("nl.ftl"), "language-source = ours").unwrap();
    assert!(lab.run("check mine.toml", 1).0.contains("`nl` lacks messages that this study needs: "));
    // As Notepad may save it.
    fs::write(
        lab.path("nl.ftl"),
        format!("\u{feff}{}", english.replace("= Start\n", "= Beginnen\n").replace('\n', "\r\n")),
    )
    .unwrap();
    lab.run("pilot mine.toml --participants 1", 0);
    fs::remove_file(lab.path("nl.ftl")).unwrap();
    lab.run("replay data/mine/sim-001/001.mcap --verify", 0);
    let all = words(&lab.path("data/mine/sim-001/001.mcap"));
    assert!(all.contains("Beginnen") && !all.contains("Start"), "{all:?}");
}
