//! The classical tests against `reference.json`, which `reference.py` makes with pingouin, scipy and statsmodels,
//! and on data that has no answer.

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use sightline_stats::*;

use crate::factor;

/// A row for each participant, who met the conditions from left to right. NaN is a missing value.
fn within(rows: &[&[f64]]) -> Sample {
    let observations = rows.iter().enumerate().flat_map(|(person, row)| {
        row.iter().enumerate().map(move |(level, &value)| Observation {
            participant: format!("P{person}"),
            levels: vec![level],
            value: Some(value).filter(|value| !value.is_nan()),
            order: Some(level as f64),
        })
    });
    Sample::new(vec![factor("a", false, rows[0].len())], observations).unwrap()
}

fn text(sample: &Sample) -> String {
    let sentences = sample.analyse().sentences("s", Tests::Both, Correction::Holm);
    Vec::from_iter(sentences.iter().map(Sentence::to_string)).join("\n")
}

/// Answers how many numbers it compared.
fn agree(path: &str, expected: &Value, found: &Value) -> usize {
    match expected {
        Value::Object(fields) => fields.iter().map(|(key, it)| agree(&format!("{path}.{key}"), it, &found[key])).sum(),
        Value::Array(items) => {
            assert_eq!(Some(items.len()), found.as_array().map(Vec::len), "{path}");
            items.iter().enumerate().map(|(at, item)| agree(&format!("{path}[{at}]"), item, &found[at])).sum()
        }
        Value::Number(number) => {
            let (expected, found) = (number.as_f64().unwrap(), found.as_f64().unwrap_or(f64::NAN));
            let is_p = path.rsplit('.').next().is_some_and(|key| key == "p" || key.starts_with("p_"));
            let slack = if is_p { 0.0 } else { 1e-10 };
            assert!((expected - found).abs() <= 1e-7 * expected.abs() + slack, "{path}: {found}, not {expected}");
            1
        }
        other => {
            assert_eq!(other, found, "{path}");
            0
        }
    }
}

fn reference() -> Vec<(Value, Sample)> {
    let file: Value = serde_json::from_str(include_str!("../reference.json")).unwrap();
    let read = |case: &Value| {
        let factors = case["factors"].as_array().unwrap().iter().map(|it| {
            factor(it["name"].as_str().unwrap(), it["between"] == true, it["levels"].as_u64().unwrap() as usize)
        });
        let rows: Vec<(String, Vec<usize>, Option<f64>, Option<f64>)> =
            serde_json::from_value(case["rows"].clone()).unwrap();
        let rows = rows.into_iter().map(|(participant, levels, value, order)| Observation {
            participant,
            levels,
            value,
            order,
        });
        (case.clone(), Sample::new(factors.collect(), rows).unwrap())
    };
    file["cases"].as_array().unwrap().iter().map(read).collect()
}

#[test]
fn every_design_agrees_with_the_reference() {
    let compare = |(case, sample): &(Value, Sample)| {
        agree(case["name"].as_str().unwrap(), &case["expected"], &json!(sample.analyse()))
    };
    let compared: usize = reference().iter().map(compare).sum();
    println!("{compared} numbers agree");
    assert!(compared > 2000);
}

#[test]
fn results_are_worded_in_apa_style() {
    let sample = within(&[&[1.0, 3.0], &[2.0, 3.0], &[3.0, 6.0], &[4.0, 8.0], &[5.0, 5.0]]);
    assert_eq!(
        text(&sample),
        "A paired t test showed significantly lower values for L0 (M = 3.00 s, SD = 1.58) than for L1 (M = 5.00 s, \
         SD = 2.12), t(4) = −2.83, p = .047, difference = −2.00 s, 95% CI [−3.96, −0.04], dz = −1.26, 95% CI [−2.45, −0.01].\n\
         A Wilcoxon signed-rank test showed no significant difference between L0 (Mdn = 3.00 s) and L1 (Mdn = 5.00 s), \
         W = 0, exact p = .125, rrb = −.93 (one pair is equal, which the test drops and rrb counts).\n\
         Order effects were not checked: everyone met the conditions in the same order, so order and condition cannot \
         be told apart."
    );
}

