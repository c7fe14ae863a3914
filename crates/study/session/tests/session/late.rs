//! Input from a phone that arrives after its attempt has ended.

use sightline_tick::{InputFrame, Report};

use crate::*;

#[test]
fn it_is_recorded_under_its_own_attempt_even_in_the_last_tick_and_the_operator_is_told_once() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    reach(&mut session, at(1, Phase::Trial, 0.1));
    assert_eq!(session.progress().attempt, Some(1));
    play(&mut session, &mut Driver::default(), &[Command::Redo], |_| true);
    assert_eq!(session.progress().attempt, None);
    reach(&mut session, at(1, Phase::Trial, 0.1));
    assert_eq!(session.progress().attempt, Some(2));

    let late = |text: &str| Report::LateFromPhone { trial: 1, attempt: 1, text: Some(text.into()), entered: true };
    session.tick(InputFrame { reports: vec![late("bees")], ..InputFrame::default() });
    session.tick(InputFrame { reports: vec![late("hives")], commands: vec![Command::Abort], ..InputFrame::default() });
    let [told] = session.progress().alerts else { panic!("{:?}", session.progress().alerts) };
    assert!(told.contains("attempt 1 of trial 1"), "{told}");
    let path = session.progress().recording.to_owned();
    let expected = ["bees", "hives"].map(|text| json!({ "trial": 1, "attempt": 1, "text": text, "entered": true }));
    assert_eq!(events(&close(session), "phone_late"), expected);
    assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
}
