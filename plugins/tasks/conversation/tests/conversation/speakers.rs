//! Who is speaking, on simulated signals.

use std::{f64::consts::TAU, fs};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_conversation::speaker::{
    Calibration, Energy, Floor,
    Party::{Partner, Wearer},
    Sample, Sensor, Span, Vibration, read_stream, spans_of_file,
};

const S: u64 = 1_000_000;

/// The wearer speaks in every other 6 s, while swaying at 1 Hz on a floor that hums at 40 Hz.
fn table(rate_hz: u32, speech: f64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let rows = (0..24 * rate_hz).map(|at| {
        let t_s = (f64::from(at) + random.random_range(0.0..0.3)) / f64::from(rate_hz);
        let wave = |hertz: f64| (TAU * hertz * t_s).sin();
        let jaw = if t_s % 12.0 < 6.0 { speech * wave(5.5) } else { 0.0 };
        format!(
            "{t_s:.5},{:.4},{:.4},{:.4}\n",
            0.5 * wave(1.0),
            9.81 + jaw,
            0.3 * wave(40.0) + random.random_range(-0.02..0.02)
        )
    });
    String::from_iter(["t_s,ax,ay,az\n".to_owned()].into_iter().chain(rows))
}

fn spans(text: &str) -> Result<Vec<Span>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    spans_of_file(file.path(), 0.0..=6.0, 6.5..=12.0).map(|(_, spans)| spans).map_err(|problem| problem.to_string())
}

#[test]
fn only_the_band_counts_and_its_energy_is_the_mean_square() {
    let energy = |hertz: f64| {
        let mut vibration = Vibration::default();
        let sample = |at: u64| Sample {
            time_us: at * 2146,
            acceleration: [9.81, (TAU * hertz * at as f64 * 0.002146).sin(), 0.0],
        };
        Vec::from_iter((0..4660).filter_map(|at| vibration.feel(sample(at))))
            .iter()
            .rev()
            .take(20)
            .map(|it| it.value)
            .sum::<f64>()
            / 20.0
    };
    assert!(
        (energy(5.5) - 0.5).abs() < 0.02 && (energy(3.0) - 0.25).abs() < 0.02 && (energy(10.0) - 0.25).abs() < 0.02
    );
    assert!(energy(1.0) < 0.001 && energy(30.0) < 0.001);
}

#[test]
fn a_calibration_finds_the_turns_after_it_however_the_file_is_saved() {
    for rate_hz in [100, 466] {
        let (text, found) = (table(rate_hz, 0.2), spans(&table(rate_hz, 0.2)).unwrap());
        assert!(found.iter().map(|span| span.speaker).eq([Wearer, Partner, Wearer, Partner]), "{found:?}");
        assert!(found.iter().zip([0.0, 6.0, 12.0, 18.0]).all(|(span, start_s)| (span.start_s - start_s).abs() < 0.7));
        let european = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n").to_uppercase();
        assert_eq!(spans(&format!("\u{feff}Glasses, left arm\r\n\r\n{european};;;\r\n")).unwrap(), found);
    }
}

#[test]
fn a_calibration_tells_its_false_accepts_from_its_false_rejects() {
    let windows = |values: [f64; 8]| values.map(|value| Energy { start_us: 0, end_us: 300_000, value });
    let (speaking, silent) = ([0.1, 0.1, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 20.0]);
    let found = Calibration::find(&windows(speaking), &windows(silent)).unwrap();
    assert_eq!([found.false_accept_rate, found.false_reject_rate, found.accuracy], [0.125, 0.25, 0.8125]);
}

#[test]
fn what_cannot_be_trusted_is_refused() {
    let good = table(100, 0.2);
    for (text, cause) in [
        (table(100, 0.0), "does not tell speech from silence"),
        (table(15, 0.2), "25 or more samples a second"),
        (format!("{good}1,0,0,0\n"), ":2402: `t_s` goes backwards"),
        (format!("{good}25,0,x,0\n"), ":2402: `ay` is `x`"),
        (good.replace("az", "z"), "no column `az`"),
    ] {
        assert!(spans(&text).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_stream_goes_on_past_a_bad_line_and_tells_whose_a_sentence_was() {
    let text = format!("Sensor ready\n{}", table(100, 0.2).replace(',', ";").replacen("\n1.", "\noops\n1.", 1));
    let (samples, problems): (Vec<_>, Vec<_>) = read_stream("port", text.as_bytes()).partition(Result::is_ok);
    assert_eq!((samples.len(), problems[0].as_ref().unwrap_err().line, problems.len()), (2400, Some(103), 1));
    let mut vibration = Vibration::default();
    let energies = Vec::from_iter(samples.into_iter().filter_map(|sample| vibration.feel(sample.unwrap())));
    let (calibration, mut floor) =
        (Calibration::find(&energies[..18], &energies[22..38]).unwrap(), Floor::new(Sensor::Imu));
    energies.iter().for_each(|energy| floor.feel(*energy, &calibration));
    let who = |from, to| floor.who(from * S, to * S).map(|it| (it.party, it.source));
    assert_eq!(
        [who(13, 19), who(17, 23), who(30, 31)],
        [Some((Wearer, Sensor::Imu)), Some((Partner, Sensor::Imu)), None]
    );
}

#[test]
fn a_button_tells_too() {
    let mut floor = Floor::new(Sensor::Button);
    floor.press(2 * S, true);
    floor.press(5 * S, false);
    let who = |from, to| floor.who(from * S, to * S).map(|it| (it.party, it.share)).unwrap();
    assert_eq!([who(0, 2), who(2, 6), who(8, 8)], [(Partner, 1.0), (Wearer, 0.75), (Partner, 1.0)]);
}
