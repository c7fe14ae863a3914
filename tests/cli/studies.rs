//! A researcher's own study: the tutorial, the participants, and a task from outside.

use std::{env::consts::EXE_SUFFIX, fs, io::Write, path::Path, process::Stdio};

use serde_json::{Value, json};

use crate::{Lab, columns};

/// Two groups of two trials that each run out after a second.
const BRIEF: &str = r#"format = "study/1"
title = "Brief"
task = "cooking"
scene = "kitchen"
settings = { menu = "steak", time_limit_s = 1 }
blocks = [{ name = "meal", within = { guidance = ["adaptive", "static"] } }]
"#;

/// The language and the text of each fenced block of a page of the manual.
pub fn fenced(page: &str) -> Vec<(String, String)> {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page)).unwrap();
    let page = page.replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, text)| (language.into(), text.into())).collect()
}

fn brief(participants: u32) -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("brief.toml"), BRIEF).unwrap();
    lab.run(&format!("pilot brief.toml --participants {participants}"), 0);
    lab
}

fn standing(lab: &Lab, field: &str) -> Value {
    let all: Value = serde_json::from_str(&lab.run("participants brief.toml --json", 0).0).unwrap();
    assert_eq!(all["real"]["participants"], json!([]));
    all["simulated"]["participants"].as_array().unwrap().iter().map(|person| person[field].clone()).collect()
}

#[test]
fn the_tutorial_leads_from_new_to_a_report() {
    let (lab, mut out) = (Lab::new(), String::new());
    for (language, text) in fenced("start/tutorial.md") {
        match language.as_str() {
            "sh" => {
                for line in text.lines().map(|line| line.strip_prefix("sightline ").unwrap()) {
                    let stand_in = if line.starts_with("run") { " --simulate --headless --speed 100000" } else { "" };
                    out = lab.run(&format!("{line}{stand_in}"), 0).0;
                }
            }
            "diff" => {
                let without = |mark| {
                    String::from_iter(text.split_inclusive('\n').filter(|it| !it.starts_with(mark)).map(|it| &it[1..]))
                };
                let study = String::from_utf8(lab.read("one-dish/one-dish.toml")).unwrap().replace("\r\n", "\n");
                assert_eq!(study.matches(&without('+')).count(), 1, "{text}");
                fs::write(lab.path("one-dish/one-dish.toml"), study.replace(&without('+'), &without('-'))).unwrap();
            }
            _ => assert!(out.contains(text.trim()), "{text}\n{out}"),
        }
    }
    let [pilot, report] = ["pilot.html", "report.html"].map(|name| String::from_utf8(lab.read(name)).unwrap());
    assert!(
        ["Usability", "<svg", "Primary result: Completion time", "(7) ="].iter().all(|words| pilot.contains(words))
    );
    assert!(pilot.to_lowercase().contains("simulated") && report.contains("P01") && !report.contains("sim-001"));
    let meals = &lab.table("tables/trials.csv")[2..];
    assert_eq!(
        columns(meals, "condition menu status"),
        ["adaptive fish-fillet completed", "static fried-chicken completed"]
    );
    assert!(meals.iter().all(|meal| meal["usability_score"].parse::<f64>().unwrap() % 2.5 == 0.0));
    assert_eq!(lab.table("tables/responses.csv").len(), 5 + 2 * (6 + 10));
}

#[test]
fn the_manual_s_examples_and_the_built_in_questionnaires_pass_the_check() {
    let (lab, study) = (Lab::new(), fenced("reference/studies.md"));
    let [(_, whole), (_, between), (_, list)] = &study[..] else { panic!("{study:?}") };
    let listed = whole.lines().filter(|line| !line.starts_with("between") && !line.starts_with("trials"));
    let listed = String::from_iter(listed.map(|line| format!("{line}\n")));
    let files = [
        ("a.toml", whole.clone()),
        ("b.toml", format!("{listed}trials = [{{ menu = 'steak' }}]\n{between}")),
        ("c.toml", format!("{listed}trials = 'dishes.csv'")),
        ("dishes.csv", list.clone()),
        ("q.toml", fenced("reference/questionnaires.md").remove(0).1),
    ];
    files.iter().for_each(|(name, text)| fs::write(lab.path(name), text).unwrap());
    let (out, _) = lab.run("check a.toml b.toml c.toml q.toml usability ssq nasa-tlx-weighted demographics", 0);
    assert_eq!(out.matches("no problems").count(), 8, "{out}");

    fs::write(lab.path("dishes.csv"), list.replace("tomato-salad", "tomato-salat")).unwrap();
    let (out, _) = lab.run("check c.toml", 1);
    assert!(out.starts_with("dishes.csv:3: ") && out.contains("Did you mean `tomato-salad`?"), "{out}");
}

