//! Inputs that come from the microphone, a language model, the voice, a phone or the camera, on disk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{
    Answer, Cost, Failure, Fault, Heard, InputFrame, PhoneAct, PhoneInput, Reading, Reply, Sentence, Sight, Spoken,
    Still,
};

use crate::grid;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Arrival {
    pub tick: u64,
    news: News,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum News {
    /// A first guess at what is being said.
    HeardPartial(String),
    /// A sentence, timed on the recording's clock.
    HeardSentence { text: String, start_us: u64, end_us: u64, keywords: Vec<String> },
    /// Sound that was not transcribed.
    HeardLost { start_us: u64, end_us: u64 },
    /// All that was said before the trial's order of that number has been told.
    HeardSettled(u64),
    /// A piece of a model's answer.
    ReplyText { request: u64, text: String },
    /// The end of a request. Times are since it was asked.
    ReplyDone {
        request: u64,
        text: String,
        failure: Option<StoredFailure>,
        model: String,
        attempts: u32,
        first_text_us: Option<u64>,
        latency_us: u64,
        prompt_tokens: Option<u32>,
        reply_tokens: Option<u32>,
    },
    /// The voice began a sentence.
    SpeechBegan(String),
    /// The voice passed over a sentence.
    SpeechFailed { sentence: String, message: String },
    /// The voice has said all.
    SpeechFinished,
    /// A button on the phone was tapped, at this time on the recording's clock.
    PhoneTap { time_us: u64, button: u32, double: bool },
    /// The phone's field holds this text, or held it when it was entered.
    PhoneText { time_us: u64, text: String, entered: bool },
    /// The id of the picture that the footage now is.
    Footage(u64),
    /// Why there is no footage.
    NoFootage(String),
    /// The ids of a shot's pictures, narrowest first, or why there are none.
    Crops { shot: u64, pictures: Vec<u64>, failure: Option<String> },
    /// News from the task's own aide, in the task's own form.
    Aide(serde_json::Value),
    /// A sample of a stream that the task reads, timed on the recording's clock.
    Reading { stream: String, time_us: u64, values: serde_json::Map<String, serde_json::Value> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredFailure {
    fault: String,
    message: String,
}

impl Arrival {
    /// Those of a tick's frame.
    #[warn(clippy::wildcard_enum_match_arm, reason = "a new kind must not pass unnoticed")]
    pub fn all(tick: u64, frame: &InputFrame) -> impl Iterator<Item = Self> {
        let heard = frame.heard.iter().cloned().map(|heard| match heard {
            Heard::Partial(text) => News::HeardPartial(text),
            Heard::Settled(number) => News::HeardSettled(number),
            Heard::Lost { start_us, end_us } => News::HeardLost { start_us, end_us },
            Heard::Sentence(Sentence { text, start_us, end_us, keywords }) => {
                News::HeardSentence { text, start_us, end_us, keywords }
            }
            _ => unreachable!("every kind is listed"),
        });
        let replies = frame.replies.iter().cloned().map(|reply| match reply {
            Reply::Text(request, text) => News::ReplyText { request, text },
            Reply::Done(request, answer) => done(request, answer),
            _ => unreachable!("every kind is listed"),
        });
        let spoken = frame.spoken.iter().cloned().map(|spoken| match spoken {
            Spoken::Began(sentence) => News::SpeechBegan(sentence),
            Spoken::Failed { sentence, message } => News::SpeechFailed { sentence, message },
            Spoken::Finished => News::SpeechFinished,
            _ => unreachable!("every kind is listed"),
        });
        let phone = frame.phone.iter().cloned().map(|PhoneInput { time_us, act }| match act {
            PhoneAct::Tap(button) => News::PhoneTap { time_us, button, double: false },
            PhoneAct::DoubleTap(button) => News::PhoneTap { time_us, button, double: true },
            PhoneAct::Typed(text) => News::PhoneText { time_us, text, entered: false },
            PhoneAct::Entered(text) => News::PhoneText { time_us, text, entered: true },
            _ => unreachable!("every kind is listed"),
        });
        let sights = frame.sights.iter().cloned().map(|sight| match sight {
            Sight::Frame(still) => News::Footage(still.id()),
            Sight::Dark(why) => News::NoFootage(why),
            Sight::Crops(shot, crops) => {
                News::Crops { shot, pictures: crops.iter().flatten().map(Still::id).collect(), failure: crops.err() }
            }
            _ => unreachable!("every kind is listed"),
        });
        heard
            .chain(replies)
            .chain(spoken)
            .chain(phone)
            .chain(sights)
            .chain(frame.news.iter().cloned().map(News::Aide))
            .chain(frame.readings.iter().cloned().map(|Reading { stream, time_us, values }| News::Reading {
                stream,
                time_us,
                values,
            }))
            .map(move |news| Self { tick, news })
    }

    /// Puts it back into its tick's frame.
    pub fn add_to(&self, frame: &mut InputFrame) {
        match self.news.clone() {
            News::HeardPartial(text) => frame.heard.push(Heard::Partial(text)),
            News::HeardSentence { text, start_us, end_us, keywords } => {
                frame.heard.push(Heard::Sentence(Sentence { text, start_us, end_us, keywords }));
            }
            News::HeardLost { start_us, end_us } => frame.heard.push(Heard::Lost { start_us, end_us }),
            News::HeardSettled(number) => frame.heard.push(Heard::Settled(number)),
            News::Aide(news) => frame.news.push(news),
            News::Reading { stream, time_us, values } => frame.readings.push(Reading { stream, time_us, values }),
            News::Footage(id) => frame.sights.push(Sight::Frame(id.into())),
            News::NoFootage(why) => frame.sights.push(Sight::Dark(why)),
            News::Crops { shot, pictures, failure } => {
                let crops = pictures.into_iter().map(Still::from).collect();
                frame.sights.push(Sight::Crops(shot, failure.map_or(Ok(crops), Err)));
            }
            News::ReplyText { request, text } => frame.replies.push(Reply::Text(request, text)),
            News::ReplyDone {
                request,
                text,
                failure,
                model,
                attempts,
                first_text_us,
                latency_us,
                prompt_tokens,
                reply_tokens,
            } => {
                let result = match failure {
                    None => Ok(text),
                    Some(StoredFailure { fault, message }) => {
                        Err(Failure { fault: grid::named(&fault).unwrap_or(Fault::Server), message, text })
                    }
                };
                let cost = Cost { model, attempts, first_text_us, latency_us, prompt_tokens, reply_tokens };
                frame.replies.push(Reply::Done(request, Answer { result, cost }));
            }
            News::SpeechBegan(sentence) => frame.spoken.push(Spoken::Began(sentence)),
            News::SpeechFailed { sentence, message } => frame.spoken.push(Spoken::Failed { sentence, message }),
            News::SpeechFinished => frame.spoken.push(Spoken::Finished),
            News::PhoneTap { time_us, button, double } => {
                let act = if double { PhoneAct::DoubleTap(button) } else { PhoneAct::Tap(button) };
                frame.phone.push(PhoneInput { time_us, act });
            }
            News::PhoneText { time_us, text, entered } => {
                let act = if entered { PhoneAct::Entered(text) } else { PhoneAct::Typed(text) };
                frame.phone.push(PhoneInput { time_us, act });
            }
        }
    }
}

fn done(request: u64, Answer { result, cost }: Answer) -> News {
    let (text, failure) = match result {
        Ok(text) => (text, None),
        Err(Failure { fault, message, text }) => (text, Some(StoredFailure { fault: grid::name_of(fault), message })),
    };
    let Cost { model, attempts, first_text_us, latency_us, prompt_tokens, reply_tokens } = cost;
    News::ReplyDone { request, text, failure, model, attempts, first_text_us, latency_us, prompt_tokens, reply_tokens }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_of_the_phones_the_cameras_and_an_aides_arrivals_is_read() {
        let stored: Vec<Arrival> = serde_json::from_str(include_str!("../tests/fixtures/arrivals-1.json")).unwrap();
        let mut frame = InputFrame::default();
        stored.iter().for_each(|arrival| arrival.add_to(&mut frame));
        let acts =
            [PhoneAct::Tap(4), PhoneAct::DoubleTap(4), PhoneAct::Typed("be".into()), PhoneAct::Entered("bees".into())];
        let expected = InputFrame {
            heard: vec![Heard::Settled(3)],
            phone: acts.into_iter().zip(1..).map(|(act, time_us)| PhoneInput { time_us, act }).collect(),
            sights: vec![
                Sight::Frame(7.into()),
                Sight::Dark("unplugged".into()),
                Sight::Crops(5, Ok(vec![8.into()])),
                Sight::Crops(6, Err("dark".into())),
            ],
            news: vec![serde_json::json!({ "any": "thing" })],
            ..InputFrame::default()
        };
        assert_eq!(frame, expected);
    }
}
