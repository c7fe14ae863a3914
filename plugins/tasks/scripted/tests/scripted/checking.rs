//! What is found before any trial, and that a recording never runs its script.

use std::{fs, sync::Arc};

use serde_json::json;
use sightline_files::{Library, Link, Source};
use sightline_scripted::Scripted;
use sightline_session::Protocol;

use crate::{Bench, IMPORTS, folder, load};

#[test]
fn faults_are_found_beforehand_with_their_lines() {
    let in_task = |line: &str| format!("@task(Measure('a'))\ndef run(trial):\n    {line}");
    let cases = [
        (in_task("trial.wait(1"), "mine.py:4: SyntaxError"),
        (in_task("trial.shw('ball')"), "mine.py:4: a trial has no `shw`\n    Did you mean `show`?"),
        (in_task("trial.show('ball', color='red')"), "mine.py:4: show: got an unexpected keyword argument 'color'"),
        (in_task("trial.show('bal')"), "mine.py:4: the scene has no model `bal`\n    Did you mean `ball`?"),
        (in_task("trial.show('cat.png')"), "mine.py:4: there is no file `cat.png`"),
        (in_task("trial.measure(b=1)"), "mine.py:4: the measure `b` is not declared"),
        (in_task("trial.wait(math.pi)"), "mine.py:4: `math` is not defined"),
        (in_task("trial.wait_for(Dwell())"), "mine.py:4: Dwell: missing a required argument: 'targets'"),
        (in_task("trial.play('beep.mp3')"), "mine.py:4: `beep.mp3` cannot be played"),
        (in_task("trial.show('cat.bmp')"), "mine.py:4: the scene has no model `cat.bmp`"),
        (in_task("__import__('time').sleep(1)"), "mine.py:4: nothing is shown or timed while a script sleeps"),
        (in_task("trial.memory['n'] = 1"), "mine.py:4: `trial.memory` would be empty in every trial"),
        (in_task("yield"), "mine.py:2: this function cannot be called"),
        (format!("import no_such_package\n{}", in_task("pass")), "-m pip install no_such_package"),
        ("@task\ndef run(trial): pass".into(), "mine.py:2: TypeError: write @task() with brackets"),
        ("def run(trial): pass".into(), "it has 0 functions that are marked"),
        ("@policy\ndef choose(state): pass".into(), "study.toml:3: mine.py is a policy, and no task"),
        ("@task(files=['faces/*.jpg'])\ndef run(trial): pass".into(), "mine.py:2: `faces/*.jpg` matches 0 files"),
        ("@task(Measure('a'), Measure('a'))\ndef run(trial): pass".into(), "mine.py:2: there is a measure `a` already"),
        ("@task()\ndef run(trial, size): pass".into(), "`size` is not set"),
    ];
    for (script, told) in cases {
        let problems = load(&folder(&[IMPORTS, &script].concat(), "")).err().unwrap_or_else(|| panic!("{script}"));
        assert!(problems.to_string().contains(told), "{script}\n{problems}");
    }
}

const TYPED: &str = "from typing import Literal\n@task()\n\
    def run(trial, n: int, x: float, name: str, on: bool, side: Literal['left', 'right'], gap=1):\n    \
    trial.event('got', it=[repr(it) for it in (n, x, name, on, side, gap)])";

#[test]
fn settings_arrive_with_the_types_that_the_function_declares() {
    let block = "settings = { n = 3.0, x = 2, name = 7, on = 'TRUE', side = 'Left', gap = 0.5 }";
    let bench = Bench::of(folder(&[IMPORTS, TYPED].concat(), block));
    assert_eq!(bench.events("task_got")[0]["it"], json!(["3", "2.0", "'7'", "True", "'left'", "0.5"]));
    let block = "settings = { n = 3.5, x = 'far', name = 'a', on = 2, side = 'lft', gapp = 1 }";
    let problems = load(&folder(&[IMPORTS, TYPED].concat(), block)).err().unwrap().to_string();
    for told in ["a whole number", "`x` is \"far\"", "true or false", "Did you mean `left`?", "Did you mean `gap`?"] {
        assert!(problems.contains(told), "{told}\n{problems}");
    }
}

#[test]
fn a_trial_list_is_read_by_what_the_function_declares() {
    let rows = |parameters: &str, csv: &str| {
        let folder = folder(&format!("{IMPORTS}@task()\ndef run(trial, {parameters}): pass"), "trials = 'list.csv'");
        fs::write(folder.path().join("list.csv"), csv).unwrap();
        let protocol = load(&folder).unwrap_or_else(|problems| panic!("{problems}"));
        json!(Vec::from_iter(protocol.study().runs.iter().map(|run| &run.settings.values)))
    };
    for words in [["1.10", "NA"], ["TRUE", "cat"], ["1e3", "007"], ["[a]", "1,500"]] {
        let csv = format!("My stimuli\nWord\n{}", words.join("\n"));
        assert_eq!(rows("word: str", &csv), json!(words.map(|word| json!({ "word": word }))));
    }
    assert_eq!(rows("item", "item\n007\n12"), json!([{ "item": "007" }, { "item": "12" }]));
    let expected = json!([{ "SOA_ms": 50, "isTarget": "WAHR" }]);
    assert_eq!(rows("SOA_ms: int, isTarget: bool", "soa ms;isTarget\n050;WAHR"), expected);
}

#[test]
fn a_script_saved_on_windows_is_the_same_script() {
    let script =
        format!("\u{feff}{IMPORTS}@task()\ndef run(trial):\n    print('é'); trial.event('got', it='é 実験')\n");
    let bench = Bench::of(folder(&script.replace('\n', "\r\n"), ""));
    assert_eq!(bench.events("task_got")[0]["it"], "é 実験");
}

#[test]
fn a_recording_s_script_is_never_run_even_if_its_description_is_gone() {
    let folder = folder("", "");
    let (study, trace) = (Source::open(&folder.path().join("study.toml")).unwrap(), folder.path().join("ran"));
    let script = Source::new("mine.py", &format!("open({trace:?}, 'w')"));
    let scene = Source::new(
        "room",
        &fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../scenes/empty-room.toml")).unwrap(),
    );
    let link = |kind: &str, name: &str| Link { by: study.name().into(), kind: kind.into(), name: name.into() };
    let library = Library::recorded([(link("script", "mine.py"), script), (link("scene", "empty-room"), scene)]);
    let problems = Protocol::load(&study, library, &[Arc::new(Scripted)]).err().unwrap();
    assert!(problems.to_string().contains("its description is not in the recording") && !trace.exists(), "{problems}");
}

#[test]
fn a_change_to_data_that_it_reads_changes_the_study_and_one_to_its_own_log_does_not() {
    let script =
        "LOG = 'log.csv'\n@task()\ndef run(trial, words):\n    open('items.csv').read(); open(LOG, 'a').write('x')";
    let folder = folder(&[IMPORTS, script].concat(), "settings.words = 'words.txt'");
    let files = ["items.csv", "words.txt", "log.csv"];
    files.iter().for_each(|file| fs::write(folder.path().join(file), "a").unwrap());
    let changes = files.map(|file| {
        let before = load(&folder).unwrap().design().digest;
        fs::write(folder.path().join(file), "secret").unwrap();
        let after = load(&folder).unwrap();
        assert!(after.library().opened().iter().all(|it| !it.text().contains("secret")));
        after.design().digest != before
    });
    assert_eq!(changes, [true, true, false]);
}
