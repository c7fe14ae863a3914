//! The plan of analysis: its model, its contrasts, its rules, its history, and the R scripts that repeat it.

use sightline_results::ReportOptions;

use super::{
    report::{report, says},
    *,
};

/// The id, first condition, first dish, age and skill, and the values in the order done.
const CROSSOVER: [(&str, &str, &str, u32, &str, &[f64]); 9] = [
    ("001", "a", "fish", 21, "new", &[410.0, 392.0]),
    ("002", "b", "fish", 34, "old", &[505.0, 401.0]),
    ("003", "a", "hen", 27, "new", &[352.0, 335.0]),
    ("004", "b", "hen", 45, "old", &[470.0, 361.0]),
    ("005", "a", "fish", 30, "old", &[444.0, 419.0]),
    ("006", "b", "hen", 23, "new", &[431.0, 350.0]),
    ("007", "a", "hen", 52, "old", &[398.0, 401.0]),
    ("008", "a", "fish", 38, "new", &[380.0, 351.0]),
    ("009", "b", "fish", 29, "new", &[455.0]),
];
const DAY_MS: u64 = 86_400_000;

fn measure(name: &str) -> Analysis {
    Analysis { name: name.into(), test: "parametric".into(), ..Analysis::default() }
}

fn primary() -> Analysis {
    Analysis { title: "Time".into(), primary: true, contrasts: vec![["b".into(), "a".into()]], ..measure("error") }
}

fn crossover(analyses: &[Analysis]) -> Lab {
    let lab = Lab::new();
    for (id, condition, dish, age, skill, values) in CROSSOVER {
        let conditions = if condition == "a" { ["a", "b"] } else { ["b", "a"] };
        let dishes = if dish == "fish" { ["fish", "hen"] } else { ["hen", "fish"] };
        let mut header = header(id, 1);
        header.order = conditions.iter().zip(dishes).map(|(name, dish)| format!("meal/{name}/dish={dish}")).collect();
        (header.design.analyses, header.design.groups) = (analyses.into(), 2);
        header.group = if condition == "a" { 1 } else { 2 };
        lab.sit(header, |it| {
            it.answer(When::Before, &[("skill", json!(skill)), ("age", json!(age))]);
            for (at, &value) in values.iter().enumerate() {
                let settings = [("dish".into(), json!(dishes[at])), ("hints".into(), json!(true))].into();
                it.complete(TrialStart { settings, ..start(at as u32 + 1, 1, conditions[at]) }, value);
                it.answer(When::Condition, &[("effort", json!(value as u32 % 7))]);
            }
            let ranks = [age % 3, (age + 1) % 3, (age + 2) % 3].map(|rank| json!(rank + 1));
            it.answer(When::After, &Vec::from_iter(["rank.x", "rank.y", "rank.z"].into_iter().zip(ranks)));
        });
    }
    lab
}

fn text(lab: &Lab) -> String {
    report(lab, &ReportOptions::default()).1
}

// The figures of the crossover are those of lmerTest and emmeans.
#[test]
fn the_report_opens_with_the_primary_result_of_the_design_s_model() {
    let lab = crossover(&[measure("form/effort"), Analysis { equivalence: Some(50.0), ..primary() }]);
    let (html, text) = report(&lab, &ReportOptions::default());
    let (first_screen, rest) = text.split_once("All results").unwrap();
    says(
        first_screen,
        &[
            "Primary result: Time",
            "significantly higher values for b (adjusted M = 421.29 s) than for a (adjusted M = 378.99 s)",
            "difference = 42.30 s, 95% CI [31.16, 53.44], t(5.17) = 9.67, p &lt; .001",
            "did not show that “b − a” lies between −50.00 and 50.00 s",
            "p = .068",
            "fixed effects of condition, period and dish",
            "It keeps those who lack a condition: 009",
        ],
    );
    says(
        rest,
        &["a 378.99, b 421.29 b − a = 42.30 [31.16, 53.44], p &lt; .001", "form/effort exploratory", "A paired t test"],
    );
    says(rest, &["a 8 387.00", "b 9 417.67", "effect of period, F(1, 5.15) = 187.60"]);
    for link in html.split("href=\"#").skip(1).map(|rest| rest.split_once('"').unwrap().0) {
        assert_eq!(html.matches(&format!("id=\"{link}\"")).count(), 1, "{link}");
    }
    assert!(html.contains("'>002</text>"), "the slowest participant is named in the plot");
    says(
        rest,
        &[
            "We recorded 9 participants on 1970-01-01.",
            "Skill: new (5), old (4); age: mean 33.22",
            "was counterbalanced, with 2 orders and 3 to 5 participants in each",
            "The dish (fish, hen) was counterbalanced",
            "Of 17 trials outside practice, none was excluded. 1 participant did not finish",
        ],
    );
}

