//! `sightline keywords`: each sentence with its keywords, in JSON Lines, as soon as it is ready.

use anyhow::Result;
use serde_json::json;
use sightline_tick::Sentence;

use super::transcribe::{Args, listen};

pub fn run(args: Args) -> Result<()> {
    listen(args, |Sentence { text, start_us, end_us, keywords }| {
        let [start_s, end_s] = [start_us, end_us].map(|time_us| time_us as f64 / 1e6);
        json!({ "sentence": text, "keywords": keywords, "speech_start_s": start_s, "speech_end_s": end_s }).to_string()
    })
}