#[test]
fn new_copies_what_the_study_uses_and_never_overwrites() {
    let lab = Lab::new();
    lab.run("new studies/mine --from cooking", 0);
    assert!(lab.read("studies/mine/mine.toml").starts_with(b"#:schema ./study.schema.json\n"));
    let schema: Value = serde_json::from_slice(&lab.read("studies/mine/study.schema.json")).unwrap();
    let block = &schema["properties"]["blocks"]["items"];
    assert_eq!(block["properties"]["order"]["enum"], json!(["latin-square", "permutation", "shuffle", "fixed"]));
    assert_eq!((&block["additionalProperties"], &block["required"]), (&json!(false), &json!(["name"])));

    fs::write(lab.path("studies/mine/nasa-tlx.toml"), "edited").unwrap();
    assert!(lab.run("check studies/mine", 1).0.contains("nasa-tlx.toml:1"), "the copy is what the study uses");
    assert!(lab.run("new studies/mine --from cooking", 1).1.contains("not an empty folder"));
    assert_eq!(lab.read("studies/mine/nasa-tlx.toml"), b"edited");
    assert!(lab.run("new other --from coking", 1).1.contains("Did you mean `cooking`?"));
    assert!(lab.run("new menu-fish", 1).1.contains("another name"));
    assert!(!lab.path("other").exists() && !lab.path("menu-fish").exists());
}

#[test]
fn a_scoring_key_is_refused_until_its_wording_is_pasted_into_a_copy() {
    let lab = Lab::new();
    fs::write(lab.path("brief.toml"), format!("after = ['sus']\n{BRIEF}")).unwrap();
    assert!(lab.run("check brief.toml", 1).0.contains("sightline new FOLDER --from sus"));
    assert!(lab.run("run brief.toml --participant P1 --desktop", 1).1.contains("lacks the wording"));
    assert!(lab.run("pilot brief.toml --participants 1 --data early", 0).1.contains("lacks the wording"));
    lab.run("new . --from sus", 0);
    assert!(lab.run("check brief.toml", 1).0.contains("Paste the published wording"));
    let pasted = String::from_utf8(lab.read("sus.toml")).unwrap().replace(r#"text = """#, "text = 'Words.'");
    fs::write(lab.path("sus.toml"), &pasted).unwrap();
    assert!(lab.run("new . --from sus", 1).1.contains("there already") && lab.read("sus.toml") == pasted.as_bytes());
    lab.run("pilot brief.toml --participants 1", 0);
    assert!(String::from_utf8(lab.read("data/brief/export/participants.csv")).unwrap().contains("after_sus_score"));
}

#[test]
fn a_recording_from_before_shuffled_rankings_and_scoring_keys_verifies_and_keeps_its_answers() {
    let lab = Lab::new();
    fs::write(lab.path("001.mcap"), include_bytes!("fixtures/ranking-1.mcap")).unwrap();
    assert!(lab.run("replay 001.mcap --verify", 0).0.contains("is verified"));
    lab.run("export 001.mcap --out tables", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "ease sus_score"), ["2 50"]);
    let answers = columns(&lab.table("tables/responses.csv"), "question value");
    assert_eq!(answers[1..5], ["best.Gaze 2", "best.Head 4", "best.Body 1", "best.Phone 3"]);
}