#[test]
fn answers_are_factors_and_covariates() {
    let adjusted = Analysis { covariates: vec!["form/age".into()], ..primary() };
    says(
        &text(&crossover(&[adjusted])),
        &["difference = 42.32 s, 95% CI [31.16, 53.48]", "form/age, F(1, 7.01) = 0.14"],
    );
    let split = Analysis { by: vec!["condition".into(), "form/skill".into()], ..primary() };
    says(
        &text(&crossover(&[split])),
        &["“b − a” was significant, estimate = 41.86 s", "form/skill × condition, F(1, 4.08) = 2.38", "old / a 4"],
    );
}

#[test]
fn the_first_plan_is_followed_and_later_ones_are_told_with_their_dates() {
    let lab = Lab::new();
    for (day, id) in [(2, "P1"), (0, "P2"), (1, "P3"), (3, "P4")] {
        let mut header = Header { started_unix_ms: day * DAY_MS, ..header(id, 1) };
        header.design.analyses = match day {
            0 => vec![primary()],
            1 => vec![Analysis { title: "Only the heading differs".into(), ..primary() }],
            _ => vec![Analysis { primary: true, ..measure("duration_s") }, measure("error")],
        };
        header.design.exclusions.extend((day > 1).then(|| rule(None, Some(5.0))));
        lab.both(header, [day as f64, 9.0]);
    }
    let text = text(&lab);
    says(
        &text,
        &["Primary result: Time", "changed during the study, on 1970-01-03.", "first plan, recorded on 1970-01-01"],
    );
    says(&text, &["1970-01-03 P1 duration_s was added (primary).", "`primary` of error was true, and is now false."]);
    says(&text, &["A rule was added that leaves out a trial whose error is above 5.", "8 trials analysed"]);
    assert!(!text.contains("1970-01-02") && !text.contains("1970-01-04 P4"));
}

fn rule(below: Option<f64>, above: Option<f64>) -> ExclusionRule {
    ExclusionRule { measure: "error".into(), below, above, ..ExclusionRule::default() }
}

#[test]
fn the_first_plan_s_rules_exclude_the_same_trials_in_the_tables_and_the_report() {
    let lab = Lab::new();
    let rules = [
        ExclusionRule { beyond_sd: Some(2.0), ..rule(Some(1.0), Some(100.0)) },
        ExclusionRule { of_participant: true, ..rule(None, Some(20.0)) },
        ExclusionRule { of_participant: true, measure: "form/attention".into(), ..rule(Some(3.0), None) },
    ];
    let usual = [5.0, 6.0, 5.0, 6.0, 5.0, 6.0, 5.0];
    // 12 is 2.4 SD from P2's mean, but only once the 900 is out of the way.
    let people = [
        ("P1", [5.5, 5.0], 1.0, 3),
        ("P2", [900.0, 12.0], 1.0, 3),
        ("P3", [5.0, 6.0], 9.0, 3),
        ("P4", [5.0, 6.0], 1.0, 2),
    ];
    for (at, (id, own, times, attention)) in people.into_iter().enumerate() {
        let mut header = Header { started_unix_ms: at as u64, order: vec!["meal/a".into(); 9], ..header(id, 1) };
        header.design.exclusions = if at == 0 { rules.to_vec() } else { Vec::new() };
        lab.sit(header, |it| {
            for (trial, value) in (1..).zip(own.iter().chain(&usual)) {
                it.complete(start(trial, 1, "a"), value * times);
            }
            it.answer(When::After, &[("attention", json!(attention))]).done();
        });
    }
    lab.export(Format::Csv);
    assert_eq!(
        lab.table("participants.csv", "participant trials_analysed complete"),
        ["P1|9|true", "P2|7|true", "P3|0|false", "P4|0|false"]
    );
    let reasons = lab.table("trials.csv", "participant trial excluded_because");
    assert!(
        reasons[9]
            .starts_with("P2|1|the plan leaves out a trial whose error is below 1 or above 100 or more than 2 SD")
    );
    assert_eq!(reasons[18], "P3|1|the plan leaves out a participant whose error is on average above 20");
    assert_eq!(lab.table("responses.csv", "analysed"), ["true", "true", "false", "false"]);
    says(
        &text(&lab),
        &["16 trials analysed", "P2 Trials 1, 2 (meal/a): the plan leaves out", "20 (55.6%) were excluded"],
    );
}

