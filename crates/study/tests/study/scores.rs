//! What questionnaires make of answers, against sums worked by hand.

use serde_json::json;
use sightline_source::{Shelf, Source};
use sightline_study::{Questionnaire, Reply};

use crate::files::{assert_problems, library};

fn built_in(name: &str) -> Questionnaire {
    Questionnaire::read(&library().open(Shelf::Questionnaires, name).unwrap()).unwrap()
}

fn picks(picks: &[usize]) -> Reply {
    Reply { picks: picks.into(), ..Reply::default() }
}

#[test]
fn sus_is_scored_by_brooke_s_rule() {
    let sus = built_in("sus");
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
            (12, "what weights"),
        ],
    );
}
