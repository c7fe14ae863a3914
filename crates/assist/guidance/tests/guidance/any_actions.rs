//! No sequence of actions leaves the tracker without a way to finish.

use std::sync::{Arc, LazyLock};

use proptest::{prelude::*, test_runner::RngSeed};
use sightline_guidance::{Action, Activity, Assistant, Policy, Presentation, Sequence, UserModel, Value};

use crate::world::{THINGS, activity, doing, item, tracker};

/// The last three have more dishes than pans, pots or trays.
static MENUS: LazyLock<[Arc<Activity>; 5]> = LazyLock::new(|| {
    [
        "menu-fish",
        "menu-training",
        "fish-fillet steak fried-mushrooms fried-chicken",
        "boiled-potatoes boiled-carrots boiled-broccoli steak",
        "roast-squash roast-aubergine roast-courgette",
    ]
    .map(activity)
});
const FOODS: [&str; 9] =
    ["fish", "steak", "chicken", "mushroom", "potato", "carrot", "broccoli", "squash", "aubergine"];
const CHANGES: [(&str, &str); 16] = [
    ("fetch", "fetched"),
    ("cut", "cuts"),
    ("season", "salt"),
    ("season", "herbs"),
    ("pour", "oil"),
    ("fill", "water"),
    ("turn", "level"),
    ("flip", "turned"),
    ("heat", "boiling"),
    ("cook", "first_side"),
    ("cook", "second_side"),
    ("cook", "boiled"),
    ("cook", "baked"),
    ("drop", ""),
    ("put", "at"),
    ("discard", ""),
];

#[derive(Debug, Clone)]
enum Move {
    /// Does what is cued.
    Obey,
    /// Does anything to anything, whether or not a kitchen would allow it.
    Any { thing: usize, change: usize, amount: f32, place: u32 },
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let amount = prop::sample::select(&[0.0, 0.5, 1.0, 1.0, 2.0, 3.0, 7.0, 40.0]);
    let change = prop_oneof![3 => 0..CHANGES.len(), 1 => Just(14)];
    let any = (0..64_usize, change, amount, 0..17_u32).prop_map(|(thing, change, amount, place)| Move::Any {
        thing,
        change,
        amount,
        place,
    });
    prop::collection::vec(prop_oneof![Just(Move::Obey), any], 0..120)
}

struct Run {
    assistant: Assistant,
    /// The foods that exist.
    foods: Vec<(u32, String)>,
    now_s: u32,
}

impl Run {
    fn obey(&mut self) {
        let Some(cue) = self.assistant.cue() else { return };
        let (step, targets, fresh) = (cue.step.clone(), cue.targets, 100 + self.now_s);
        match doing(&step, &targets, fresh) {
            Some(action) => {
                self.foods.extend((action.thing == fresh).then(|| (fresh, step.item.clone())));
                self.assistant.observe(&action);
            }
            None => self.discard(item(&targets, fresh)),
        }
    }

    fn discard(&mut self, food: u32) {
        self.foods.retain(|(id, _)| *id != food);
        self.assistant.remove(food);
    }

    fn play(&mut self, next: &Move) {
        if let Move::Any { thing, change, amount, place } = *next {
            let (thing, kind) = match thing {
                ..14 => (thing as u32, THINGS[thing].to_owned()),
                23.. if !self.foods.is_empty() => self.foods[thing % self.foods.len()].clone(),
                _ => self.foods.push_mut((100 + self.now_s, FOODS[thing % FOODS.len()].to_owned())).clone(),
            };
            let (name, property) = CHANGES[change];
            let value = if name == "put" { Value::Thing(place) } else { Value::Amount(amount) };
            if name == "discard" && thing >= 100 {
                self.discard(thing);
            } else {
                self.assistant.observe(&Action { name, thing, kind: &kind, sets: Some((property, value)) });
            }
        } else {
            self.obey();
        }
        self.now_s += 1;
        self.assistant.advance(self.now_s.into());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn doing_as_cued_finishes_the_meal_after_any_actions(menu in 0..5_usize, sequence in 0..3_usize, moves in moves()) {
        let activity = &MENUS[menu];
        let policy = Policy::new([Sequence::Planned, Sequence::Fixed, Sequence::Written][sequence], Presentation::Learned);
        let mut run = Run { assistant: Assistant::new(tracker(activity), UserModel::default(), policy), foods: Vec::new(), now_s: 0 };
        run.assistant.advance(0.0);
        for next in &moves {
            run.play(next);
            prop_assert!(run.assistant.cue().is_some() || run.assistant.tracker().is_finished());
        }
        for _ in 0..run.foods.len() + 2 * activity.steps().len() {
            run.play(&Move::Obey);
        }
        prop_assert!(run.assistant.tracker().is_finished(), "stuck at {:?}", run.assistant.cue().map(|cue| (&cue.step.id, cue.targets)));
    }
}
