//! Weather and news, fetched before a conversation.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::words::one_line;

const OPEN_METEO: &str = "https://api.open-meteo.com/v1/forecast";
const PATIENCE: Duration = Duration::from_secs(4);
const MAX_BYTES: u64 = 4 << 20;
const HEADLINES: usize = 3;
const MAX_HEADLINE_CHARS: usize = 160;

/// Where a briefing comes from. Nothing is fetched that is not set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outlets {
    /// Latitude and longitude in degrees, as in `48.2,16.4`.
    pub weather_at: Option<String>,
    /// In place of Open-Meteo's public address.
    pub weather_url: Option<String>,
    /// The address of an RSS, Atom or JSON feed.
    pub news_feed: Option<String>,
}

/// Topics for small talk.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// As in `rain, 12 °C`.
    pub weather: Option<String>,
    /// The newest headlines.
    pub news: Vec<String>,
}

impl Outlets {
    /// This machine's.
    pub fn of(settings: &sightline_llm::Settings) -> Self {
        let [weather_at, weather_url, news_feed] =
            [&settings.weather_at, &settings.weather_url, &settings.news_feed].map(Clone::clone);
        Self { weather_at, weather_url, news_feed }
    }
}

impl Briefing {
    /// Blocks for at most 4 s. What cannot be had is left out, and told of in a line for the operator.
    pub fn fetch(outlets: &Outlets) -> (Self, Vec<String>) {
        let (weather, news) = std::thread::scope(|scope| {
            let url = outlets.weather_url.as_deref().unwrap_or(OPEN_METEO);
            let weather =
                scope.spawn(move || outlets.weather_at.as_deref().map(|place| weather(url, place)).transpose());
            let news = outlets.news_feed.as_deref().map(news).transpose();
            (weather.join().unwrap_or_else(|_| Err("fetching it failed".into())), news)
        });
        let causes = [("weather", weather.as_ref().err()), ("news", news.as_ref().err())];
        let notices =
            causes.iter().filter_map(|(what, cause)| Some(format!("Going on without the {what}: {}.", (*cause)?)));
        let notices = notices.collect();
        (Self { weather: weather.ok().flatten(), news: news.ok().flatten().unwrap_or_default() }, notices)
    }
}

fn weather(url: &str, place: &str) -> Result<String, String> {
    let degrees = Vec::from_iter(place.split(',').map(|part| part.trim().parse::<f64>().ok()));
    let [Some(latitude @ -90.0..=90.0), Some(longitude @ -180.0..=180.0)] = degrees[..] else {
        return Err(format!("`weather_at` is `{place}`, and not a latitude and a longitude such as 48.2,16.4"));
    };
    let joint = if url.contains('?') { '&' } else { '?' };
    let url = format!("{url}{joint}latitude={latitude}&longitude={longitude}&current=temperature_2m,weather_code");
    let reply: Value = serde_json::from_slice(
        &sightline_model_store::get(&url, PATIENCE, MAX_BYTES).map_err(|error| error.to_string())?,
    )
    .unwrap_or_default();
    let sky = reply["current"]["weather_code"].as_u64().and_then(sky).map(String::from);
    let warmth = reply["current"]["temperature_2m"].as_f64().map(|celsius| format!("{} °C", celsius.round() as i64));
    let parts = Vec::from_iter(sky.into_iter().chain(warmth));
    (!parts.is_empty()).then(|| parts.join(", ")).ok_or_else(|| "the reply holds none".into())
}

/// By the World Meteorological Organization's code.
fn sky(code: u64) -> Option<&'static str> {
    Some(match code {
        0 | 1 => "clear",
        2 => "partly cloudy",
        3 => "overcast",
        45 | 48 => "fog",
        51..=57 => "drizzle",
        61..=67 => "rain",
        71..=77 | 85 | 86 => "snow",
        80..=82 => "showers",
        95..=99 => "thunderstorm",
        _ => return None,
    })
}

fn news(url: &str) -> Result<Vec<String>, String> {
    let bytes = sightline_model_store::get(url, PATIENCE, MAX_BYTES).map_err(|error| error.to_string())?;
    let mut entries = feed_rs::parser::parse(bytes.as_slice()).map_err(|error| error.to_string())?.entries;
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.published.or(entry.updated)));
    let titles = entries.into_iter().filter_map(|entry| Some(one_line(&entry.title?.content)));
    let titles = titles.filter(|title| !title.is_empty()).take(HEADLINES);
    Ok(titles.map(|title| title.chars().take(MAX_HEADLINE_CHARS).collect()).collect())
}
