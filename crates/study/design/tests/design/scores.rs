//! What questionnaires make of answers, against sums worked by hand.

use serde_json::json;
use sightline_design::{Questionnaire, Reply};
use sightline_files::{Shelf, Source};

use crate::files::{assert_problems, library};

fn built_in(name: &str) -> Questionnaire {
    Questionnaire::read(&library().open(Shelf::Questionnaires, name).unwrap()).unwrap()
}

fn picks(picks: &[usize]) -> Reply {
    Reply { picks: picks.into(), ..Reply::default() }
}

/// A scoring key with something in each of its empty places.
fn pasted(name: &str) -> Questionnaire {
    let key = library().open(Shelf::Questionnaires, name).unwrap();
    Questionnaire::read(&Source::new("key.toml", &key.text().replace(r#"= """#, "= 'Words'"))).unwrap()
}

fn scores<const N: usize>(questionnaire: &Questionnaire, answers: [usize; N]) -> Vec<f64> {
    let replies = answers.map(|answer| picks(&[answer]));
    questionnaire.scores.iter().map(|score| (score.of(&replies).unwrap() * 100.0).round() / 100.0).collect()
}

#[test]
fn only_the_published_wording_gives_a_sus_score_but_an_old_study_s_file_still_does() {
    let old = Questionnaire::read(&Source::new("sus.toml", include_str!("fixtures/sus.toml"))).unwrap();
    assert_eq!(old.questions, built_in("usability").questions);
    let all = [
        (pasted("sus"), "sus_score", true),
        (built_in("usability"), "usability_score", false),
        (old, "sus_score", false),
    ];
    for (questionnaire, name, published) in all {
        assert_eq!((questionnaire.scores[0].name.as_str(), questionnaire.scores[0].published), (name, published));
        assert_brooke_s_rule(&questionnaire);
    }
}

#[test]
fn a_scoring_key_names_what_is_missing_and_how_to_get_it_in() {
    let key = |name| library().open(Shelf::Questionnaires, name).unwrap();
    for name in ["sus", "ipq"] {
        let told = Questionnaire::read(&key(name)).unwrap().missing_wording.unwrap();
        assert!(told.to_string().contains(&format!("--from {name}`")), "{told}");
    }
    let all_but_one_end = key("ipq").text().replacen(r#"= """#, "= 'Words'", 14 * 3 - 1);
    let told = Questionnaire::read(&Source::new("ipq.toml", &all_but_one_end)).unwrap().missing_wording.unwrap();
    assert_problems(&told.into(), &[(25, "lacks the wording of: real4\n")]);
}

#[test]
fn ipq_reverses_sp2_inv3_and_real1() {
    let answers = [5, 6, 1, 4, 3, 2, 0, 1, 2, 3, 6, 1, 2, 4];
    assert_eq!(scores(&pasted("ipq"), answers), [5.0, 20.0 / 5.0, 8.0 / 4.0, 7.0 / 4.0]);
}

#[test]
fn ssq_has_kennedy_s_subscales_and_total() {
    let ssq = built_in("ssq");
    let subscales =
        [([1, 6, 7, 8, 9, 15, 16], 9.54), ([1, 2, 3, 4, 5, 9, 11], 7.58), ([5, 8, 10, 11, 12, 13, 14], 13.92)];
    for symptom in 1..=16 {
        let parts = subscales.map(|(symptoms, multiplier)| if symptoms.contains(&symptom) { multiplier } else { 0.0 });
        let total = 3.74 * parts.iter().filter(|part| **part > 0.0).count() as f64;
        let answers: [usize; 16] = std::array::from_fn(|at| usize::from(at + 1 == symptom));
        assert_eq!(scores(&ssq, answers), [total, parts[0], parts[1], parts[2]], "{symptom}");
    }
    assert_eq!(scores(&ssq, [3; 16]), [235.62, 200.34, 159.18, 292.32]);
}

#[test]
fn ssq_alerts_to_a_high_total_and_to_one_bad_symptom() {
    let alerts = |answers: &[usize]| {
        let replies = Vec::from_iter((0..16).map(|at| picks(&[answers.get(at).copied().unwrap_or(0)])));
        Vec::from_iter(built_in("ssq").alerts(&replies).into_iter().map(|alert| alert.name))
    };
    assert_eq!(alerts(&[2, 2, 2, 2]), [""; 0], "37.4");
    assert_eq!(alerts(&[2, 2, 2, 2, 0, 1]), ["ssq_total"], "41.14");
    assert_eq!([alerts(&[0, 0, 3]), alerts(&[0, 0, 0, 0, 0, 0, 0, 2])], [["headache"], ["nausea"]]);
}

fn with_score(keys: &str) -> Result<Questionnaire, sightline_files::Problems> {
    let text = format!(
        "format = 'questionnaire/1'\ntitle = 'Q'\nscale = {{ min = 1, max = 7, low = 'l', high = 'h' }}\n\
         questions = [{{ name = 'a', text = '?' }}, {{ name = 'b', text = '?', reversed = true }}]\n\
         [[scores]]\nname = 's'\nmethod = 'mean'\n{keys}"
    );
    Questionnaire::read(&Source::new("q.toml", &text))
}

#[test]
fn a_mean_with_weights_is_a_weighted_one_and_keeps_each_item_as_it_counted() {
    let score = &with_score("weights = { b = 3 }\nmultiplier = 10").unwrap().scores[0];
    let replies = [picks(&[1]), picks(&[1])];
    assert_eq!(score.of(&replies), Some(10.0 * (2.0 + 3.0 * 6.0) / 4.0));
    assert_eq!(json!(score.keyed(&replies)), json!({ "a": 2.0, "b": 18.0 }));
    assert_eq!(score.meaning, "The weighted mean of the answers, times 10.");
    for (keys, words) in [
        ("weights = { c = 2 }", "`c` has a weight"),
        ("weights = { b = 2 }\nquestions = ['a']", "`b` has a weight"),
        ("weights = { a = -1 }", "reversed = true"),
        ("multiplier = nan", "above 0"),
        ("alert_above = 7", "below 7"),
    ] {
        assert_problems(&with_score(keys).unwrap_err(), &[(8, words)]);
    }
}

#[test]
fn a_ranking_s_options_are_shuffled_evenly_unless_it_says_otherwise() {
    let orders = |keys: &str| {
        let text = format!(
            "format = 'questionnaire/1'\ntitle = 'Q'\n[[questions]]\nname = 'a'\ntext = '?'\noptions = ['x', 'y', 'z']\n{keys}"
        );
        let asked = Questionnaire::read(&Source::new("q.toml", &text)).unwrap().questions.remove(0);
        crate::designs::counts((0..600).map(|seed| asked.shown_options(seed, true)))
    };
    for keys in ["kind = 'ranking'", "kind = 'choice'\nshuffle = true"] {
        assert!(orders(keys).len() == 6 && orders(keys).iter().all(|count| (70..130).contains(count)));
    }
    assert_eq!(["kind = 'ranking'\nshuffle = false", "kind = 'choice'"].map(orders), [[600]; 2]);
}

fn assert_brooke_s_rule(sus: &Questionnaire) {
    let score = |answers: [usize; 10]| sus.scores[0].of(&answers.map(|answer| picks(&[answer - 1]))).unwrap();
    assert_eq!(
        [[5, 1, 5, 1, 5, 1, 5, 1, 5, 1], [1, 5, 1, 5, 1, 5, 1, 5, 1, 5], [5; 10]].map(score),
        [100.0, 0.0, 50.0]
    );
    // Odd items give 3 + 4 + 2 + 3 + 4, and even ones 3 + 4 + 3 + 2 + 4.
    assert_eq!(score([4, 2, 5, 1, 3, 2, 4, 3, 5, 1]), 32.0 * 2.5);
}

#[test]
fn weighted_tlx_weighs_each_scale_by_the_pairs_that_it_won() {
    let tlx = built_in("nasa-tlx-weighted");
    assert_eq!(tlx.questions[..6], built_in("nasa-tlx").questions);
    let pairs = tlx.questions[6].pairs(3);
    let unordered = std::collections::BTreeSet::from_iter(pairs.iter().map(|&[a, b]| (a.min(b), a.max(b))));
    assert!(pairs.len() == 15 && unordered.len() == 15 && pairs != tlx.questions[6].pairs(4));
    assert!(pairs.iter().any(|[a, b]| a < b) && pairs.iter().any(|[a, b]| a > b));

    let mut replies = Vec::from([80, 10, 55, 30, 70, 45].map(|rating| picks(&[rating / 5])));
    replies.push(picks(&Vec::from_iter(pairs.iter().map(|&[a, b]| a.min(b)))));
    let scores = Vec::from_iter(tlx.scores.iter().map(|score| (score.name.as_str(), score.of(&replies).unwrap())));
    assert_eq!(scores, [("tlx_weighted", (400.0 + 40.0 + 165.0 + 60.0 + 70.0) / 15.0), ("tlx_score", 290.0 / 6.0)]);
    let weights = tlx.questions[6].cells(&replies[6]);
    assert_eq!(
        (weights[0].0.as_str(), json!(Vec::from_iter(weights.iter().map(|cell| &cell.2)))),
        ("weight.mental_demand", json!([5, 4, 3, 2, 1, 0]))
    );
}

#[test]
fn a_subscale_sums_its_own_items_and_is_missing_if_one_is() {
    let text = "format = 'questionnaire/1'\ntitle = 'Q'\nscale = { min = 1, max = 7, low = 'l', high = 'h' }\n\
        scores = [{ name = 's', method = 'sum', questions = ['a', 'c'] }]\n\
        questions = [{ name = 'a', text = '?' }, { name = 'b', text = '?' }, { name = 'c', text = '?', reversed = true }]";
    let score = &Questionnaire::read(&Source::new("q.toml", text)).unwrap().scores[0];
    assert_eq!(score.of(&[picks(&[2]), picks(&[]), picks(&[1])]), Some(3.0 + 6.0));
    assert_eq!(score.of(&[picks(&[2]), picks(&[0]), picks(&[])]), None);
}

#[test]
fn questions_that_cannot_be_answered_or_scored_are_refused() {
    let text = "format = 'questionnaire/1'\ntitle = 'Q'\nquestions = [\n\
        { name = 'a', text = '?', options = ['x', 'y'] },\n\
        { name = 'b', text = '?', kind = 'ranking', options = ['x'] },\n\
        { name = 'c', text = '?', kind = 'choise', options = ['x', 'y'] },\n\
        { name = 'd', text = '?', kind = 'number', min = 9, max = 1 },\n\
        { name = 'e', text = '?', scale = { min = 1, max = 5, labels = ['x', 'y'] } },\n\
        { name = 'f', text = '?', scale = { min = 1, max = 5 } },\n]\n\
        scores = [{ name = 's', method = 'mean', questions = ['d'] },\n{ name = 't', method = 'weighted' }]";
    assert_problems(
        &Questionnaire::read(&Source::new("q.toml", text)).unwrap_err(),
        &[
            (4, "set `kind`"),
            (5, "1 options"),
            (6, "Did you mean `choice`?"),
            (7, "above its `max`"),
            (8, "2 labels for 5 points"),
            (9, "ends mean"),
            (11, "no scale `d`"),
            (12, "weights come from"),
        ],
    );
}