#[test]
fn scales_of_our_own_have_an_alpha() {
    let lab = Lab::new();
    for (at, answers) in [[1.0, 2.0, 2.0], [3.0, 3.0, 4.0], [5.0, 4.0, 5.0], [2.0, 3.0, 2.0]].into_iter().enumerate() {
        let items = BTreeMap::from_iter(["x", "y", "z"].map(String::from).into_iter().zip(answers));
        let score =
            |name: &str, published| Score { name: name.into(), items: items.clone(), published, ..Score::default() };
        lab.sit(header(&format!("P{at}"), 1), |it| {
            let answers = vec![Answer { question: "x".into(), meaning: String::new(), value: json!(1) }];
            let scores = vec![score("ours", false), score("theirs", true)];
            it.complete(start(1, 1, "a"), 1.0);
            it.record(Record::Responses(Responses { trial: 1, answers, scores, ..Responses::default() }));
        });
    }
    // The items' variances are 35/12, 8/12 and 27/12, and that of their sum is 184/12.
    let text = text(&lab);
    assert!(text.contains("ours meal/a 3 4 0.93") && !text.contains("theirs meal/a"), "{text}");
}

fn every_kind_of_model() -> Lab {
    let lab = crossover(&[
        Analysis { equivalence: Some(50.0), covariates: vec!["form/age".into()], ..primary() },
        Analysis { title: AWKWARD.into(), by: vec!["condition".into(), "form/skill".into()], ..measure("error") },
        Analysis { by: vec!["form/skill".into()], only: vec!["a".into()], ..measure("error") },
        Analysis { equivalence: Some(2.0), ..measure("form/effort") },
        Analysis { by: vec!["dish".into()], ..measure("score") },
        Analysis { contrasts: vec![["z".into(), "x".into()]], ..measure("form/rank") },
    ]);
    lab.export(Format::Csv);
    lab
}

#[test]
fn the_r_script_has_the_plan_and_the_report_s_p_values() {
    let script = fs::read_to_string(every_kind_of_model().path("out/analysis.R")).unwrap();
    let calls = Vec::from_iter(script.split("\nanalyse(").skip(1));
    assert!(calls.len() == 6 && script.is_ascii());
    says(
        calls[0],
        &[
            r#"rows = from_trials(part, "error", blocks = "meal")"#,
            r#"material = list("dish" = "dish")"#,
            r#"covariates = list("form/age" = "before_form_age")"#,
            r#"contrasts = list("b - a" = list(a = "b", b = "a"))"#,
            "reported = c(1.715",
        ],
    );
}

#[test]
#[ignore = "needs R with lmerTest, emmeans and clubSandwich"]
fn r_reads_the_tables_and_finds_the_report_s_results() {
    let lab = every_kind_of_model();
    let r = |arguments: &[&str]| {
        let output = Command::new("Rscript").args(arguments).current_dir(&lab.0).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let read =
        "source('out/tables.R'); t <- trials[trials$analysed == TRUE, ]; cat(nrow(t), t$participant[1], sum(t$error))";
    assert_eq!(r(&["-e", read]), "17 001 6855");
    says(&r(&["out/analysis.R"]), &["6 of 6 analyses agree"]);
}
