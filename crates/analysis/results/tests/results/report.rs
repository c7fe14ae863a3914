//! What the report says.

use sightline_results::ReportOptions;

use super::{tables::looking, *};

/// The page, and its text with a space between cells.
pub fn report(lab: &Lab, options: &ReportOptions) -> (String, String) {
    sightline_results::report(&lab.path("data"), &lab.path("report.html"), options, &mut |_, _| {}).unwrap();
    let html = fs::read_to_string(lab.path("report.html")).unwrap();
    let spaced = html.replace("</td>", " ");
    let text =
        String::from_iter(spaced.split('<').filter_map(|tag| Some(tag.split_once('>')?.1))).replace("&#x2f;", "/");
    (html, text)
}

#[track_caller]
pub fn says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "`{phrase}` is not in: {text}"));
}

fn planned(mut header: Header, analyses: &[(&str, &str)]) -> Header {
    let analysis =
        |&(name, test): &(&str, &str)| Analysis { name: name.into(), test: test.into(), ..Analysis::default() };
    (header.design.analyses, header.design.groups) = (analyses.iter().map(analysis).collect(), 2);
    header
}

#[test]
fn a_test_of_some_conditions_keeps_whoever_lacks_only_another() {
    let lab = Lab::new();
    for (id, errors) in [("P1", &[1.0, 3.0, 9.0][..]), ("P2", &[2.0, 3.0, 7.0]), ("P3", &[3.0, 6.0])] {
        let mut header = planned(header(id, 1), &[("error", "parametric")]);
        header.design.analyses[0].only = vec!["a".into(), "b".into()];
        lab.sit(header, |it| {
            for ((condition, trial), &error) in ["a", "b", "c"].into_iter().zip(1..).zip(errors) {
                it.complete(start(trial, 1, condition), error);
            }
        });
    }
    // The differences are 2, 1 and 3: their mean is 2 and its standard error 1/√3.
    says(&report(&lab, &ReportOptions::default()).1, &["a 3 2.00 1.00", "t(2) = −3.46"]);
}

#[test]
fn only_what_counts_is_tested_and_all_else_is_named() {
    let (lab, plan) = (Lab::new(), |id| planned(header(id, 1), &[("error", "parametric")]));
    for (id, errors) in
        [("P1", [1.0, 3.0]), ("P2", [2.0, 3.0]), ("P3", [3.0, 6.0]), ("P4", [4.0, 8.0]), ("gone", [70.0, 0.0])]
    {
        lab.both(plan(id), errors);
    }
    lab.withdraw("gone");
    lab.sit(plan("P5"), |it| {
        it.complete(TrialStart { practice: true, ..start(1, 1, "a") }, 90.0).complete(start(2, 1, "a"), 80.0);
        it.event("note", json!({ "text": "sneezed" })).complete(start(2, 2, "a"), 5.0).complete(start(3, 1, "b"), 5.0);
    });
    lab.sit(plan("P6"), |it| {
        it.complete(start(1, 1, "a"), 60.0).begin(start(2, 1, "b")).end(Status::Skipped, 0, 0.0).done()
    });
    lab.sit(plan("P7"), Recording::done);

    let (html, text) = report(&lab, &ReportOptions::default());
    // The figures are scipy's for these five pairs.
    says(
        &text,
        &["b 5 5.00 2.12 [2.37, 7.63] 5.00", "t(4) = −2.83, p = .047", "sneezed", "One practice trial is left out"],
    );
    says(&text, &["gone Withdrawn", "P5 Trial 2 (meal/a), attempt 1: attempt 2 counts", "skipped by the"]);
    says(&text, &["lack of a value: P6 (b)", "no value at all: P7", "P7 Unfinished: 2 of 2 trials not done"]);
    says(&text, &["Not balanced: it takes 5 more complete participants for each of the 2 groups to have 5"]);
    assert_eq!(html.matches("<circle").count(), 11);
    assert!(!text.contains("SIMULATED DATA.") && !text.contains("NaN"));
}

#[test]
fn people_simulations_and_devices_are_reported_apart() {
    let lab = Lab::new();
    for (id, device, error) in [("P1", "desktop", 1.0), ("P2", "headset", 11.0), ("sim1", "simulated", 101.0)] {
        lab.both(planned(Header { device: device.into(), ..header(id, 1) }, &[("error", "both")]), [error, 0.0]);
    }
    let mut options = ReportOptions::default();
    let (html, text) = report(&lab, &options);
    says(&text, &["a 1 1.00", "a 1 11.00", "a 1 101.00", "too few participants with complete data (N = 1)"]);
    let bannered = Vec::from_iter(html.split("<article").skip(1).map(|part| part.matches("SIMULATED DATA").count()));
    assert_eq!(bannered, [0, 0, 3], "on the page, in the figure, and in its file");

    options.pool_devices = true;
    says(&report(&lab, &options).1, &["a 2 6.00", "a 1 101.00", "different devices, and all are analysed together"]);
}

