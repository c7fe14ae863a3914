//! The prompt, the cache, warming, the evaluation and the worker.

use std::{fs, sync::mpsc, thread, time::Duration};

use serde_json::json;
use sightline_conversation::{
    Briefing, Cues, Evaluation, Factors, Formality, LanguageModel, Location, Meeting, Memory, Method, News, Norm,
    Origin::{self, Cache, Unchanged},
    Party::{Partner, Wearer},
    Plan, Query, Script, Suggestion, Worker,
    cues::{Expression, Gesture},
};
use sightline_tick::{Failure, Request};

use crate::{adviser, adviser_with, echo, query, source, turn, with};

fn showing(expression: Expression, utterance: &str) -> Query {
    Query { cues: Cues { expression, ..Cues::default() }, ..query(utterance) }
}

#[test]
fn the_prompt_holds_all_that_is_known_as_text() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), echo);
    adviser.memory().add_fact("me", "I row.").unwrap();
    adviser.memory().add_fact("P1", "I sing {{ goal }}.").unwrap();
    adviser.briefing = Briefing { weather: Some("fog, 3 °C".into()), news: vec!["Ferry returns".into()] };
    let meeting = Meeting { factors: Factors::SCENARIOS[1], goal: "Get a reference.".into(), ..with("p1") };
    let cues = Cues { expression: Expression::Confusion, gestures: vec![Gesture::ShakingHead], ..Cues::default() };
    let history = vec![turn(Wearer, "Do you have a minute?")];
    source(&mut adviser, &meeting, &Query { cues, history, is_partial: true, ..query("Well, I") });
    let expected = "Setting: request, mentor mentee, formal, office\nWearer's goal: Get a reference.\nWeather: fog, 3 °C\n\
        News: Ferry returns\nWearer's persona: I row.\nPartner's persona: I sing {{ goal }}.\nWearer: Do you have a minute?\n\
        Partner's cues: confusion, shaking head\nThe partner is still speaking. Infer their intent from these first words: Well, I";
    assert_eq!(asked.last(), expected);

    // Neither half a sentence nor today's topics are worth keeping.
    source(&mut adviser, &meeting, &query("Hello."));
    assert_eq!(adviser.memory().cache_size().unwrap(), 0);
}

#[test]
fn the_cache_grows_lasts_and_minds_the_cues() {
    let (folder, meeting) = (tempfile::tempdir().unwrap(), with("P1"));
    let smile = showing(Expression::Happiness, "How was your weekend?");
    assert_eq!(source(&mut adviser(Memory::open(folder.path()).unwrap(), echo).0, &meeting, &smile), Origin::Model);
    let (mut adviser, asked) = adviser(Memory::open(folder.path()).unwrap(), echo);
    assert_eq!(source(&mut adviser, &meeting, &showing(Expression::Happiness, "So how was your weekend?")), Cache);
    assert!(asked.all("social-suggest").is_empty());
    for other in [showing(Expression::Happiness, "How was your exam?"), showing(Expression::Frowning, &smile.utterance)]
    {
        assert_eq!(source(&mut adviser, &meeting, &other), Origin::Model);
        assert_eq!(source(&mut adviser, &meeting, &other), Cache);
    }
}

#[test]
fn what_the_embedding_overlooks_is_no_hit() {
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), echo);
    adviser.threshold = 0.8;
    for utterance in ["I will be there at 7.", "I will be there at 8.", "I will not be there at 8.", "ขอบคุณ", "ขอโทษ"]
    {
        assert_eq!(source(&mut adviser, &with("P1"), &query(utterance)), Origin::Model, "{utterance}");
    }
}

#[test]
fn groups_merge_on_a_partial_match_and_never_across_a_difference() {
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), echo);
    for (factors, utterance) in Factors::SCENARIOS.into_iter().zip(["Nice day.", "Take a seat.", "You should eat."]) {
        adviser.preset(factors, &Cues::default(), utterance, &Suggestion::new(&["Agree"], "Yes.")).unwrap();
    }
    let mut hits = |factors| {
        ["Nice day.", "Take a seat.", "You should eat."].map(|utterance| {
            let found = source(&mut adviser, &Meeting { factors, ..with("P1") }, &query(utterance)) == Cache;
            adviser.memory().erase_everyone().unwrap();
            found
        })
    };
    assert_eq!(hits(Factors::SCENARIOS[0]), [true, false, false]);
    assert_eq!(hits(Factors { location: Some(Location::OpenArea), ..Factors::default() }), [true, false, true]);
    assert_eq!(hits(Factors { formality: Some(Formality::Formal), ..Factors::SCENARIOS[0] }), [false; 3]);
    assert_eq!(hits(Factors::default()), [true; 3]);
}