#[test]
fn a_score_and_a_question_of_the_same_name_each_have_a_column() {
    let lab = Lab::new();
    fs::write(lab.path("brief.toml"), format!("before = ['ssq']\n{BRIEF}")).unwrap();
    lab.run("pilot brief.toml --participants 1", 0);
    let row = &lab.table("data/brief/export/participants.csv")[0];
    let value = |name: &str| row[&format!("before_ssq_{name}")].parse::<f64>().unwrap();
    let symptoms = ["discomfort", "salivation", "sweating", "nausea_answer", "concentrating", "stomach", "burping"];
    assert!((value("nausea") - 9.54 * symptoms.map(value).iter().sum::<f64>()).abs() < 1e-3, "{row:?}");
}

#[test]
fn a_withdrawn_participant_s_order_goes_to_the_next_and_their_rows_are_left_out() {
    let lab = brief(4);
    lab.run("participants brief.toml --withdraw sim-002 --reason nausea", 0);
    assert!(lab.run("participants brief.toml", 0).0.contains("withdrawn; nausea"));
    assert!(lab.run("run brief.toml --participant sim-002 --simulate --headless", 1).1.contains("has withdrawn"));
    fs::write(lab.path("brief.toml"), BRIEF.replace("time_limit_s = 1", "time_limit_s = 2")).unwrap();
    let (_, told) = lab.run("run brief.toml --participant next --simulate --headless --speed 1000", 0);
    assert!(told.contains("changed since the last participant: brief.toml was edited"), "{told}");
    assert_eq!(standing(&lab, "group"), json!([1, 2, 1, 2, 2]));
    assert_eq!(standing(&lab, "study_changed_since"), json!([true, true, true, true, false]));
    lab.run("export data --out tables", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "participant").iter().filter(|id| *id == "sim-002").count(), 0);

    lab.run("participants brief.toml --reinstate sim-002", 0);
    assert_eq!(standing(&lab, "state"), json!(["finished"; 5].to_vec()));
    assert!(lab.run("participants brief.toml --withdraw SIM-002", 1).1.contains("no participant `SIM-002`"));
    assert!(
        lab.run("participants brief.toml --data elsewhere", 0).0.contains("No real participant yet")
            && !lab.path("elsewhere").exists()
    );
}

#[test]
fn erasing_needs_a_confirmation_and_leaves_no_trace() {
    let lab = brief(2);
    fs::write(lab.path("data/brief/export/analysis.R"), "# mine").unwrap();
    let erase = |typed: &str| {
        let mut command = lab.command("participants brief.toml --erase sim-001");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        (child.wait().unwrap().code().unwrap(), lab.path("data/brief/sim-001/001.mcap").exists())
    };
    assert_eq!(["", "no\n", "sim-002\n", "sim-001\r\n"].map(erase), [(1, true), (1, true), (1, true), (0, false)]);
    let mut paths = vec![lab.path("data")];
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("sim-001"), "{path:?}"),
        }
        assert!(!path.ends_with("sim-001"));
    }
    assert!(standing(&lab, "id") == json!(["sim-002"]) && lab.path("data/brief/export/analysis.R").exists());
    lab.run("participants brief.toml --erase sim-002 --yes", 0);
    assert_eq!(standing(&lab, "id"), json!([]));
}

#[test]
fn the_example_task_is_short_and_is_recorded_verified_and_reported() {
    assert!(include_str!("../../examples/search/main.rs").lines().count() < 100);
    let program = Path::new(env!("CARGO_BIN_EXE_sightline")).with_file_name(format!("examples/search{EXE_SUFFIX}"));
    assert!(program.exists(), "build the example first: cargo build --workspace --examples");
    let (lab, study) = (Lab::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/search"));
    for arguments in
        [&["pilot", study, "--participants", "6"][..], &["replay", "data/search/sim-001/001.mcap", "--verify"]]
    {
        let output = std::process::Command::new(&program).args(arguments).current_dir(lab.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    let rows = lab.table("data/search/export/trials.csv");
    assert_eq!(columns(&rows, "status"), ["completed"; 6 * 3 * 7]);
    assert!(rows.iter().any(|row| row["wrong_choices"] != "0") && rows.iter().any(|row| row["side"] == "7"));
    // The stock program needs no task for this.
    lab.run("report data --out search.html", 0);
    let report = String::from_utf8(lab.read("search.html")).unwrap();
    assert!(["Search time", "wrong_choices", "Friedman"].iter().all(|words| report.contains(words)));
}