#[test]
fn the_design_decides_the_tests() {
    let lab = Lab::new();
    for person in 0..8_u32 {
        let analyses =
            [("error", "parametric"), ("form/effort", "ranks"), ("form/rank", "ranks"), ("form/best", "none")];
        let mut header = planned(header(&format!("P{person}"), 1), &analyses);
        let factor = |name: &str, between, levels: [&str; 2]| Factor {
            name: name.into(),
            between,
            levels: levels.map(Into::into).into(),
        };
        header.design.factors =
            vec![factor("skill", true, ["novice", "expert"]), factor("cue", false, ["voice", "arrow"])];
        (header.design.digest, header.group) = (format!("r{}", person / 7), 1 + person / 4);
        let skill = ["novice", "expert"][person as usize % 2];
        lab.sit(header, |it| {
            for trial in 0..2 {
                let cue = ["voice", "arrow"][((trial + person / 4) % 2) as usize];
                let levels = [("skill".into(), skill.into()), ("cue".into(), cue.into())].into();
                let error = f64::from((person * 7 + trial * 3) % 5 + if cue == "voice" { 10 } else { 0 });
                it.complete(TrialStart { levels, ..start(trial + 1, 1, &format!("{skill}+{cue}")) }, error);
                it.answer(When::Condition, &[("effort", json!(error))]);
            }
            let ranks = [("rank.x", json!(1)), ("rank.y", json!(2 + person % 2)), ("rank.z", json!(3 - person % 2))];
            it.answer(When::After, &[&ranks[..], &[("best", json!("voice"))]].concat());
        });
    }
    let text = report(&lab, &ReportOptions::default()).1;
    says(&text, &["A two-way mixed ANOVA", "a significant main effect of cue, F(1, 6)", "interaction of skill × cue"]);
    says(
        &text,
        &["novice / voice 4", "place in the order, F(1, 5)", "Mann–Whitney test of skill", "Friedman test", "voice 8"],
    );
    says(&text, &["Balanced: each of the 2 groups has 4", "The study was changed", "revision r1 (P7)"]);

    let mut options = ReportOptions::default();
    options.study = Some(("study".into(), planned(Header::default(), &[("duration_s", "both")]).design));
    says(&report(&lab, &options).1, &["as it is now", "all values are the same"]);
}

#[test]
fn a_task_adds_figures_and_text_from_the_data_stays_text() {
    let lab = Lab::new();
    let text = "</svg><script>&'\"#%\u{1}語";
    for (id, actual) in [("P1", 4.0), ("P2", 6.0)] {
        lab.sit(planned(Header { title: text.into(), ..header(id, 1) }, &[("error", "both")]), |it| {
            it.begin(start(1, 1, text)).event("timeline_span", json!({ "label": text }));
            it.stand(45, looking(sightline_tick::GazeSource::Eye)).event("timeline_mark", json!({ "label": "slip" }));
            it.stand(15, Body::default()).event("note", json!({ "text": text }));
            it.event(
                "prediction",
                json!({ "quantity": "time", "unit": text, "actual": actual, "predicted": [["old", 1], ["new", 5]] }),
            );
            it.end(Status::Completed, 60, 1.0).done();
        });
    }
    let (html, words) = report(&lab, &ReportOptions::default());
    says(&words, &["Prediction error: time", "old 2 4.00", "new 2 1.00", "Timelines", "slip", "90.0 75.0% 75.0% 3"]);
    assert!(!html.contains("<script") && !html.replace("http://www.w3.org/2000/svg", "").contains("://"));
    let script = r#"
import html.parser, urllib.parse, xml.etree.ElementTree as xml
class Page(html.parser.HTMLParser):
    def handle_starttag(self, tag, pairs):
        link = dict(pairs)
        if "download" in link:
            figure = xml.fromstring(urllib.parse.unquote(link["href"].split(",", 1)[1]))
            print(link["download"], "<script>&'" in "".join(figure.itertext()))
Page().feed(open("report.html").read())
"#;
    let files = lab.python(script);
    assert_eq!(
        Vec::from_iter(files.lines()),
        ["study-error.svg True", "study-prediction-error-time.svg True", "study-timeline-1.svg True"]
    );
}