#[test]
fn one_partners_details_reach_no_other_by_prompt_or_by_cache() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), echo);
    let told =
        [turn(Partner, "I have diabetes."), turn(Wearer, "Your diabetes sounds hard. I met Lee once. I keep bees.")];
    source(&mut adviser, &with("Lee"), &query("Good morning."));
    source(&mut adviser, &with("Lee"), &Query { history: told.to_vec(), ..query("What shall we eat?") });
    source(&mut adviser, &Meeting::default(), &Query { history: told.to_vec(), ..query("Is there cake?") });
    adviser.learn(&with("Lee"), &told).unwrap();
    source(&mut adviser, &with("Lee"), &query("Any plans for today?"));
    assert!(asked.last().contains("diabetes"));

    for meeting in [with("P2"), Meeting::default()] {
        for utterance in ["What shall we eat?", "Is there cake?", "Any plans for today?"] {
            let text = adviser.advise(&meeting, &query(utterance), &|| true).unwrap().basis.suggestion.text();
            assert!(text.contains("bees") && !text.contains("diabetes") && !text.contains("Lee"), "{text}");
        }
        // Made from nothing that is Lee's.
        assert_eq!(source(&mut adviser, &meeting, &query("Good morning.")), Cache);
    }
    assert_eq!(
        source(&mut adviser, &Meeting { wearer: "P9".into(), ..with("P2") }, &query("Is there cake?")),
        Origin::Model
    );
    assert!(!asked.last().contains("bees"));
}

#[test]
fn the_same_meaning_changes_nothing_unless_the_cues_or_a_negation_do() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), echo);
    let shown = adviser.advise(&with("P1"), &query("I can come to the party on Saturday."), &|| true).unwrap().basis;
    let mut next =
        |shown, query| adviser.advise(&with("P1"), &Query { shown: Some(shown), ..query }, &|| true).unwrap();
    let again = next(shown.clone(), query("On Saturday I can come to the party."));
    assert_eq!((again.source, &again.basis, asked.all("social-suggest").len()), (Unchanged, &shown, 1));
    for changed in [query("I can't come to the party on Saturday."), showing(Expression::Sadness, &shown.utterance)] {
        assert_ne!(next(shown.clone(), changed).basis.suggestion, shown.suggestion);
    }
    let half = sightline_conversation::Basis { is_partial: true, ..shown.clone() };
    assert_ne!(next(half, query(&shown.utterance)).source, Unchanged);
}

#[test]
fn a_description_gives_the_factors_that_it_tells() {
    let answer = json!({ "norm": "request", "relation": "unknown", "formality": "Formal", "location": "the moon" });
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), move |_, _| Ok(answer.clone()));
    let expected = Factors { norm: Some(Norm::Request), formality: Some(Formality::Formal), ..Factors::default() };
    assert_eq!(adviser.parse_factors("I need to ask for something.").unwrap(), expected);
}

#[test]
fn role_play_warms_a_cache_that_each_participant_can_start_from() {
    let mut lines = ["Lovely morning.", "Yes.", "Where do you work?", "Here.", "I must be off."].into_iter().cycle();
    let act = move |purpose: &str, text: &str| match purpose {
        "social-role" => Ok(json!({ "say": lines.next() })),
        _ => echo(purpose, text),
    };
    let (mut warmed, asked) = adviser(Memory::transient().unwrap(), act);
    assert_eq!(warmed.warm(&Factors::SCENARIOS[..1], 1, 0, || {}).unwrap(), 3);
    assert!(asked.all("social-role")[1].contains("They: Lovely morning.\nFollow this advice"));
    source(&mut warmed, &with("P1"), &query("I have a secret."));

    let fresh = Memory::transient().unwrap();
    fresh.copy_warmed(warmed.memory()).unwrap();
    assert_eq!((fresh.cache_size().unwrap(), fresh.personas(None).unwrap()), (3, vec![]));
    let (mut fresh, _) = adviser(fresh, echo);
    let found = ["Lovely morning.", "Where do you work?", "I must be off."]
        .map(|it| source(&mut fresh, &with("P2"), &query(it)));
    let plain =
        asked.all("social-suggest").into_iter().map(|it| if it.contains("cues") { Origin::Model } else { Cache });
    assert!(found.into_iter().eq(plain.take(3)), "{found:?}");
}

