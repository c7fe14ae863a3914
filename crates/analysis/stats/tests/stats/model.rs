//! The model against `model_reference.json`, which `model_reference.R` makes, and on awkward designs.

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use sightline_stats::*;

use crate::factor;

fn reference() -> Value {
    serde_json::from_str(include_str!("../model_reference.json")).unwrap()
}

fn sample_of(case: &Value) -> Sample {
    let factors =
        case["factors"].as_array().unwrap().iter().map(|it| {
            factor(it["name"].as_str().unwrap(), it["between"] == true, it["levels"].as_u64().unwrap() as usize)
        });
    let rows: Vec<(String, Vec<usize>, f64, Option<f64>, String, f64)> =
        serde_json::from_value(case["rows"].clone()).unwrap();
    let observations = rows.iter().cloned().map(|(participant, levels, value, order, ..)| Observation {
        participant,
        levels,
        value: Some(value),
        order,
    });
    let mut sample = Sample::new(factors.collect(), observations).unwrap();
    let adjusts = |name: &str| case["adjust"].as_array().unwrap().contains(&name.into());
    if adjusts("dish") {
        sample = sample.with_material("dish", rows.iter().map(|row| &row.4)).unwrap();
    }
    if adjusts("age") {
        sample = sample.with_covariate("age", rows.iter().map(|row| Some(row.5))).unwrap();
    }
    sample
}

/// The relative difference of each number, with its place.
fn differences(path: String, expected: &Value, found: &Value) -> Vec<(f64, String)> {
    let own = |key: &str| match key {
        "low" => &found["ci"][0],
        "high" => &found["ci"][1],
        _ => &found[key],
    };
    match expected {
        Value::Object(all) => {
            all.iter().flat_map(|(key, it)| differences(format!("{path}.{key}"), it, own(key))).collect()
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), found.as_array().map(Vec::len), "{path}");
            // R has the terms in another order.
            let like = |at: usize| found.as_array().unwrap().iter().find(|it| it["term"] == items[at]["term"]);
            let own = |at: usize| if items[at]["term"].is_string() { like(at).unwrap() } else { &found[at] };
            (0..items.len()).flat_map(|at| differences(format!("{path}[{at}]"), &items[at], own(at))).collect()
        }
        Value::Number(number) => {
            let ratio = found.as_f64().unwrap_or(f64::INFINITY) / number.as_f64().unwrap();
            vec![((ratio - 1.0).abs(), format!("{path}: {found}, not {expected}"))]
        }
        other => {
            assert_eq!(other, found, "{path}");
            Vec::new()
        }
    }
}

#[test]
fn every_design_agrees_with_r() {
    let mut compared = 0;
    for case in reference()["cases"].as_array().unwrap() {
        let variances = if case["variances"] == "equal" { Variances::Equal } else { Variances::Unequal };
        let sample = sample_of(case);
        let model = sample.model_with(Some(variances)).unwrap();
        let Factor { name, levels, .. } = &sample.factors[0];
        let weight = |at: usize| if at == 0 { 1.0 } else { -1.0 / (levels.len() - 1) as f64 };
        let weights = levels.iter().enumerate().map(|(at, level)| (format!("{name}:{level}"), weight(at))).collect();
        let plan = Planned { name: String::new(), weights, bounds: Bounds::within(25.0).ok() };
        let mut found = json!(model);
        found["means"] = json!(Vec::from_iter(model.means.iter().flatten()));
        found["planned"] = json!(model.planned(&[plan]).unwrap()[0]);
        let all = differences(case["name"].to_string(), &case["expected"], &found);
        let (worst, place) = all.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("{worst:.1e} at worst, of {} numbers, in {place}", all.len());
        assert!(*worst < 1e-3, "{place}");
        compared += all.len();
    }
    println!("{compared} numbers agree");
    assert!(compared > 1000);
}

