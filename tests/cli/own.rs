//! A researcher's own study: a task and a policy in Python, their own room, and the package that reads the tables.

use std::{fs, path::Path, process::Command};

use crate::{Lab, Row, columns, served::serve, studies::fenced};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs Python with pandas and the checkout's package in the lab, and gives what it prints.
fn python(lab: &Lab, code: &str) -> String {
    let mut command = Command::new(std::env::var_os("SIGHTLINE_PYTHON").unwrap_or("python3".into()));
    command
        .args(["-B", "-X", "utf8", "-c", code])
        .current_dir(lab.path(""))
        .env("PYTHONPATH", Path::new(ROOT).join("python"));
    let output = command.env("PROGRAM", env!("CARGO_BIN_EXE_sightline")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A command that must succeed where there is no Python.
fn without_python(lab: &Lab, arguments: &str) {
    let output = lab.command(arguments).env("SIGHTLINE_PYTHON", "/no/python").output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} of {row:?}"))
}

pub fn with_flat() -> Lab {
    let lab = Lab::new();
    fs::copy(Path::new(ROOT).join("crates/core/scene/tests/scene/blender/flat.glb"), lab.path("flat.glb")).unwrap();
    lab
}

pub fn write_study(lab: &Lab, task: &str, scene: &str, block: &str) {
    let study = format!(
        "format = 'study/1'\ntitle = 'Mine'\ntask = '{task}'\nscene = '{scene}'\n[[blocks]]\nname = 'main'\n{block}"
    );
    fs::write(lab.path("mine.toml"), study).unwrap();
}

#[test]
fn the_guide_leads_from_new_to_the_report_of_a_python_task() {
    let (lab, mut out) = (Lab::new(), String::new());
    for (language, text) in fenced("guides/python-task.md") {
        match (language.as_str(), text.strip_prefix("# ").and_then(|text| text.lines().next())) {
            ("sh", _) => {
                for line in text.lines().map(|line| line.strip_prefix("sightline ").unwrap()) {
                    let stand_in = if line.starts_with("run") { " --simulate --headless --speed 100000" } else { "" };
                    out = lab.run(&format!("{line}{stand_in}"), 0).0;
                }
            }
            (_, Some(file)) => fs::write(lab.path(file), &text).unwrap(),
            ("python", _) => out = python(&lab, &text),
            _ => assert!(out.contains(text.trim()), "{text}\n{out}"),
        }
    }
    assert!(["\n24 ", "\ncross ", "\ntarget "].iter().all(|row| out.contains(row)), "{out}");
    let report = String::from_utf8(lab.read("pilot.html")).unwrap();
    assert!(report.contains("Primary result: Search time") && report.contains("Where people looked"));
    let trials = lab.table("pilot/search/export/trials.csv");
    let right = Vec::from_iter(trials.iter().filter(|row| row["correct"] == "1"));
    assert!(trials.len() == 8 * 16 && (105..125).contains(&right.len()), "{} of {}", right.len(), trials.len());
    assert!(right.iter().all(|row| (0.35..3.0).contains(&number(row, "search_time_s"))));
}

#[test]
fn a_pilot_of_fitts_is_the_same_each_time_and_its_recordings_need_no_python() {
    let lab = Lab::new();
    lab.run("new pointing --from fitts", 0);
    assert!(lab.read("pointing/fitts.py").split(|byte| *byte == b'\n').count() < 100);
    for data in ["a", "b"] {
        lab.run(&format!("pilot pointing --participants 2 --data {data}"), 0);
    }
    assert!(lab.read("a/pointing/export/events.csv") == lab.read("b/pointing/export/events.csv"));
    fs::remove_dir_all(lab.path("pointing")).unwrap();
    for command in ["replay a/pointing/sim-001/001.mcap --verify", "export a --out tables", "report a --out a.html"] {
        without_python(&lab, command);
    }
    let trials = lab.table("tables/trials.csv");
    assert!(trials.len() == 30 && trials.iter().all(|row| (2.0..10.0).contains(&number(row, "throughput_bps"))));
    let check = lab.command("check fitts").env("SIGHTLINE_PYTHON", "/no/python").output().unwrap();
    assert!(String::from_utf8_lossy(&check.stdout).contains("is not Python 3.10 or later"));
}

#[test]
fn a_script_asks_speaks_plays_and_sorts_in_a_room_from_blender() {
    let lab = with_flat();
    let requests = serve(&lab, |_, _| Some("The mug.".into()));
    fs::write(
        lab.path("room.toml"),
        "format = 'scene/1'\ngraspable = ['Mug']\nroom.gltf = 'flat.glb'\nareas.sofa = ['Sofa']",
    )
    .unwrap();
    image::RgbImage::new(8, 8).save(lab.path("cue.png")).unwrap();
    python(
        &lab,
        "import wave\nw = wave.open('beep.wav', 'w'); w.setparams((2, 2, 8000, 0, 'NONE', '')); w.writeframes(bytes(800))",
    );
    let script = "from sightline import *\n@task(Measure('on_sofa'), Measure('rating'), Measure('off_m'))\ndef run(trial, cue):\n    \
        trial.show(cue); trial.play('beep.wav'); trial.say('Move ' + trial.ask('What is to be moved?')); trial.clear()\n    \
        trial.wait_for(Select('Painting', by='head')); trial.wait_for(Grab('Mug'))\n    \
        trial.measure(on_sofa=trial.wait_for(Release(), expect=Act('sofa')).onto == 'sofa')\n    \
        trial.measure(rating=int(trial.choose('How was it?', [1, 2, 3], expect=3).target))\n    \
        home = trial.area('Table').top + (-0.2, 0, 0.1); trial.wait_for(Grab('Mug')); trial.wait_for(Release(), expect=Act(home))\n    \
        trial.measure(off_m=round(trial.thing('Mug').position.distance(home + (0, 0.05, 0)), 2))\n\
        @participant\ndef mine(trial, wait):\n    return Act('2') if wait.expect == '3' else None";
    fs::write(lab.path("sort.py"), script).unwrap();
    write_study(&lab, "sort.py", "room", "settings = { cue = 'cue.png', time_limit_s = 60 }");
    lab.run("pilot mine.toml --participants 2", 0);
    assert_eq!(
        columns(&lab.table("data/mine/export/trials.csv"), "status on_sofa rating off_m"),
        ["completed 1 2 0"; 2]
    );
    let events = String::from_utf8(lab.read("data/mine/export/events.csv")).unwrap();
    assert!(events.contains("Move The mug.") && events.contains("beep.wav") && requests.lock().unwrap().len() == 2);
    ["flat.glb", "cue.png", "beep.wav", "sort.py"].iter().for_each(|file| fs::remove_file(lab.path(file)).unwrap());
    without_python(&lab, "replay data/mine/sim-001/001.mcap --verify");
}

#[test]
fn a_picture_that_replaces_a_cross_has_its_own_name_fixation_and_visit() {
    let lab = Lab::new();
    image::RgbImage::new(8, 8).save(lab.path("face.png")).unwrap();
    let script = "from sightline import *\n@task()\ndef run(trial):\n    trial.show('square', size_deg=9, name='cross'); trial.wait(2)\n    \
                  trial.clear(); trial.show('face.png', size_deg=9, name='happy'); trial.wait(1)\n    \
                  assert trial.looking_at in ('happy', None)\n    trial.wait_for(Select(trial.show('ball', (0, 1, -9))))";
    fs::write(lab.path("mine.py"), script).unwrap();
    write_study(&lab, "mine.py", "empty-room", "");
    let (_, told) = lab.run("pilot mine.toml --participants 1", 1);
    assert!(told.contains("mine.py:7: RuntimeError: the simulated participant could not end this wait"), "{told}");
    lab.run("export data --out tables", 0);
    let dwell = lab.table("tables/dwell.csv");
    let [cross, happy] = ["cross", "happy"].map(|name| dwell.iter().find(|row| row["object"] == name).unwrap());
    assert!((2.0..2.1).contains(&number(happy, "first_fixation_s")) && happy["visits"] != "0", "{happy:?}");
    assert!((2.0..2.1).contains(&number(cross, "fixation_s")), "{cross:?}");
    assert_eq!(columns(&lab.table("tables/fixations.csv")[..2], "object"), ["cross", "happy"]);
}

#[test]
fn an_exception_ends_a_pilot_with_its_line_and_the_mended_script_continues() {
    let lab = Lab::new();
    let script =
        "from sightline import *\n@task(Measure('a'))\ndef run(trial):\n    trial.measure(a=1 / (2 - trial.number))";
    fs::write(lab.path("mine.py"), script).unwrap();
    write_study(&lab, "mine.py", "empty-room", "repeats = 2");
    assert!(lab.run("pilot mine.toml --participants 1", 1).1.contains("mine.py:4: ZeroDivisionError"));
    fs::write(lab.path("mine.py"), script.replace("2 -", "3 -")).unwrap();
    assert!(lab.run("pilot mine.toml --participants 1", 0).1.contains("mine.py"), "the change is told");
    assert_eq!(
        columns(&lab.table("data/mine/export/trials.csv"), "trial a analysed"),
        ["1 1 true", "2  false", "2 1 true"]
    );
}

#[test]
fn the_example_policy_cooks_whole_meals_in_an_order_of_its_own() {
    let lab = Lab::new();
    let example = Path::new(ROOT).join("examples/policy");
    assert!(fs::read_to_string(example.join("policy.py")).unwrap().lines().count() < 40);
    ["policy.py", "policy.toml"].iter().for_each(|file| _ = fs::copy(example.join(file), lab.path(file)).unwrap());
    lab.run("pilot policy.toml --participants 1", 0);
    without_python(&lab, "replay data/policy/sim-001/001.mcap --verify");
    assert!(
        lab.table("data/policy/export/trials.csv")
            .iter()
            .all(|row| row["dishes_served"] != "0" && row["status"] == "completed")
    );
    let events = lab.table("data/policy/export/events.csv");
    let has = |condition: &str, kind: &str, words: &str| {
        events.iter().any(|row| row["condition"] == condition && row["kind"] == kind && row["data"].contains(words))
    };
    assert!(has("quickest", "decision", "it is the quickest") && !has("amma", "decision", "it is the quickest"));
    assert!(has("quickest", "said", "Quickly!") && has("quickest", "decision", "seems stuck"));
}

#[test]
fn a_policy_s_step_modalities_and_words_are_the_cue_and_following_amma_changes_little() {
    let lab = Lab::new();
    fs::write(lab.path("manual.py"), &fenced("reference/policies.md")[0].1).unwrap();
    fs::write(lab.path("same.py"), "from sightline import *\n@policy\ndef choose(state):\n    return state.amma")
        .unwrap();
    let last = "from sightline import *\n@policy\ndef choose(state):\n    \
                step = [it for it in state.possible if not it.is_wait or it is state.amma.step][-1]\n    \
                assert step.predictions[frozenset(['hud'])] > 0 and not step.done\n    \
                return Choice(state.cue.step if state.cue and not state.cue.step.is_wait else step, ['ghost', 'hud'], 'Do it.')";
    fs::write(lab.path("last.py"), last).unwrap();
    let block = "settings.piece = 'stool'\nwithin.guidance = ['adaptive', 'same.py', 'wizard', 'last.py', 'manual.py']";
    write_study(&lab, "assembly", "workshop", block);
    lab.run("pilot mine.toml --participants 1", 0);
    without_python(&lab, "replay data/mine/sim-001/001.mcap --verify");
    assert_eq!(columns(&lab.table("data/mine/export/trials.csv"), "status"), ["completed"; 5]);
    let steps = lab.table("data/mine/export/steps.csv");
    let of = |condition: &str, column| {
        columns(&Vec::from_iter(steps.iter().filter(|row| row["condition"] == condition).cloned()), column)
    };
    assert!(
        of("same.py", "step")[..3] == of("adaptive", "step")[..3]
            && of("wizard", "step")[..3] == of("adaptive", "step")[..3]
    );
    assert_ne!(of("last.py", "step")[..3], of("adaptive", "step")[..3]);
    let events = lab.table("data/mine/export/events.csv");
    let first = events.iter().find(|row| row["condition"] == "last.py" && row["kind"] == "decision").unwrap();
    assert!(
        first["data"].contains(r#""modalities":["hud","ghost"]"#) && first["data"].contains(r#""text":"Do it.""#),
        "{first:?}"
    );

    fs::write(
        lab.path("same.py"),
        "from sightline import *\n@policy\ndef choose(state):\n    return Choice(state.steps[-1])",
    )
    .unwrap();
    let (_, told) = lab.run("pilot mine.toml --participants 1 --data wrong", 1);
    assert!(told.contains("same.py:4: ValueError: there is no possible step"), "{told}");
}

#[test]
fn viewing_reports_each_area_of_a_room_a_picture_and_a_panorama_as_the_table_has_it() {
    let lab = with_flat();
    image::RgbImage::new(40, 20).save(lab.path("wide.png")).unwrap();
    let scene = "format = 'scene/1'\ninclude = ['desk-room']\nareas.sofa = ['Sofa']\n\
                 models.poster = { picture = 'wide.png', areas = { title = [0, 0, 1, 0.3], logo = [0.7, 0.6, 1, 1] } }";
    fs::write(lab.path("room.toml"), scene).unwrap();
    let trials =
        "trials = [{ room = 'flat.glb' }, { picture = 'poster' }, { panorama = 'wide.png' }, { duration_s = 12 }]";
    write_study(&lab, "viewing", "room", &format!("settings.duration_s = 6\nauto_start_s = 0.5\n{trials}"));
    for command in ["pilot mine.toml --participants 2", "export data --out tables", "report data --out report.html"] {
        lab.run(command, 0);
    }
    lab.run("replay data/mine/sim-001/001.mcap --verify", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "viewing_time_s")[..4], ["6", "6", "6", "12"]);
    let (dwell, report) = (lab.table("tables/dwell.csv"), String::from_utf8(lab.read("report.html")).unwrap());
    for (trial, area) in [("1", "sofa"), ("1", "Painting"), ("2", "logo"), ("3", "wide.png"), ("4", "laptop")] {
        let rows = Vec::from_iter(dwell.iter().filter(|row| row["trial"] == trial && row["object"] == area));
        let mean = |column| rows.iter().map(|row| number(row, column)).sum::<f64>() / 2.0;
        let row = report.split("<tr").find(|row| row.contains(&format!(">{area}<"))).unwrap();
        let cells = Vec::from_iter(row.split('>').filter_map(|cell| cell.split_once(" (")?.0.parse::<f64>().ok()));
        let expected = ["dwell_s", "visits", "first_fixation_s"].map(mean);
        assert!(
            rows.len() == 2 && cells.len() >= 3 && cells.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.006),
            "{row} {expected:?}"
        );
    }
    assert!(dwell.iter().all(|row| row["trial"] != "1" || row["object"] != "laptop"), "the scene is hidden");
    assert!(
        ["at flat.glb", "at poster", "at wide.png"]
            .iter()
            .all(|title| report.contains(&format!("Where people looked {title}")))
    );
    assert!(report.contains("The photo is unrolled"));
    let recorded = crate::recorded::Recorded::read(&lab);
    assert_eq!(Vec::from_iter(recorded.stage.things.iter().map(|it| &*it.model)), ["blank-surround"]);
}