#[test]
fn listed_conditions_are_a_factor_beside_one_between_participants() {
    let lab = Lab::new();
    for (person, pace) in ["a+", "b", "a+", "b"].into_iter().enumerate() {
        let mut header = planned(header(&format!("P{person}"), 1), &[("error", "parametric")]);
        header.design.factors =
            vec![Factor { name: "pace".into(), between: true, levels: vec!["a+".into(), "b".into()] }];
        let trial = |trial, name| TrialStart {
            levels: [("pace".into(), pace.into())].into(),
            ..start(trial, 1, &format!("{pace}+{name}"))
        };
        lab.sit(header, |it| {
            it.complete(trial(1, "x"), 1.0 + person as f64).complete(trial(2, "y"), (person * person) as f64).done()
        });
    }
    says(
        &report(&lab, &ReportOptions::default()).1,
        &["two-way mixed ANOVA", "a+ / x 2 2.00", "b / y 2 5.00", "within participants x, y"],
    );
    lab.export(Format::Csv);
    assert_eq!(lab.table("trials.csv", "condition pace factor_condition")[0], "a++x|a+|x");
}

#[test]
fn first_trials_alone_are_not_taken_for_groups() {
    let lab = Lab::new();
    for (person, condition) in ["a", "b", "a", "b"].into_iter().enumerate() {
        lab.sit(header(&format!("P{person}"), 1), |it| it.complete(start(1, 1, condition), person as f64).done());
    }
    let text = report(&lab, &ReportOptions::default()).1;
    assert!(text.contains("4 participants are left out") && !text.contains("Welch"));
}

/// Four people, each with a trial in conditions a, b and c that `play` brings to its end.
fn three_conditions(analysis: Analysis, play: impl Fn(&mut Recording, &str, f64)) -> String {
    let lab = Lab::new();
    for (person, order) in [["a", "b", "c"], ["b", "c", "a"], ["c", "a", "b"], ["b", "a", "c"]].into_iter().enumerate()
    {
        let mut header = header(&format!("P{person}"), 1);
        header.design.analyses = vec![analysis.clone(), Analysis { name: "form/effort".into(), ..Analysis::default() }];
        lab.sit(header, |it| {
            for (trial, condition) in (1..).zip(order) {
                let value = f64::from(trial * trial + person as u32 * 5 % 3) + f64::from(condition == "b");
                play(it.begin(start(trial, 1, condition)).wait(90), condition, value);
                it.answer(When::Condition, &[("effort", json!(value))]);
            }
        });
    }
    report(&lab, &ReportOptions::default()).1
}

fn end_without_a_value(sitting: &mut Recording, status: Status) {
    let end = json!({
        "trial": sitting.trial, "status": status, "interrupted": false, "ticks": 90, "paused_ticks": 0,
        "gaze_source": "eye", "measures": {}, "memory": null,
    });
    sitting.record(Record::TrialEnd(serde_json::from_value(end).unwrap()));
}

#[test]
fn a_condition_that_cannot_have_a_measure_drops_out_and_its_participants_stay() {
    let text = three_conditions(Analysis { name: "error".into(), ..Analysis::default() }, |it, condition, value| {
        match condition {
            "c" => end_without_a_value(it, Status::Completed),
            _ => _ = it.end(Status::Completed, 90, value),
        }
    });
    says(&text, &["a 4 5.25", "b 4 5.50", "no trial of theirs has this measure: c.", "A paired t test"]);
    assert!(!text.contains("left out for lack of a value"));
}

#[test]
fn nothing_is_said_of_a_condition_whose_trials_are_all_excluded() {
    let contrasts = vec![["a".into(), "c".into()]];
    let analysis = Analysis { name: "error".into(), primary: true, contrasts, ..Analysis::default() };
    let text = three_conditions(analysis, |it, condition, value| {
        it.end(if condition == "c" { Status::Skipped } else { Status::Completed }, 90, value * value);
    });
    says(&text, &["Every trial of meal/c is excluded", "“a − c” has no test", "all of their trials are excluded: c."]);
    assert!(!text.contains(" c (") && !text.contains("− c ="), "{text}");
}