#[test]
fn power_agrees_with_r() {
    let plans = reference()["power"].as_array().unwrap().clone();
    for plan in &plans {
        let number = |key: &str| plan[key].as_f64().unwrap();
        let test = PlannedT {
            effect: number("effect"),
            between: plan["between"] == true,
            alpha: number("alpha"),
            spent_df: 0,
        };
        let needed = test.needed(number("wanted")).unwrap();
        assert!(needed as f64 == number("needed") && (test.power(needed) - number("power")).abs() < 1e-6, "{plan}");
    }
    assert_eq!(plans.len(), 48);
    assert_eq!(PlannedT { effect: 1e-4, between: false, alpha: 0.05, spent_df: 0 }.needed(0.8), None);
}

#[test]
fn planned_power_is_what_the_model_reaches_in_a_crossover_with_counterbalanced_material() {
    use rand::SeedableRng;
    let (mut luck, studies, effect) = (rand_chacha::ChaCha8Rng::seed_from_u64(3), 3000, 1.2);
    let mut normal = || luck.sample::<f64, _>(rand_distr::StandardNormal);
    let mut is_significant = || {
        let (mut rows, mut dishes) = (Vec::new(), Vec::new());
        for person in 0..8 {
            let own = 5.0 * normal();
            for condition in 0..2 {
                let value = Some(own + effect * condition as f64 + normal() / 2_f64.sqrt());
                let order = Some(((person + condition) % 2) as f64);
                rows.push(Observation { participant: format!("P{person}"), levels: vec![condition], value, order });
                dishes.push(["fish", "hen"][(person / 2 + condition) % 2]);
            }
        }
        let sample = Sample::new(vec![factor("guidance", false, 2)], rows).unwrap();
        sample.with_material("dish", dishes).unwrap().model().unwrap().contrasts[0].test.unwrap().p < 0.05
    };
    let reached = (0..studies).filter(|_| is_significant()).count() as f64 / f64::from(studies);
    let planned = |spent_df| PlannedT { effect, between: false, alpha: 0.05, spent_df }.power(8);
    assert!((reached - planned(2)).abs() < 0.02 && planned(0) - reached > 0.03, "{reached}");
}

/// Participant, condition, order and value.
type Row = (usize, usize, f64, Option<f64>);

fn within(rows: &[Row]) -> Sample {
    let observations = rows.iter().map(|&(person, level, order, value)| Observation {
        participant: format!("P{person}"),
        levels: vec![level],
        value,
        order: Some(order),
    });
    Sample::new(vec![factor("a", false, rows.iter().map(|row| row.1 + 1).max().unwrap())], observations).unwrap()
}

/// Each participant's trials in their order of conditions, with 10 for each level, -7 for each period, and noise.
fn study(orders: &[&[usize]], people: usize) -> Vec<Row> {
    let trials = (0..people).flat_map(|it| orders[it % orders.len()].iter().enumerate().map(move |own| (it, own)));
    let value = |person: usize, at: usize, level: usize| {
        100.0 + 10.0 * level as f64 - 7.0 * at as f64
            + (person * 5 % 13) as f64
            + ((person * 31 + at * 17) as f64).powi(2).sin()
    };
    trials.map(|(person, (at, &level))| (person, level, at as f64 + 1.0, Some(value(person, at, level)))).collect()
}

fn estimates(model: &FittedModel) -> Vec<f64> {
    model.contrasts.iter().map(|it| it.test.unwrap().estimate.round()).collect()
}

fn text(sentences: Vec<Sentence>) -> String {
    Vec::from_iter(sentences.iter().map(Sentence::to_string)).join("\n")
}