#[test]
fn the_correction_is_worded_just_where_sphericity_fails() {
    let (mut corrected, mut plain) = (0, 0);
    for (case, sample) in reference().iter().filter(|(case, _)| case["expected"]["rm_anova"]["mauchly"].is_object()) {
        let (test, text) = (&case["expected"]["rm_anova"], text(sample));
        let fails = test["mauchly"]["p"].as_f64().unwrap() < 0.05;
        let df1 = test["df1"].as_f64().unwrap() * test["gg_epsilon"].as_f64().unwrap();
        assert_eq!(text.contains("Greenhouse–Geisser") && text.contains(&format!("F({df1:.2}, ")), fails, "{text}");
        *(if fails { &mut corrected } else { &mut plain }) += 1;
    }
    assert!(corrected > 0 && plain > 0);
}

#[test]
fn trials_are_averaged_and_the_incomplete_are_named() {
    let trial =
        |id: &str, level, value| Observation { participant: id.into(), levels: vec![level], value, order: None };
    let trials = [
        [trial("A", 0, Some(1.0)), trial("A", 0, Some(5.0)), trial("A", 1, Some(4.0))],
        [trial("B", 0, Some(7.0)), trial("B", 0, None), trial("B", 1, Some(9.0))],
        [trial("*C*", 0, Some(100.0)), trial("*C*", 0, Some(100.0)), trial("*C*", 1, None)],
    ];
    let sample = Sample::new(vec![factor("a", false, 2)], trials.concat()).unwrap();
    agree("", &json!({ "means": [5, 6.5], "incomplete": ["*C*"], "rm_anova": { "f": 9 } }), &json!(sample.analyse()));
    assert!(text(&sample).starts_with("One participant is left out for lack of a value: *C* (L1)."));
}

#[test]
fn what_has_no_answer_gets_a_sentence() {
    let cases: [(&[&[f64]], &str); 6] = [
        (&[&[1.0, 2.0]], "too few participants with complete data (N = 1)"),
        (&[&[1.0, f64::NAN], &[f64::NAN, 2.0]], "too few participants with complete data (N = 0)"),
        (&[&[1.0], &[2.0]], "only one condition"),
        (&[&[0.1, 0.1], &[0.1, 0.1], &[0.1, 0.1]], "all values are the same"),
        (&[&[0.1, 0.3], &[0.7, 0.9], &[1.1, 1.3]], "the same difference"),
        (&[&[0.1, 0.1, 0.1], &[0.7, 0.7, 0.7]], "no participant's values differ"),
    ];
    for (rows, cause) in cases {
        let sample = within(rows);
        assert!(text(&sample).contains(cause), "{}", text(&sample));
        assert_eq!(json!(sample.analyse())["rm_anova"], Value::Null);
    }
    assert!(
        text(&within(&[&[1.0, 2.0, 4.0, 3.0], &[2.0, 5.0, 4.0, 9.0]])).contains("Mauchly’s test cannot be computed")
    );
}

#[test]
fn the_unit_of_the_values_changes_no_p() {
    let rows = [[0.1, 0.3, 0.2], [0.7, 0.9, 0.7], [1.1, 0.9, 1.6], [0.4, 1.0, 0.9], [0.2, 0.5, 0.8]];
    let results = |scale: f64, offset: f64| {
        let rows = rows.map(|row| row.map(|value| value * scale + offset));
        let all = json!(within(&rows.each_ref().map(|row| &row[..])).analyse());
        json!([all["rm_anova"], all["friedman"], all["pairs"][0]["wilcoxon"], all["pairs"][0]["paired_t"]["p"]])
    };
    for (scale, offset) in [(1e-12, 0.0), (1e90, 0.0), (1.0, 1e7)] {
        agree(&format!("{scale}, {offset}"), &results(1.0, 0.0), &results(scale, offset));
    }
}

