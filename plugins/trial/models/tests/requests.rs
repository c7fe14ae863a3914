//! From components to signals, and from replies to components.

use sightline_tick::{Answer, Body, Cost, InputFrame, Reply, Request, Signal, Trial};
use sightline_trial::WorldTrial;
use sightline_trial_models::{Answered, Ask, Draft, ModelsPlugin};

fn tick(trial: &mut WorldTrial, replies: Vec<Reply>) -> Vec<String> {
    let mut signals = Vec::new();
    trial.tick(&InputFrame { replies, ..InputFrame::default() }, &Body::default(), &mut signals);
    let brief =
        |signal| if let Signal::Ask(number, _) = signal { format!("Ask({number})") } else { format!("{signal:?}") };
    signals.into_iter().map(brief).collect()
}

#[test]
fn a_replaced_request_is_cancelled_and_its_late_replies_reach_nothing() {
    let mut trial = WorldTrial::new((ModelsPlugin, ModelsPlugin)).unwrap();
    let ask = || Ask(Request::new("test", Vec::new()));
    let done = |number| Reply::Done(number, Answer { result: Ok("Yes".into()), cost: Cost::default() });
    let entity = trial.world_mut().spawn(ask()).id();
    assert_eq!(tick(&mut trial, vec![Reply::Text(1, "No".into())]), ["Ask(1)"]);
    trial.world_mut().entity_mut(entity).insert(ask());
    assert_eq!(tick(&mut trial, vec![done(1), Reply::Text(2, "Ye".into())]), ["Cancel(1)", "Ask(2)"]);
    assert_eq!(trial.world_mut().get::<Draft>(entity).unwrap().0, "Ye");
    assert!(trial.world_mut().get::<Answered>(entity).is_none());

    tick(&mut trial, vec![done(2)]);
    assert_eq!(trial.world_mut().get::<Answered>(entity).unwrap().0.result, Ok("Yes".into()));
    trial.world_mut().despawn(entity);
    trial.world_mut().spawn(ask()).despawn();
    assert_eq!(tick(&mut trial, Vec::new()), ["Ask(3)", "Cancel(3)"], "what was answered is not cancelled");
}