#[test]
fn the_model_is_worded_in_apa_style() {
    let case = &reference()["cases"][2];
    let model = sample_of(case).model().unwrap();
    let weights = vec![("l0".into(), 1.0), ("L1".into(), -1.0)];
    let tests = model.planned(&[Planned { name: String::new(), weights, bounds: Bounds::within(25.0).ok() }]).unwrap();
    let all = [model.sentences("s", Correction::Holm), model.planned_sentences(&tests, "s", Correction::Holm)];
    assert_eq!(
        text(all.concat()),
        "A linear mixed model was fitted to 24 means of 14 participants, with fixed effects of a, period and dish \
         and a \
         random intercept for each participant (REML, type III tests, Satterthwaite’s degrees of freedom).\n\
         It keeps those who lack a condition: P01, P02, P08, P09.\n\
         The model showed no significant difference between L0 (adjusted M = 467.34 s) and L1 (adjusted M = 473.42 s), \
         difference = −6.08 s, 95% CI [−23.41, 11.25], t(5.9) = −0.86, p = .422.\n\
         The model showed no significant effect of period, F(1, 5.84) = 1.89, p = .219.\n\
         The model showed no significant effect of dish, F(2, 6.01) = 1.75, p = .252.\n\
         The planned contrast “l0 − L1” was not significant, estimate = −6.08 s, 95% CI [−23.41, 11.25], \
         t(5.9) = −0.86, p = .422.\n\
         An equivalence test (TOST) showed that “l0 − L1” lies between −25.00 and 25.00 s, estimate = −6.08 s, \
         90% CI [−19.83, 7.67], t(5.9) = 2.68, p = .019."
    );
}

#[test]
fn a_fixed_order_is_named_and_the_plain_difference_given() {
    let mut rows = study(&[&[0, 1]], 8);
    // One who lacks the first condition still had the other second.
    rows.remove(0);
    let model = within(&rows).model().unwrap();
    assert_eq!((model.formula("y"), estimates(&model)), ("y ~ a + (1 | participant)".into(), vec![-3.0]));
    assert!(text(model.cautions()).contains("same order"));
}

#[test]
fn a_condition_that_is_always_last_leaves_the_others_adjusted() {
    let model = within(&study(&[&[0, 1, 2], &[0, 1, 2], &[1, 0, 2]], 24)).model().unwrap();
    // The last one comes one and a half periods after the others, which cannot be taken out.
    let found = Vec::from_iter(model.contrasts.iter().map(|it| it.test.unwrap().estimate));
    assert!(found.iter().zip([-10.0, -9.5, 0.5]).all(|(found, wanted)| (found - wanted).abs() < 0.45), "{found:?}");
    assert!(text(model.cautions()).contains("period can only partly be told"));
}

#[test]
fn material_that_says_nothing_new_is_named() {
    let rows = study(&[&[0, 1], &[1, 0]], 8);
    let cautions = |level: fn(&Row) -> String| {
        let model = within(&rows).with_material("dish", rows.iter().map(level)).unwrap().model().unwrap();
        assert_eq!((model.formula("y"), estimates(&model)), ("y ~ a + period + (1 | participant)".into(), vec![-10.0]));
        text(model.cautions())
    };
    assert!(cautions(|row| row.1.to_string()).contains("dish cannot be told from that of the conditions"));
    assert!(cautions(|row| row.2.to_string()).contains("leaves out dish"));
}

#[test]
fn periods_do_not_depend_on_how_trials_are_numbered() {
    let mut rows = study(&[&[0, 1, 2], &[1, 2, 0], &[2, 0, 1]], 9);
    rows[3].3 = None;
    let expected = json!(within(&rows).model().unwrap());
    assert_eq!(expected["participants"], 9);
    let uneven = Vec::from_iter(rows.iter().map(|row| (row.0, row.1, 30.0 * row.2 + row.0 as f64, row.3)));
    let without_row = Vec::from_iter(uneven.iter().copied().filter(|row| row.3.is_some()));
    for rows in [uneven, without_row] {
        assert_eq!(json!(within(&rows).model().unwrap())["effects"][0]["p"], expected["effects"][0]["p"]);
    }
}

#[test]
fn interleaved_trials_are_adjusted_for_their_trend() {
    let model = within(&study(&[&[0, 1, 0, 1], &[0, 1, 0, 1], &[1, 0, 1, 0]], 12)).model().unwrap();
    assert_eq!((model.effects[1].role, estimates(&model)), (Role::Trend, vec![-10.0]));
}