#[test]
fn an_effect_size_s_interval_holds_zero_just_where_the_test_is_not_significant() {
    let (mut significant, mut not) = (0, 0);
    for (_, sample) in reference() {
        let all = json!(sample.analyse());
        let comparisons = all["comparisons"].as_array().cloned().unwrap_or(vec![all]);
        for pair in comparisons.iter().flat_map(|it| it["pairs"].as_array().unwrap()) {
            let test = pair.get("paired_t").unwrap_or(&pair["welch_t"]);
            let [low, high, p] =
                [&test["cohen_ci"][0], &test["cohen_ci"][1], &test["p"]].map(|it| it.as_f64().unwrap());
            assert_eq!(low > 0.0 || high < 0.0, p < 0.05, "{test}");
            *(if p < 0.05 { &mut significant } else { &mut not }) += 1;
        }
    }
    assert!(significant > 5 && not > 5);
}

#[test]
fn a_huge_effect_has_an_interval_around_it() {
    // With t = 14,142 the interval is that of the deviation alone: dz times the root of χ²(4) / 4.
    let sample = within(&[&[1e4, 2.0], &[1e4, 1.0], &[1e4, 0.0], &[1e4, -1.0], &[1e4, -2.0]]);
    let test = &json!(sample.analyse())["pairs"][0]["paired_t"];
    let ratios = [0, 1].map(|end| test["cohen_ci"][end].as_f64().unwrap() / test["cohen_dz"].as_f64().unwrap());
    assert_eq!(ratios.map(|ratio| fixed(ratio, 3)), ["0.348", "1.669"]);
}

#[test]
fn one_differing_pair_is_a_small_rank_effect() {
    let mut rows: Vec<&[f64]> = vec![&[2.0, 2.0]; 9];
    rows.push(&[3.0, 2.0]);
    agree("", &json!(10.0 / 55.0), &json!(within(&rows).analyse())["pairs"][0]["wilcoxon"]["rank_biserial"]);
}

#[test]
fn cronbach_s_alpha_agrees_with_pingouin() {
    let rows =
        [[1.0, 2.0, 2.0], [3.0, 3.0, 4.0], [5.0, 4.0, 5.0], [2.0, 3.0, 2.0], [4.0, 2.0, 3.0], [1.0, f64::NAN, 5.0]];
    let found = Reliability::of(&rows.map(Vec::from)).unwrap();
    assert_eq!([found.alpha, found.ci[0], found.ci[1]].map(|it| fixed(it, 3)), ["0.861", "0.297", "0.985"]);
    assert_eq!((found.n, found.items), (5, 3));
    assert_eq!(Reliability::of(&vec![vec![1.0, 2.0]; 4]), Err(Untestable::Constant));
}

#[test]
fn halves_round_up_and_zero_has_no_sign() {
    assert_eq!([0.125, -0.125, -0.001].map(|value| fixed(value, 2)), ["0.13", "−0.13", "0.00"]);
}

#[test]
fn limits_are_refused() {
    assert_eq!(Sample::new(vec![factor("a", false, 65)], []), Err(DesignError::Cells(65)));
    assert_eq!(Sample::new(vec![factor("a", false, 2); 4], []), Err(DesignError::Factors(4)));
    let huge = Observation { participant: "A".into(), levels: vec![0], value: Some(1e200), order: None };
    assert!(matches!(Sample::new(vec![factor("a", false, 2)], [huge]), Err(DesignError::Value(..))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    /// Few values and few people, so that ties, gaps and empty groups are common.
    #[test]
    fn no_data_gives_a_nan(
        design in vec((any::<bool>(), 1..4_usize), 1..3),
        trials in vec((0..4_u8, 0..3_usize, 0..3_usize, option::weighted(0.9, 0..3_u8), 0..9_u8), 0..60),
    ) {
        let factors = Vec::from_iter(design.iter().map(|&(between, levels)| factor("a", between, levels)));
        let observations = trials.iter().map(|&(person, a, b, value, order)| Observation {
            participant: person.to_string(),
            levels: [a, b].iter().zip(&design).map(|(level, (_, count))| level % count).collect(),
            value: value.map(|value| f64::from(value) / 10.0),
            order: Some(order.into()),
        });
        let sample = Sample::new(factors, observations).unwrap();
        let all = format!("{:?} {}", sample.analyse(), text(&sample));
        prop_assert!(!all.contains("NaN") && !all.contains("inf"), "{}", all);
    }
}
