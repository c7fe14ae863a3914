//! What an export for sharing leaves out.

use super::*;

const FORM: &str = "questions = [{ name = 'hand', options = ['Left', 'Right'] }, { name = 'remark', kind = 'text' }]";

fn lab() -> Lab {
    let lab = Lab::new();
    let named = json!([{ "by": "study.toml", "kind": "questionnaire", "name": "form" }]);
    let form: SourceFile =
        serde_json::from_value(json!({ "name": "form.toml", "text": FORM, "named": named })).unwrap();
    let settings = json!({ "menu": "menu-fish", "talk": "C:\\Users\\Quentin\\talk.wav", "partner": "quentin" });
    for id in ["Zelda1", "Zelda2"] {
        lab.sit(Header { started_unix_ms: 1_798_000_000_000, ..header(id, 1) }, |it| {
            it.record(Record::Source(form.clone()))
                .answer(When::Before, &[("hand", json!("Left")), ("remark", json!("Quentin"))]);
            it.begin(TrialStart { settings: serde_json::from_value(settings.clone()).unwrap(), ..start(1, 1, "a") });
            it.event("heard", json!({ "text": "I am Quentin", "keywords": ["quentin"], "start_s": 1.5 }));
            it.event("step_done", json!({ "step": "fish.fry" })).event("of_a_new_task", json!({ "who": "quentin" }));
            it.pause(Some("Quentin came in")).pause(None).wait(90).end(Status::Completed, 90, 4.0).done();
        });
    }
    lab
}

/// The names and contents of all the files, in lower case.
fn export(lab: &Lab, out: &str, change: impl FnOnce(&mut ExportOptions)) -> String {
    fn all(path: &Path) -> String {
        let inside = fs::read_dir(path).into_iter().flatten().map(|entry| all(&entry.unwrap().path()));
        path.file_name().unwrap().to_string_lossy().into_owned()
            + &fs::read_to_string(path).unwrap_or_default()
            + &String::from_iter(inside)
    }
    let mut options = ExportOptions::default();
    change(&mut options);
    sightline_results::export(&lab.path("data"), &lab.path(out), &options, &mut |_, _| {}).unwrap();
    all(&lab.path(out)).to_lowercase()
}

#[test]
fn an_anonymous_export_has_the_numbers_and_no_id_date_path_or_words() {
    let lab = lab();
    assert!(export(&lab, "plain", |_| {}).matches("quentin").count() > 10);
    let bids = export(&lab, "bids", |options| (options.anonymise, options.format) = (true, Format::Bids));
    for text in [export(&lab, "out", |options| options.anonymise = true), bids.clone()] {
        assert_eq!(["zelda", "quentin", "1798000", "talk.wav"].map(|word| text.contains(word)), [false; 4]);
    }
    let ids = lab.table("participants.csv", "participant");
    assert!(ids[0] < ids[1] && ids.iter().all(|id| bids.contains(&format!("sub-{}", id.to_lowercase()))), "{ids:?}");
    assert_eq!(lab.table("trials.csv", "menu error analysed"), ["menu-fish|4|true"; 2]);
    assert_eq!(lab.table("responses.csv", "question value")[..2], ["hand|Left", "remark|"]);
    assert_eq!(
        lab.table("events.csv", "data")[1..3],
        [r#"{"keywords":[null],"start_s":1.5,"text":null}"#, r#"{"step":"fish.fry"}"#]
    );
}

#[test]
fn bids_leaves_out_what_was_said_unless_it_is_asked_to_keep_it() {
    let lab = lab();
    let has_words =
        |out, keep| export(&lab, out, |it| (it.format, it.keep_words) = (Format::Bids, keep)).contains("i am quentin");
    assert_eq!([has_words("usual", false), has_words("kept", true)], [false, true]);
}
