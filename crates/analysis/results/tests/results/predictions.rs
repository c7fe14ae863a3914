//! Prediction errors, and the other participants' times that they are set against.

use sightline_results::ReportOptions;

use super::{
    report::{report, says},
    *,
};

impl Recording {
    /// A step that the first model puts at 20 s, and the second at `after_s`.
    fn timed(&mut self, step: &str, seconds: f64, after_s: f64) -> &mut Self {
        let predicted = json!([["before", 20], ["after", after_s]]);
        self.wait(90).event("step_timed", json!({ "step": step, "duration_s": seconds }));
        self.event("prediction", json!({ "quantity": "time", "unit": "s", "actual": seconds, "predicted": predicted }))
    }

    fn meal(&mut self, start: TrialStart, seconds: f64, after_s: f64) -> &mut Self {
        self.begin(start).timed("cut", seconds, after_s).end(Status::Completed, 90, 0.0)
    }
}

/// People who each did one step once, with what it took and what the second model expected.
fn cooks(times: &[(f64, f64)]) -> Lab {
    let lab = Lab::new();
    for (person, &(seconds, after_s)) in times.iter().enumerate() {
        lab.sit(header(&format!("P{person}"), 1), |it| it.meal(start(1, 1, "a"), seconds, after_s).done());
    }
    lab
}

fn text(lab: &Lab) -> String {
    report(lab, &ReportOptions::default()).1
}

/// The others' medians are 6, 6, 4 and 4, which are off by 4, 2, 2 and 8. The second model is off by 1, 1, 1 and 3.
const FOUR: [(f64, f64); 4] = [(2.0, 3.0), (4.0, 5.0), (6.0, 5.0), (12.0, 9.0)];
/// The differences are −3, −1, −1 and −5, and t(3) is 3.182 at 97.5%.
const OF_FOUR: [&str; 5] = [
    "before 4 14.00 4.32",
    "after 4 1.50 1.00",
    "other participants 4 4.00 2.83",
    "after − other participants 4 −2.50 1.91 [−5.55, 0.55]",
    "after − before 4 −12.50 5.26 [−20.87, −4.13]",
];

#[test]
fn each_step_is_predicted_from_the_median_of_everyone_else() {
    let text = text(&cooks(&FOUR));
    says(&text, &OF_FOUR);
    says(&text, &["after − other participants = −2.50 [−5.55, 0.55]", "what 3 others took", "includes zero"]);
}

#[test]
fn what_does_not_count_and_simulated_participants_predict_nobody() {
    let lab = cooks(&FOUR);
    lab.sit(header("sim-001", 1), |it| it.meal(start(1, 1, "a"), 90.0, 1.0).done());
    lab.sit(header("gone", 1), |it| it.meal(start(1, 1, "a"), 90.0, 1.0).done());
    lab.withdraw("gone");
    lab.sit(header("P9", 1), |it| {
        it.meal(TrialStart { practice: true, ..start(1, 1, "a") }, 90.0, 1.0);
        it.begin(start(2, 1, "a")).timed("cut", 90.0, 1.0).end(Status::Skipped, 90, 0.0).done();
    });
    let text = text(&lab);
    let (people, simulated) = text.split_once("SIMULATED DATA.").unwrap();
    says(people, &OF_FOUR);
    assert!(simulated.contains("too few participants to predict") && !simulated.contains("other participants"));
}

#[test]
fn a_step_that_too_few_others_did_is_left_out_of_every_error() {
    let lab = cooks(&FOUR[..3]);
    let few = text(&lab);
    says(&few, &["too few participants to predict a step", "before 3 16.00 2.00"]);
    assert!(!few.contains("other participants"));

    lab.sit(header("P3", 1), |it| {
        it.begin(start(1, 1, "a")).timed("cut", 12.0, 9.0).timed("rare", 70.0, 1.0).end(Status::Completed, 180, 0.0);
    });
    let text = text(&lab);
    says(&text, &OF_FOUR);
    says(&text, &["of the same 4 steps", "has no prediction: 1 step."]);
}

#[test]
fn whoever_repeats_a_step_counts_once_and_never_predicts_themselves() {
    let lab = cooks(&FOUR[..3]);
    lab.sit(header("P3", 1), |it| (1..=5).for_each(|trial| _ = it.meal(start(trial, 1, "a"), 12.0, 9.0)));
    says(&text(&lab), &OF_FOUR);
}

#[test]
fn only_beating_the_others_is_called_learning() {
    let seconds = [2.0, 2.5, 3.0, 11.0, 11.5, 12.0];
    says(&text(&cooks(&seconds.map(|it| (it, it + 0.1)))), &["Here it is lower"]);
    // Far better than the first model's 20 s, and the same for everyone.
    let alike = [4.0, 4.1, 4.2, 4.3, 4.4, 4.5];
    says(&text(&cooks(&alike.map(|it| (it, 7.0)))), &["Here it is higher", "after − before 6 −13.0"]);
}

#[test]
fn a_note_stands_as_text_beside_its_result_and_is_no_change_of_plan() {
    let lab = Lab::new();
    let planned = |id: &str, note: &str| {
        let mut header = header(id, 1);
        let error = Analysis { name: "error".into(), primary: true, note: note.into(), ..Analysis::default() };
        header.design.analyses = vec![error, Analysis { name: "duration_s".into(), ..Analysis::default() }];
        header
    };
    for (id, errors) in [("P1", [1.0, 3.0]), ("P2", [2.0, 3.0]), ("P3", [3.0, 6.0])] {
        lab.both(planned(id, "Two <b>causes"), errors);
    }
    let html = report(&lab, &ReportOptions::default()).0;
    let (opening, rest) = html.split_once("</header>").unwrap();
    assert_eq!([opening, rest].map(|it| it.matches("<p>Two &lt;b&gt;causes</p>").count()), [1, 1]);

    let mut options = ReportOptions::default();
    options.study = Some(("study".into(), planned("P1", "Added later").design));
    let text = report(&lab, &options).1;
    assert!(text.contains("Added later") && !text.contains("as it is now"));
}
