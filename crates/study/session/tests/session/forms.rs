//! A questionnaire's instructions, shuffled options and alerts.

use std::collections::BTreeSet;

use crate::{
    panels::{asking, buttons, hold, press, words},
    *,
};

fn press_all(session: &mut Session, labels: &str) {
    labels.split('|').for_each(|label| press(session, label, 30));
}

#[test]
fn instructions_come_first_and_sickness_alerts_the_operator_as_soon_as_it_is_told() {
    let lab = asking("['ssq']");
    let mut session = lab.start(0);
    reach(&mut session, at(1, Phase::Questionnaire, 0.0));
    for _ in 0..2 {
        assert!(words(&session)[1].starts_with("You will see 16 symptoms"));
        press_all(&mut session, "Next");
        assert_eq!(words(&session)[1], "General discomfort");
        press_all(&mut session, "Back");
    }
    press_all(&mut session, "Next");
    let answer = |session: &mut Session, point: usize| {
        // The points have their words under them, and none on them.
        let target = buttons(session).nth(point).unwrap().3;
        hold(session, session.body().head.unwrap(), target, 30, true);
    };
    // A slip that is put right on its page is no alert.
    answer(&mut session, 3);
    for (at, point) in [1, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 2, 2].into_iter().enumerate() {
        assert_eq!(session.progress().alerts.len(), usize::from(at > 2));
        answer(&mut session, point);
        press_all(&mut session, if at == 15 { "Done" } else { "Next" });
    }
    let told =
        "Simulator sickness: `ssq_total` is 41.14, which is above the limit of 40. Check on the participant now.";
    assert_eq!(session.progress().alerts[1..], [told]);

    let path = session.progress().recording.to_owned();
    let records = close(session);
    let alerts = events(&records, "alert").into_iter().map(|alert| json!([alert["name"], alert["limit"]]));
    assert_eq!(Value::from_iter(alerts), json!([["headache", 2.0], ["ssq_total", 40.0]]));
    let total = &responses(&records)[0].scores[0];
    assert!(total.published && total.items.len() == 16);
    assert_eq!(["discomfort", "headache", "fatigue"].map(|name| total.items[name]), [2.0, 3.0, 0.0]);
    assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
}

#[test]
fn people_see_a_ranking_in_different_orders_and_the_ranks_go_by_name() {
    let mut orders = BTreeSet::new();
    for seed in 0..5 {
        let lab = asking("['kinds']");
        let mut session = lab.start(seed);
        reach(&mut session, |session| words(session).contains(&"Best first.".into()));
        orders.insert(Vec::from_iter(buttons(&session).take(3).map(|(label, ..)| label.to_owned())));
        press_all(&mut session, "Phone|Gaze|Head");
        reach(&mut session, at(1, Phase::Instructions, 0.0));
        let records = close(session);
        let ranks = responses(&records)[0].answers.iter().filter(|answer| answer.question.starts_with("best."));
        let ranks = Value::from_iter(ranks.map(|answer| (answer.question.clone(), answer.value.clone())));
        assert_eq!(ranks, json!({ "best.Gaze": 2, "best.Head": 3, "best.Phone": 1 }));
    }
    assert!(orders.len() >= 3, "{orders:?}");
}
