//! `ask` about a photo, the two studies from a pilot to a report, and `score`. The asking crate tries the real model.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::{Lab, columns, served::serve};

const COLOURS: [&str; 3] = ["red", "green", "blue"];

/// The requests to a vision model on loopback, which the lab's settings name. It tells the colour in the middle of
/// the last message's first picture. As the model `moody` it fails at every fourth request, and as `liar` says red.
pub fn colour_teller(lab: &Lab) -> Arc<Mutex<Vec<Value>>> {
    serve(lab, |request, before| {
        // The check before a run also asks for JSON, with no picture.
        if request["messages"].as_array()?.last()?["content"].is_string() {
            return Some(json!({ "colours": ["blue"] }).to_string());
        }
        let picture = &pictures(request)[0];
        let Rgb(middle) = picture[(picture.width() / 2, picture.height() / 2)];
        let colour =
            COLOURS[(0..3).rev().max_by_key(|&at| middle[at]).filter(|_| request["model"] != "liar").unwrap_or(0)];
        let text = if request["response_format"].is_null() {
            format!("It is {colour}.")
        } else {
            json!({ "label": colour }).to_string()
        };
        (request["model"] != "moody" || before % 4 != 3).then_some(text)
    })
}

/// Those of a request's last message.
pub fn pictures(request: &Value) -> Vec<RgbImage> {
    let parts = request["messages"].as_array().unwrap().last().unwrap()["content"].as_array().unwrap();
    let files =
        parts.iter().filter_map(|part| STANDARD.decode(part["image_url"]["url"].as_str()?.split_once(',')?.1).ok());
    files.map(|file| image::load_from_memory(&file).unwrap().into_rgb8()).collect()
}

/// Red, green and blue from left to right.
pub fn stripes(lab: &Lab) {
    let stripe = |x: u32, _| Rgb(std::array::from_fn(|part| if x as usize / 200 == part { 220 } else { 20 }));
    RgbImage::from_fn(600, 400, stripe).save(lab.path("stripes.png")).unwrap();
}

#[test]
fn a_question_about_a_photo_is_answered_from_three_crops_at_the_gaze() {
    let lab = Lab::new();
    stripes(&lab);
    let ask = |gaze: &str, status| {
        lab.run(&format!("ask --image stripes.png --gaze {gaze} --question Which? --save-crops crops"), status)
    };
    assert!(ask("10,10", 1).1.contains("OPENAI_BASE_URL") && lab.path("crops/2.png").exists());
    let requests = colour_teller(&lab);
    assert_eq!([ask("599,0", 0).0, ask("300,399", 0).0], ["It is blue.\n", "It is green.\n"]);
    assert_eq!(
        Vec::from_iter(pictures(&requests.lock().unwrap()[0]).iter().map(RgbImage::dimensions)),
        [(512, 512); 3]
    );
    let crop = image::open(lab.path("crops/0.png")).unwrap().into_rgb8();
    assert_eq!([crop[(256, 255)], crop[(256, 262)]], [Rgb([20, 220, 20]), Rgb([0; 3])]);
    for outside in ["600,10", "-1,10", "10,400"] {
        assert!(ask(outside, 1).1.contains("outside stripes.png, which is 600 by 400"));
    }
    ask("10", 2);
    lab.run("ask --question Which?", 2);
    assert!(lab.run("ask --video absent.mp4 --simulate --headless", 1).1.contains("absent.mp4 gives no picture"));
}

#[test]
fn both_studies_pilot_to_a_report_with_no_model() {
    let lab = Lab::new();
    let (_, told) = lab.run("pilot identification --participants 2", 0);
    assert!(told.contains("sim-001: 100 trials lack a model's score"), "{told}");
    let mut trials = lab.table("data/identification/export/trials.csv");
    trials.retain(|row| row["practice"] == "false");
    assert_eq!(columns(&trials, "status"), ["completed"; 200]);
    assert!(trials.iter().all(|row| row["correct"].is_empty() != (row["mode"] == "unaided")));

    lab.run("pilot preference --participants 3", 0);
    let trials = lab.table("data/preference/export/trials.csv");
    assert_eq!(columns(&trials, "status answers"), ["completed 0"; 12]);
    assert!(trials.iter().all(|row| row["block"] == "return" || row["questions"].parse::<u8>().unwrap() >= 3));
    lab.run("report data --out report.html", 0);
    let page = crate::report::built_in(&lab, "report.html");
    for words in
        ["SIMULATED DATA", "Share named rightly", "lack a model", "Rank for naturalness", "Friedman", "Wilcoxon"]
    {
        assert!(page.contains(words), "{words}");
    }
    for study in ["identification", "preference"] {
        lab.run(&format!("replay data/{study}/sim-001/001.mcap --verify"), 0);
    }
}

