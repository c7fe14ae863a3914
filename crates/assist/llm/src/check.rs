//! Tries a model before a trial, so that it is loaded and its dialect is known.

use std::{io::Cursor, time::Duration};

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use sightline_settings::Settings;
use sightline_tick::{Answer, Failure, Fault, Message, Needs, Picture, Priority, Probe, Reply, Request, Role};

use crate::{Error, Jobs, chat, dialect::Dialect};

/// The start of an answer shows that the server takes a request.
const TRIED_TOKENS: u32 = 24;

fn ask(settings: &Settings, messages: Vec<Message>, schema: Option<serde_json::Value>) -> Result<Answer, Error> {
    let mut request = Request::new("check", messages);
    (request.max_tokens, request.temperature, request.schema) = (TRIED_TOKENS, Some(0.0), schema);
    ask_patiently(settings, request)
}

/// Allows for a server that has yet to load its model.
pub(crate) fn ask_patiently(settings: &Settings, mut request: Request) -> Result<Answer, Error> {
    let mut jobs = Jobs::new(settings);
    // Text that is not streamed can be asked for again.
    (request.deadline, request.priority) = (request.deadline.max(Duration::from_secs(120)), Priority::Background);
    jobs.ask(0, request);
    match std::iter::from_fn(|| jobs.wait()).last() {
        Some(Reply::Done(_, answer)) => Ok(answer),
        _ => Err(Error::Request("no answer".into())),
    }
}

/// A small picture of one colour.
pub fn plain_picture(colour: [u8; 3]) -> Picture {
    let mut png = Cursor::new(Vec::new());
    // Writing to memory does not fail.
    drop(RgbImage::from_pixel(64, 64, Rgb(colour)).write_to(&mut png, ImageFormat::Png));
    Picture(png.into_inner().into())
}

/// Sends a study's models the first of its `probes` of each purpose, or a request of our own where it has none. Blocks.
pub fn check_study(settings: &Settings, needs: Needs, probes: Vec<Probe>) -> Result<(), Error> {
    let mut requests: Vec<Request> = Vec::new();
    for Probe { request, .. } in probes {
        requests.extend(requests.iter().all(|known| known.purpose != request.purpose).then_some(request));
    }
    for (_, vision) in [(needs.chat, false), (needs.vision, true)].into_iter().filter(|(is_needed, _)| *is_needed) {
        let must_prove_sight = vision && settings.vision_model.is_none();
        if must_prove_sight || requests.iter().all(|request| chat::has_pictures(request) != vision) {
            check_model(settings, vision)?;
        }
    }
    for mut request in requests {
        request.max_tokens = request.max_tokens.min(TRIED_TOKENS);
        match ask_patiently(settings, request)?.result {
            // How well it answers is for `doctor --model` to say.
            Err(failure) if failure.fault == Fault::Malformed && !failure.text.is_empty() => {}
            result => drop(words(result)?),
        }
    }
    Ok(())
}

/// A model that has more to say than the limit allows works too.
fn words(result: Result<String, Failure>) -> Result<String, Error> {
    result.or_else(|it| {
        if it.fault == Fault::Cut && !it.text.trim().is_empty() { Ok(it.text) } else { Err(Error::Request(it.message)) }
    })
}

/// With the chat model as the vision model, if there is no other and it proves to see. Blocks while it asks.
pub fn with_sight(mut settings: Settings) -> Result<Settings, Error> {
    if settings.vision_model.is_none() && settings.chat_model.is_some() {
        check_model(&settings, true)?;
        settings.vision_model.clone_from(&settings.chat_model);
    }
    Ok(settings)
}

/// Asks the chat model, or else the `vision` model, for a word and then for JSON. Blocks. Tells how it went.
pub fn check_model(settings: &Settings, vision: bool) -> Result<String, Error> {
    let mut question = Message::new(Role::User, "Say one word.");
    if vision {
        let pictures = vec![plain_picture([0, 170, 0])];
        question = Message { pictures, ..Message::new(Role::User, "Name the picture's colour.") };
    }
    let (service, model) = (chat::service(settings)?, chat::model(settings, vision)?);
    let only = Settings { chat_model: Some(model.into()), vision_model: Some(model.into()), ..settings.clone() };
    let Answer { result, cost } = ask(&only, vec![question], None)?;
    let is_green = words(result)?.to_lowercase().contains("green");
    if vision && settings.vision_model.is_none() {
        let mut dialect = Dialect::of(&service, model);
        dialect.sees = is_green;
        dialect.remember(&service, model);
        is_green.then_some(()).ok_or_else(|| Error::Blind(cost.model.clone()))?;
    }

    let colours = json!({ "type": "array", "items": { "type": "string", "enum": ["red", "blue"] }, "minItems": 1, "maxItems": 1 });
    let schema = json!({ "type": "object", "properties": { "colours": colours }, "required": ["colours"], "additionalProperties": false });
    let question = vec![Message::new(Role::System, "Answer in JSON."), Message::new(Role::User, "The sky's colour?")];
    let in_json = ask(&only, question, Some(schema))?.result;
    let mut told = format!("{} answered in {:.1} s", cost.model, cost.latency_us as f64 / 1e6);
    match in_json {
        Err(failure) if matches!(failure.fault, Fault::Malformed | Fault::Cut) => {
            told += ", but did not keep to a schema"
        }
        other => drop(words(other)?),
    }
    let changes = Dialect::of(&service, model).changes();
    Ok(if changes.is_empty() { told } else { format!("{told}. It is asked with {changes}") })
}