#[test]
fn the_evaluation_withholds_what_each_method_lacks_and_pairs_its_means() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let turns = json!([{ "speaker": "a", "text": "I keep bees." }, { "speaker": "b", "text": "I paint boats." }]);
    // One id twice: the turn that fails in the second must not be paired with that of the first.
    fs::write(&file, format!("{}\n{}", json!({ "id": 1, "turns": turns }), json!({ "id": 1, "turns": turns })))
        .unwrap();
    let mut judged = 0;
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), move |purpose, text| {
        let score = |word| if text.split("Suggestion:").last().unwrap().contains(word) { 5 } else { 1 };
        judged += usize::from(purpose == "social-judge");
        match purpose {
            "social-role" => Ok(json!({ "say": "Hello there." })),
            // Both tries at the very last score fail.
            "social-judge" if judged >= 20 => Ok(json!({ "cues": 9 })),
            "social-judge" => {
                Ok(json!({ "personalisation": score("bees"), "engagement": score("boats"), "cues": score("cues") }))
            }
            _ => echo(purpose, text),
        }
    });
    let plan = Plan { conversations: 2, turns: 2, ..Plan::default() };
    let evaluation = Evaluation::run(&mut adviser, &Script::open(file.path()).unwrap(), &plan, None, || {}).unwrap();
    assert_eq!((evaluation.rows.len(), evaluation.failures.len()), (19, 1));
    let expected = [[5.0; 3], [1.0, 1.0, 5.0], [5.0, 5.0, 1.0], [1.0; 3], [1.0; 3]];
    for ((summary, method), means) in evaluation.summary().iter().zip(Method::ALL).zip(expected) {
        assert_eq!((summary.method, summary.n, summary.means), (*method, 3, Some(means)));
    }
    assert_eq!(adviser.memory().personas(None).unwrap(), []);
}

#[test]
fn the_standard_error_is_over_conversations_and_not_turns() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, ["{\"id\": 1, \"turns\": []}"; 2].join("\n")).unwrap();
    let mut judged = 0;
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), move |purpose, text| match purpose {
        "social-role" => Ok(json!({ "say": "Hello there." })),
        "social-judge" => {
            judged += 1;
            Ok(json!({ "personalisation": if judged <= 10 { 1 } else { 5 }, "engagement": 2, "cues": 2 }))
        }
        _ => echo(purpose, text),
    });
    let script = Script::open(file.path()).unwrap();
    let mut errors = |conversations| {
        let plan = Plan { conversations, turns: 2, ..Plan::default() };
        Evaluation::run(&mut adviser, &script, &plan, None, || {}).unwrap().summary()[0].standard_errors
    };
    assert_eq!([errors(2), errors(1)], [Some([2.0, 0.0, 0.0]), None]);
}

/// Never answers unfinished speech.
struct Slow(mpsc::Sender<()>);

impl LanguageModel for Slow {
    fn answer(&mut self, request: Request, is_wanted: &dyn Fn() -> bool) -> Option<Result<String, Failure>> {
        let text = &request.messages.last().unwrap().text;
        if !text.contains("still speaking") {
            return Some(echo(&request.purpose, text).map(|answer| answer.to_string()));
        }
        self.0.send(()).unwrap();
        while is_wanted() {
            thread::sleep(Duration::from_millis(1));
        }
        None
    }
}

#[test]
fn a_worker_gives_up_half_a_sentence_for_the_whole_and_learns_before_it_ends() {
    let (folder, (began, begun)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    let path = folder.path().to_owned();
    let mut worker = Worker::start(move || Ok(adviser_with(Memory::open(&path)?, Slow(began))));
    worker.ask(&with("P1"), Query { is_partial: true, ..query("I paint") });
    begun.recv().unwrap();
    worker.ask(&with("P1"), Query { number: 2, ..query("I paint boats.") });
    assert!(matches!([worker.wait(), worker.wait()], [Some(News::Ready), Some(News::Advice(it))] if it.number == 2));
    worker.learn(&with("P1"), &[turn(Partner, "I paint boats.")]);
    drop(worker);
    assert_eq!(Memory::open(folder.path()).unwrap().personas(Some("P1")).unwrap()[0].facts[0].text, "I paint boats.");
}

/// Tells when it begins, and answers once the sender of its second channel is gone.
struct Held(mpsc::Sender<()>, mpsc::Receiver<()>);

impl LanguageModel for Held {
    fn answer(&mut self, request: Request, is_wanted: &dyn Fn() -> bool) -> Option<Result<String, Failure>> {
        self.0.send(()).unwrap();
        self.1.recv().unwrap_err();
        let text = &request.messages.last().unwrap().text;
        is_wanted().then(|| echo(&request.purpose, text).map(|answer| answer.to_string()))
    }
}

#[test]
fn a_worker_gives_up_no_answer_for_other_cues_on_the_same_words() {
    let ((began, begun), (hold, held)) = (mpsc::channel(), mpsc::channel());
    let mut worker = Worker::start(move || Ok(adviser_with(Memory::transient()?, Held(began, held))));
    worker.ask(&with("P1"), query("If you say so."));
    begun.recv().unwrap();
    worker.ask(&with("P1"), Query { number: 2, ..showing(Expression::Frowning, "If you say so.") });
    drop(hold);
    assert!(matches!([worker.wait(), worker.wait()], [Some(News::Ready), Some(News::Advice(it))] if it.number == 1));
    assert!(matches!(worker.wait(), Some(News::Advice(it)) if it.number == 2));
}
