//! One call of each real model: `scripts/local-llm run cargo test --workspace --test llm -- --ignored`.

use std::io::Cursor;

use serde_json::{Value, json};
use sightline_dispatch::Dispatcher;
use sightline_files::Source;
use sightline_llm::{Jobs, Prompt, Settings, Voicing};
use sightline_tick::{Message, Needs, Picture, Request, Role};

use crate::{
    PATIENCE, answers,
    lab::{Lab, ask, events, has_finished_speaking, said},
};

fn request(prompt: &str, values: &Value) -> Request {
    let mut request = Prompt::read_for(&Source::new("smoke", prompt), values).unwrap().request(values).unwrap();
    (request.deadline, request.temperature) = (8 * PATIENCE, Some(0.0));
    request
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_chat_model_keeps_to_a_schema() {
    let sentence = "The printers of Venice were the first to use a small roman type";
    let words = Vec::from_iter(sentence.split(' '));
    let mut jobs = Jobs::new(&Settings::load().unwrap());
    let prompt = include_str!("../../../../../assets/prompts/keywords.toml");
    jobs.ask(1, request(prompt, &json!({ "sentence": sentence, "words": words })));
    let (_, answer) = answers(&mut jobs).0.remove(0);
    let chosen: Value = serde_json::from_str(&answer.result.unwrap()).unwrap();
    assert!(
        chosen["keywords"].as_array().unwrap().iter().any(|word| word == "Venice" || word == "printers"),
        "{chosen}"
    );
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn a_prompt_that_the_server_cuts_down_fails_and_a_long_one_that_it_has_cached_does_not() {
    let mut jobs = Jobs::new(&Settings::load().unwrap());
    let mut answer = |earlier_words: usize| {
        let mut request = crate::request(&"the cat sat on a mat ".repeat(earlier_words / 6));
        request.messages.extend(crate::request("Is that about a cat? Answer yes or no.").messages);
        (request.deadline, request.temperature, request.schema) =
            (8 * PATIENCE, Some(0.0), Some(json!({ "enum": ["yes", "no"] })));
        request.messages.insert(1, Message::new(Role::Assistant, "I see."));
        jobs.ask(1, request);
        answers(&mut jobs).0.remove(0).1.result
    };
    assert!(answer(6000).unwrap_err().message.contains("OLLAMA_CONTEXT_LENGTH"));
    assert!(answer(1020).is_ok() && answer(1020).is_ok());
}

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_vision_model_sees_a_picture_in_a_trial_that_is_recorded_and_verifies() {
    let is_disc = |x: u32, y: u32| x.abs_diff(256).pow(2) + y.abs_diff(256).pow(2) < 150 * 150;
    let picture =
        image::RgbImage::from_fn(512, 512, |x, y| if is_disc(x, y) { [20, 160, 30] } else { [255; 3] }.into());
    let mut jpeg = Cursor::new(Vec::new());
    picture.write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let prompt = include_str!("../../../../../assets/prompts/answer.toml");
    let mut request = request(prompt, &json!({ "question": "What colour is the circle?" }));
    request.messages.last_mut().unwrap().pictures.push(Picture(jpeg.into_inner().into()));

    let mut lab = Lab::new([ask(0, 1, request)]);
    let mut dispatcher = Dispatcher::new(Settings::load().unwrap(), Needs::default(), Voicing::Silent);
    lab.run(&mut dispatcher, has_finished_speaking);
    assert_eq!(dispatcher.tally().failure, None);
    let records = lab.close();
    let answer = &events(&records, "model_answered")[0];
    assert!(said(&records)[0].1.to_lowercase().contains("green"), "{answer}");
    assert!(answer["prompt_tokens"].as_u64() > Some(64) && answer["reply_tokens"].as_u64() > Some(0), "{answer}");
    assert!(answer["first_text_s"].as_f64().unwrap() <= answer["latency_s"].as_f64().unwrap());
    // A simulation does not outrun the model: the wait lasted no longer on the trial's clock than it really did.
    let tick_of = |kind| records.iter().find(|it| !events(std::slice::from_ref(it), kind).is_empty()).unwrap().0;
    let waited_s = sightline_tick::seconds(tick_of("model_answered") - tick_of("model_asked"));
    assert!(waited_s < answer["latency_s"].as_f64().unwrap() + 1.0, "{waited_s} {answer}");
}
