//! The pacer and the 70-word rule, neither of which needs a model.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_conversation::{
    Advice, Basis, Cues, MAX_WORDS, Origin, Pacer, PacerAction,
    Party::{Partner, Wearer},
    Query, Suggestion,
    cues::Expression,
};

const S: u64 = 1_000_000;

fn answer(query: &Query, example: &str) -> Advice {
    let (utterance, cues, suggestion) =
        (query.utterance.clone(), query.cues.clone(), Suggestion::new(&["Go on"], example));
    let basis = Basis { utterance, is_partial: query.is_partial, cues, suggestion };
    Advice { number: query.number, turn: query.turn, source: Origin::Model, basis }
}

fn asked(pacer: &mut Pacer, now_us: u64) -> Option<Query> {
    pacer
        .advance(now_us)
        .into_iter()
        .find_map(|step| if let PacerAction::Ask(query) = step { Some(query) } else { None })
}

fn say(pacer: &mut Pacer, now_us: u64, text: &str) -> Query {
    pacer.hear(now_us, Partner, text);
    asked(pacer, now_us).unwrap()
}

#[test]
fn unfinished_speech_is_asked_about_every_two_seconds_and_the_whole_at_once() {
    let (mut pacer, mut queries) = (Pacer::default(), Vec::new());
    for tenth in 0..50 {
        pacer.hear_partial(tenth * S / 10, Partner, &format!("word {tenth}"));
        queries.extend(asked(&mut pacer, tenth * S / 10).map(|query| (query.utterance, query.is_partial)));
    }
    assert_eq!(queries, [("word 20".into(), true), ("word 40".into(), true)]);
    let whole = say(&mut pacer, 5 * S, "All of it.");
    assert_eq!((whole.utterance.as_str(), whole.is_partial, whole.turn), ("All of it.", false, 1));
    assert_eq!(say(&mut pacer, 6 * S, "And more.").utterance, "All of it. And more.");
    assert_eq!(asked(&mut pacer, 20 * S), None);
}

#[test]
fn the_wearer_is_not_advised_on_their_own_words_but_those_are_history() {
    let mut pacer = Pacer::default();
    pacer.hear_partial(0, Wearer, "How");
    pacer.hear(3 * S, Wearer, "How are you?");
    assert_eq!(pacer.advance(6 * S), []);
    assert_eq!(say(&mut pacer, 7 * S, "Fine.").history, [crate::turn(Wearer, "How are you?")]);
}

#[test]
fn the_display_waits_three_seconds_and_then_shows_the_newest() {
    let mut pacer = Pacer::default();
    for (tenths, example) in [(0, "One"), (10, "Two"), (20, "Three")] {
        let query = say(&mut pacer, tenths * S / 10, "So.");
        pacer.receive(answer(&query, example));
        pacer.advance(tenths * S / 10);
        assert_eq!(pacer.shown().unwrap().example(), "One");
    }
    assert_eq!(pacer.advance(3 * S - 1), []);
    assert!(
        matches!(&pacer.advance(3 * S)[..], [PacerAction::Show(advice)] if advice.basis.suggestion.example() == "Three")
    );
    let query = say(&mut pacer, 9 * S, "So.");
    pacer.receive(answer(&query, "Three"));
    assert!(matches!(pacer.advance(9 * S)[..], [PacerAction::Keep(_)]));
}

#[test]
fn a_late_or_overtaken_answer_is_dropped() {
    let mut pacer = Pacer::default();
    let old = say(&mut pacer, 0, "Old.");
    pacer.hear(S, Wearer, "Yes.");
    let [first, second] = [say(&mut pacer, 2 * S, "New."), say(&mut pacer, 3 * S, "Newer.")];
    for (query, example) in [(&old, "Old"), (&second, "Second"), (&first, "First")] {
        pacer.receive(answer(query, example));
    }
    assert!(matches!(pacer.advance(4 * S)[..], [PacerAction::Drop(_), PacerAction::Drop(_), PacerAction::Show(_)]));
    assert_eq!(pacer.shown().unwrap().example(), "Second");
}

#[test]
fn a_frown_after_the_words_asks_again_once() {
    let mut pacer = Pacer::default();
    say(&mut pacer, 0, "If you say so.");
    pacer.see(Cues { expression: Expression::Neutral, ..Cues::default() });
    assert_eq!(asked(&mut pacer, 2 * S), None);
    pacer.see(Cues { expression: Expression::Frowning, ..Cues::default() });
    assert_eq!(asked(&mut pacer, 3 * S).unwrap().utterance, "If you say so.");
    assert_eq!(asked(&mut pacer, 9 * S), None);
}

#[test]
fn whatever_happens_the_display_is_paced_and_answers_the_present_turn() {
    let (mut random, mut pacer) = (ChaCha8Rng::seed_from_u64(1), Pacer::default());
    let (mut open, mut shown_us, mut turn) = (Vec::<Query>::new(), Vec::new(), 0);
    for now_us in (0..20_000).map(|tenth| tenth * S / 10) {
        let speaker = if random.random_bool(0.7) { Partner } else { Wearer };
        match random.random_range(0..20) {
            0 => pacer.hear(now_us, speaker, "A sentence."),
            1 | 2 => pacer.hear_partial(now_us, speaker, &format!("So {now_us}")),
            3..=5 if !open.is_empty() => {
                pacer.receive(answer(&open.remove(random.random_range(0..open.len())), &now_us.to_string()));
            }
            _ => {}
        }
        for step in pacer.advance(now_us) {
            match step {
                PacerAction::Ask(query) => {
                    turn = query.turn;
                    open.push(query);
                }
                PacerAction::Show(advice) => {
                    assert_eq!(advice.turn, turn);
                    shown_us.push(now_us);
                }
                _ => {}
            }
        }
    }
    assert!(shown_us.len() > 100 && shown_us.windows(2).all(|pair| pair[1] - pair[0] >= 3 * S));
}

#[test]
fn no_suggestion_has_more_than_seventy_words() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..500 {
        let mut text = || {
            let words = (0..random.random_range(1..90))
                .map(|_| ["word ", "word\n", "end. ", "so\u{a0}"][random.random_range(0..4)]);
            String::from_iter(words)
        };
        let suggestion = Suggestion::new(&[text(), text(), text(), text(), text()], &text());
        assert!(suggestion.text().split_whitespace().count() <= MAX_WORDS);
        assert!(!suggestion.bullets().is_empty() && !suggestion.example().is_empty());
        assert_eq!(serde_json::from_value::<Suggestion>(serde_json::json!(suggestion)).unwrap(), suggestion);
    }
    let short = Suggestion::new(&["- Ask why", "Ask why", ""], "\"Why is that?\"");
    assert_eq!((short.bullets(), short.example()), (&["Ask why".to_owned()][..], "Why is that?"));
}
