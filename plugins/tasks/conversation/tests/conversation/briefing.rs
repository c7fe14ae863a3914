//! Weather and news, from a server on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread::{self, JoinHandle},
};

use sightline_conversation::{Briefing, Outlets};

/// Its address, and the first line of the one request that it answers.
fn serve(status: u16, body: &'static str) -> (Option<String>, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/path", listener.local_addr().unwrap());
    let served = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let head =
            Vec::from_iter(BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        write!(stream, "HTTP/1.1 {status} Done\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        head[0].clone()
    });
    (Some(address), served)
}

#[test]
fn the_weather_and_the_newest_headlines_are_fetched() {
    let (weather_url, asked) = serve(200, r#"{"current": {"temperature_2m": -0.2, "weather_code": 71}}"#);
    let feed = "<rss version='2.0'><channel><title>Town</title>\
        <item><title>Old bridge shut</title><pubDate>Mon, 01 Jun 2026 08:00:00 GMT</pubDate></item>\
        <item><title>Fish &amp; chips\nreturn</title><pubDate>Tue, 02 Jun 2026 08:00:00 GMT</pubDate></item></channel></rss>";
    let fetched = Briefing::fetch(&Outlets {
        weather_at: Some("48.2, -16.4".into()),
        weather_url,
        news_feed: serve(200, feed).0,
    });
    let news = vec!["Fish & chips return".into(), "Old bridge shut".into()];
    assert_eq!(fetched, (Briefing { weather: Some("snow, 0 °C".into()), news }, vec![]));
    assert!(
        asked
            .join()
            .unwrap()
            .starts_with("GET /path?latitude=48.2&longitude=-16.4&current=temperature_2m,weather_code ")
    );
}

#[test]
fn what_fails_is_left_out_and_told_of() {
    assert_eq!(Briefing::fetch(&Outlets::default()), (Briefing::default(), vec![]));
    for (place, status, body) in
        [("1,2", 429, "{}"), ("1,2", 200, r#"{"current": {"weather_code": null}}"#), ("Oslo", 200, "")]
    {
        let (weather_url, news_feed) = (serve(status, body).0, serve(status, "<html>").0);
        let (briefing, notices) = Briefing::fetch(&Outlets { weather_at: Some(place.into()), weather_url, news_feed });
        assert_eq!((briefing, notices.len()), (Briefing::default(), 2));
    }
}