#[test]
fn whoever_lacks_a_covariate_is_named() {
    let rows = study(&[&[0, 1], &[1, 0]], 8);
    let ages = rows.iter().map(|row| (row.0 != 2).then_some(20.0 + row.0 as f64));
    let model = within(&rows).with_covariate("age", ages).unwrap().model().unwrap();
    assert_eq!(
        (model.participants, text(model.cautions())),
        (7, "The model leaves out the values that have no age: P2.".into())
    );
}

#[test]
fn what_has_no_model_says_why() {
    let crossover = |people| study(&[&[0, 1], &[1, 0]], people);
    let with =
        |value: fn(&Row) -> Option<f64>| Vec::from_iter(crossover(6).iter().map(|it| (it.0, it.1, it.2, value(it))));
    let cases = [
        (crossover(1), Untestable::TooFewForModel),
        (crossover(2), Untestable::TooFewForModel),
        (with(|_| None), Untestable::TooFewForModel),
        (with(|row| row.3.filter(|_| row.1 == 0)), Untestable::OneCondition),
        (with(|_| Some(0.1)), Untestable::Constant),
        (with(|row| Some(row.0 as f64 / 10.0)), Untestable::NoDifference),
        (with(|row| Some((row.0 + row.1) as f64 / 10.0)), Untestable::SameDifference),
    ];
    for (rows, cause) in cases {
        assert_eq!(within(&rows).model().unwrap_err(), cause);
    }
    assert_eq!(fixed(within(&crossover(3)).model().unwrap().contrasts[0].test.unwrap().df, 3), "1.000");
}

#[test]
fn a_condition_without_values_drops_out() {
    let mut rows = study(&[&[0, 1, 2], &[1, 2, 0], &[2, 0, 1]], 9);
    rows.iter_mut().filter(|row| row.1 == 1).for_each(|row| row.3 = None);
    let model = within(&rows).model().unwrap();
    assert_eq!((model.contrasts.len(), model.means[1]), (1, Err(Untestable::EmptyCell)));
    assert!((model.contrasts[0].test.unwrap().estimate + 20.0).abs() < 1.0);
    assert!(!text(model.description()).contains("lack"));
}

#[test]
fn the_unit_of_the_values_changes_no_p() {
    let rows = study(&[&[0, 1, 2], &[1, 2, 0], &[2, 0, 1]], 7);
    for variances in [Variances::Equal, Variances::Unequal] {
        let f = |scale: f64, offset: f64| {
            let rows =
                Vec::from_iter(rows[1..].iter().map(|it| (it.0, it.1, it.2, it.3.map(|it| it * scale + offset))));
            within(&rows).model_with(Some(variances)).unwrap().effects[0].test.unwrap().f
        };
        for (scale, offset) in [(1e-12, 0.0), (1e90, 0.0), (1.0, 1e7)] {
            assert!((f(scale, offset) / f(1.0, 0.0) - 1.0).abs() < 1e-4, "{variances:?}, {scale}, {offset}");
        }
    }
}

#[test]
fn unequal_variances_give_the_classical_tests_that_allow_for_them() {
    let values = [3.0, 9.0, 4.0, 1.0, 15.0, 2.0, 6.0, 5.0, 35.0, 8.0, 7.0, 19.0, 3.0, 2.0, 38.0];
    for (between, test) in [(false, "paired_t"), (true, "welch_t")] {
        let observations = values.iter().enumerate().map(|(at, &value)| Observation {
            participant: if between { at } else { at / 3 }.to_string(),
            levels: vec![if between { usize::from(at > 3) + usize::from(at > 7) } else { at % 3 }],
            value: Some(value),
            order: None,
        });
        let sample = Sample::new(vec![factor("a", between, 3)], observations).unwrap();
        let (model, classical) = (sample.model_with(Some(Variances::Unequal)).unwrap(), json!(sample.analyse()));
        if let Some(expected) = classical["rm_anova"]["p_gg"].as_f64() {
            assert!((model.effects[0].test.unwrap().p / expected - 1.0).abs() < 1e-4, "{:?}", model.effects);
        }
        for (at, pair) in model.contrasts.iter().enumerate() {
            let expected = classical["pairs"][at][test]["p"].as_f64().unwrap();
            assert!((pair.test.unwrap().p / expected - 1.0).abs() < 1e-4, "{test}: {pair:?}, not {expected}");
        }
    }
}