#[test]
fn a_recording_is_scored_later_and_again_and_a_failure_is_missing_data() {
    let lab = Lab::new();
    fs::create_dir(lab.path("set")).unwrap();
    for (at, colour) in COLOURS.into_iter().enumerate() {
        let pixel = Rgb(std::array::from_fn(|part| if part == at { 220 } else { 20 }));
        RgbImage::from_pixel(8, 8, pixel).save(lab.path(&format!("set/{colour}.png"))).unwrap();
    }
    fs::write(lab.path("set/labels.csv"), "file,label\nred.png,red\ngreen.png,green\nblue.png,blue").unwrap();
    let study = "format = 'study/1'\ntitle = 'Colours'\ntask = 'identification'\nscene = 'tv-room'
        settings = { stimuli = 'set', targets = 3, waits_s = 0, row = 1, column = 5, spacing_deg = 8 }
        [[blocks]]\nname = 'all'\nremember = true\nauto_start_s = 0\npractice_trials = 1
        within.mode = ['gaze', 'body', 'unaided']\ntrials = [{ target = 1 }, { target = 2 }, { target = 3 }]";
    fs::write(lab.path("colours.toml"), study).unwrap();
    lab.run("pilot colours.toml --participants 2", 0);
    fs::remove_dir_all(lab.path("set")).unwrap();
    assert!(lab.run("score data", 1).1.contains("OPENAI_BASE_URL"));
    let export = |status| {
        let (_, told) = lab.run("export data --out tables", status);
        let mut trials = lab.table("tables/trials.csv");
        trials.retain(|row| row["practice"] == "false");
        let scores =
            trials.iter().map(|row| row[if row["mode"] == "unaided" { "baseline_correct" } else { "correct" }].clone());
        (Vec::from_iter(scores), trials, told)
    };

    let requests = colour_teller(&lab);
    assert!(lab.run("score data --model moody", 1).1.contains("failed at 4 of 18 trials"));
    assert_eq!(export(0).0.iter().filter(|score| score.is_empty()).count(), 4);
    lab.run("score data --save-crops crops", 0);
    let (scores, trials, told) = export(0);
    assert!(told.contains("was scored by teller") && lab.path("crops").read_dir().unwrap().count() == 12 * 3 + 6);
    // Only where the body missed may a neighbour have been named.
    assert!(
        trials.iter().zip(&scores).all(|(row, score)| score == "1" || row["mode"] == "body" && row["on_target"] == "0")
    );
    assert!(scores.contains(&"0".into()));

    lab.run("score data/colours/sim-002 --model liar", 0);
    assert!(export(1).2.contains("mixes the scores of liar"));
    requests.lock().unwrap().clear();
    let sidecar = lab.path("data/colours/sim-002/001.scores.jsonl");
    fs::write(&sidecar, [&fs::read(&sidecar).unwrap()[..], b"{\"format\":\"sco"].concat()).unwrap();
    assert!(lab.run("score data", 0).0.contains("0 scored, 9 scored before"));
    assert!(export(0).0 == scores && requests.lock().unwrap().is_empty());

    lab.run("score data --aimed", 0);
    let (kept, trials, _) = export(0);
    assert!(kept == scores && requests.lock().unwrap().len() == 12);
    assert!(trials.iter().all(|row| row["aimed_correct"] == if row["mode"] == "unaided" { "" } else { "1" }));
    lab.run("replay data/colours/sim-001/001.mcap --verify", 0);
}

#[test]
fn stored_stimuli_pictures_and_scores_of_version_1_open_whole() {
    let (lab, fixtures) = (Lab::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/tasks/selection/tests/fixtures"));
    for ending in ["mcap", "scores.jsonl"] {
        fs::copy(format!("{fixtures}/identification-1.{ending}"), lab.path(&format!("001.{ending}"))).unwrap();
    }
    let scores = || {
        lab.run("export 001.mcap --out tables", 0);
        columns(&lab.table("tables/trials.csv"), "mode on_target correct")
    };
    assert_eq!(scores(), ["gaze 1 1", "gaze 1 0"]);
    colour_teller(&lab);
    lab.run("score 001.mcap", 0);
    assert_eq!(scores(), ["gaze 1 1"; 2]);
    let tasks = [Arc::new(sightline_selection::Identification) as _];
    // It runs again as recorded up to its first `to_score`, which has since gained the field `aimed`.
    let verified = sightline_session::verify(&lab.path("001.mcap"), &tasks).unwrap();
    assert_eq!(verified.difference, Some((200, vec!["signals".into()])));
}