#[test]
fn load_keeps_ids_and_text_as_they_are_in_every_format() {
    let lab = Lab::new();
    let script = "from sightline import *\n@task(Measure('a'))\ndef run(trial, word):\n    trial.event('word', trial=word, n=1.5); trial.measure(a=None)";
    fs::write(lab.path("mine.py"), script).unwrap();
    write_study(
        &lab,
        "mine.py",
        "empty-room",
        "trials = [{ word = 'NA' }, { word = '=1+1' }, { word = \"'tis\" }, { word = '-x' }]",
    );
    for id in ["001", "1"] {
        lab.run(&format!("run mine.toml --participant {id} --simulate --headless --speed 100000"), 0);
    }
    lab.run("export data --out csv", 0);
    lab.run("export data --out parquet --format parquet", 0);
    let code = "import os, sightline\nfor path in ['csv', 'parquet', 'data']:\n    \
        tables = sightline.load(path, program=os.environ['PROGRAM']); t = tables.trials\n    \
        print(sorted(set(t.participant)), list(t.word[:4]), t.trial.dtype, t.analysed.dtype, t.a.dtype, t.a.isna().all(),\n          \
        list(tables.events_of('word').data_trial[:2]), tables['gaze'].participant.dtype)";
    let line = "['001', '1'] ['NA', '=1+1', \"'tis\", '-x'] Int64 boolean float64 True ['NA', '=1+1'] string";
    assert_eq!(Vec::from_iter(python(&lab, code).lines()), [line; 3]);
}