#[test]
fn a_small_group_whose_people_differ_more_is_not_pooled() {
    let variances = |spread: f64| {
        let observations =
            study(&[&[0, 1], &[1, 0]], 20).into_iter().map(|(person, level, order, value)| Observation {
                participant: person.to_string(),
                levels: vec![usize::from(person < 5), level],
                value: value.map(|value| value + if person < 5 { spread * person as f64 } else { 0.0 }),
                order: Some(order),
            });
        Sample::new(vec![factor("g", true, 2), factor("a", false, 2)], observations).unwrap().model().unwrap().variances
    };
    assert_eq!([0.0, 15.0].map(variances), [Variances::Equal, Variances::Unequal]);
}

#[test]
fn plans_that_make_no_sense_are_refused() {
    let model = within(&study(&[&[0, 1, 2], &[1, 2, 0], &[2, 0, 1]], 9)).model().unwrap();
    let test = |weights: &[(&str, f64)]| {
        let weights = weights.iter().map(|&(name, weight)| (name.into(), weight)).collect();
        model.planned(&[Planned { name: String::new(), weights, bounds: None }]).map(|tests| tests[0].name.clone())
    };
    assert_eq!(test(&[("L0", 1.0), ("L1", -0.5), ("L2", -0.5)]).unwrap(), "L0 − 0.5 × L1 − 0.5 × L2");
    assert_eq!(test(&[("L0", 1.0), ("L1", -0.5)]), Err(PlanError::Weights));
    assert_eq!(test(&[("L0", 1.0), ("L0", -1.0)]), Err(PlanError::Weights));
    assert_eq!(test(&[("L0", 1.0), ("L9", -1.0)]), Err(PlanError::Unknown("L9".into(), "L0, L1, L2".into())));
    assert_eq!([Bounds::within(-1.0), Bounds::new(None, None)], [Err(PlanError::Bounds), Err(PlanError::Bounds)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    /// Few values and few people, so that ties, gaps and empty groups are common.
    #[test]
    fn no_data_gives_a_nan(
        design in vec((any::<bool>(), 1..4_usize), 1..3),
        trials in vec((0..7_u8, 0..3_usize, 0..3_usize, option::weighted(0.9, 0..3_u8), option::weighted(0.95, 0..4_u8)), 0..60),
        is_adjusted: bool,
    ) {
        let factors = Vec::from_iter(design.iter().map(|&(between, levels)| factor("a", between, levels)));
        let observations = trials.iter().map(|&(person, a, b, value, order)| Observation {
            participant: person.to_string(),
            levels: [a, b].iter().zip(&design).map(|(level, (_, count))| level % count).collect(),
            value: value.map(|value| f64::from(value) / 10.0),
            order: order.map(f64::from),
        });
        let mut sample = Sample::new(factors, observations).unwrap();
        if is_adjusted {
            sample = sample.with_material("dish", trials.iter().map(|it| it.2.to_string())).unwrap();
            sample = sample.with_covariate("age", trials.iter().map(|it| it.4.map(f64::from))).unwrap();
        }
        for model in [None, Some(Variances::Unequal)].into_iter().flat_map(|it| sample.model_with(it)) {
            let all = format!("{:?} {:?} {:?}", model.effects, model.means, model.contrasts) + &text(model.sentences("", Correction::Holm));
            prop_assert!(!all.contains("NaN") && !all.contains("inf"), "{}", all);
        }
    }
}