#[test]
fn time_outs_give_completion_rates_and_keep_the_other_measures() {
    let text = three_conditions(Analysis { name: "error".into(), ..Analysis::default() }, |it, condition, value| {
        match condition == "c" && value > 5.0 {
            true => end_without_a_value(it, Status::Aborted),
            false => _ = it.end(Status::Completed, 90, value),
        }
    });
    says(&text, &["meal/a 4 4 0 100.0%", "meal/c 4 1 3 25.0%", "3 of 12 analysed trials ran out of time"]);
    says(&text, &["so the slowest are missing: P0 (meal/c), P1 (meal/c), P3 (meal/c).", "c 1 2.00", "c 4 6.50"]);
}

#[test]
fn a_condition_that_has_lost_every_trial_is_named_beside_the_result() {
    let lab = Lab::new();
    for (id, value) in [("P1", 1.0), ("P2", 2.5), ("P3", 2.0)] {
        lab.sit(header(id, 1), |it| {
            it.complete(start(1, 1, "a"), value).complete(start(2, 1, "b"), 2.0 * value);
            it.begin(start(3, 1, "c")).end(Status::Skipped, 0, 0.0).done();
        });
    }
    says(
        &report(&lab, &ReportOptions::default()).1,
        &["Missing from the comparison, since every trial is excluded: meal/c."],
    );
}

#[test]
fn people_who_saw_the_scene_at_different_qualities_are_named() {
    let lab = Lab::new();
    for (id, part, name) in [("P1", "gpu", "Radeon"), ("P2", "quality", "full"), ("P3", "quality", "reduced")] {
        lab.both(Header { devices: [(part.into(), name.into())].into(), ..header(id, 1) }, [1.0, 2.0]);
    }
    let text = report(&lab, &ReportOptions::default()).1;
    says(&text, &["drawn at different qualities, and all are analysed together: full (P1, P2); reduced (P3)"]);
}

#[test]
fn models_are_named_and_a_pilot_without_one_says_so_first() {
    let lab = Lab::new();
    for (id, model) in [("P1", "small"), ("P2", "large"), ("P3", "large")] {
        lab.both(Header { models: [("chat".into(), model.into())].into(), ..header(id, 1) }, [1.0, 2.0]);
    }
    let text = report(&lab, &ReportOptions::default()).1;
    says(&text, &["chat model was not the same throughout, and all are analysed together: large (P2, P3); small (P1)"]);
    says(&text, &["The chat model was small for 1 participant and large for 2 participants."]);
    assert!(!text.contains("ran without"));

    lab.both(Header { lacks: vec!["chat".into()], ..header("sim1", 1) }, [1.0, 2.0]);
    let html = report(&lab, &ReportOptions::default()).0;
    let top = html.split_once("<body").unwrap().1.split_once("</p>").unwrap().0;
    says(top, &["This pilot ran without the chat model"]);
}

#[test]
fn published_figures_for_eyes_stand_only_beside_tracked_eyes() {
    let is_shown = |device: &str, task: &str, setting: (&str, &str), published_anyway| {
        let (lab, mut header) = (Lab::new(), Header { device: device.into(), task: task.into(), ..header("P1", 1) });
        let published = [("a".into(), "about 0.8".into())].into();
        header.design.analyses =
            vec![Analysis { name: "error".into(), published, published_anyway, ..Analysis::default() }];
        let settings = [(setting.0.into(), json!(setting.1))].into();
        lab.sit(header, |it| it.complete(TrialStart { settings, ..start(1, 1, "a") }, 1.0).done());
        let text = report(&lab, &ReportOptions::default()).1;
        assert_ne!(text.contains("about 0.8"), text.contains("The published figures are not shown"));
        text.contains("about 0.8")
    };
    assert!(is_shown("headset", "selection", ("mode", "gaze"), false));
    assert!(!is_shown("desktop", "selection", ("mode", "gaze"), false));
    assert!(is_shown("desktop", "selection", ("mode", "gaze"), true));
    assert!(is_shown("desktop", "cooking", ("menu", "fish"), false));
    assert!(!is_shown("headset", "identification", ("mode", "gaze"), false));
    assert!(is_shown("headset", "identification", ("stimuli", "dogs"), false));
}

#[test]
fn a_gap_is_named_and_the_order_is_the_real_one() {
    let lab = Lab::new();
    lab.sit(header("P1", 2), |it| it.complete(start(2, 1, "b"), 1.0).done());
    lab.sit(header("P1", 3), |it| it.complete(start(1, 1, "a"), 2.0).done());
    let text = report(&lab, &ReportOptions::default()).1;
    says(&text, &["P1: Recording 1 is missing.", "b → a P1", "Repeated trials", "P1 meal/a 1 1"]);
}
