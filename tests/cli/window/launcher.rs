//! The launcher, driven by the mouse.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use super::{Process, display, in_window, until, xdotool};
use crate::{Lab, columns, home::STUDY, literature::reply_of, served::serve};

/// What it asks the desktop to open goes into the file `address`.
fn launch(lab: &Lab, display: &str) -> Process {
    fs::write(lab.path("xdg-open"), "#!/bin/sh\necho \"$1\" >address\n").unwrap();
    fs::set_permissions(lab.path("xdg-open"), Permissions::from_mode(0o755)).unwrap();
    Process(in_window(lab, display).env("PATH", lab.path("")).spawn().unwrap())
}

fn click(display: &str, [x, y]: [u32; 2]) {
    xdotool(display, &format!("mousemove {} {y} sleep 0.3 mousemove {x} {y} sleep 0.5 click 1 sleep 0.7", x - 1));
}

#[test]
fn the_home_screen_leads_through_two_runs_to_a_report() {
    let (lab, (_server, display)) = (Lab::new(), display());
    fs::write(lab.path("look.toml"), STUDY).unwrap();
    fs::create_dir_all(lab.path("config/sightline")).unwrap();
    fs::write(lab.path("config/sightline/recent.toml"), "format = 'recent/1'\nstudies = [{ study = 'look.toml' }]")
        .unwrap();
    let _window = launch(&lab, &display);
    let logged = |words: &str| String::from_utf8(lab.read("log")).unwrap().contains(words);
    let (start, begin_trial, back) = ([36, 265], [469, 281], [172, 335]);

    for id in ["P01", "P02"] {
        let press_start = || [back, start].into_iter().for_each(|button| click(&display, button));
        until(&lab, "a run start", press_start, || logged(&format!("Recording to data/look/{id}/")));
        until(&lab, "its end", || click(&display, begin_trial), || logged(&format!("{id} has finished")));
    }
    let ask_for_report = || [back, [566, 128]].into_iter().for_each(|button| click(&display, button));
    let opened = || fs::read_to_string(lab.path("address")).unwrap_or_default();
    until(&lab, "the report open", ask_for_report, || opened().ends_with("data/look/results/report.html\n"));
    assert!(String::from_utf8(lab.read("data/look/results/report.html")).unwrap().contains("2 participants"));
    lab.run("export data --out tables --no-samples", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "participant condition"), ["P01 a", "P01 b", "P02 b", "P02 a"]);
}

#[test]
fn a_model_is_tested_and_saved_and_its_key_stays_out_of_the_settings() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let requests = serve(&lab, |_, _| Some("Green".into()));
    let settings = || fs::read_to_string(lab.path("sightline.toml")).unwrap_or_default();
    let address = settings().split('\'').find(|part| part.starts_with("http")).unwrap().to_owned();
    fs::remove_file(lab.path("sightline.toml")).unwrap();
    let _window = launch(&lab, &display);
    xdotool(&display, "search --sync --onlyvisible --name ^Sightline$ windowfocus");

    let (open, test, save) = ([91, 246], [184, 194], [216, 194]);
    let fill_in = || {
        click(&display, open);
        for (field, text) in [([320, 81], &*address), ([320, 100], "sk-secret"), ([345, 154], "teller")] {
            click(&display, field);
            xdotool(&display, &format!("keydown ctrl sleep 0.7 key a sleep 0.7 keyup ctrl sleep 0.7 type {text}"));
        }
        click(&display, test);
    };
    until(&lab, "the test's request", fill_in, || !requests.lock().unwrap().is_empty());
    until(&lab, "the settings", || click(&display, save), || settings().contains("teller"));
    assert!(settings().contains(&address) && !settings().contains("sk-secret"), "{}", settings());
    assert!(String::from_utf8(lab.read("config/sightline/keys.toml")).unwrap().contains("sk-secret"));
}

#[test]
fn it_hands_a_browser_the_address_of_the_paper_reader_which_ends_with_it() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let window = launch(&lab, &display);

    // The tab, then its button.
    let click = || [[264, 47], [64, 176]].into_iter().for_each(|button| click(&display, button));
    let address = || fs::read_to_string(lab.path("address")).ok().filter(|line| line.ends_with("/\n"));
    until(&lab, "a browser start", click, || address().is_some());
    let address = address().unwrap();
    let page = reply_of(&address, "GET /", "").unwrap();
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<title>"), "{page}");
    assert!(lab.path("data/literature/desk.sqlite").exists());

    drop(window);
    until(&lab, "the server end", || {}, || reply_of(&address, "GET /", "").is_err());
}
