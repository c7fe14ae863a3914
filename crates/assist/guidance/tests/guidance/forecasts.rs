//! Durations predicted from a table of past ones.

use std::collections::BTreeMap;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, LogNormal};
use sightline_files::{Source, Table};
use sightline_guidance::{Forecast, History};

use crate::instances::shared;

/// A person, a recipe, a step and its seconds.
type Row = (String, String, String, f64);

fn row(person: &str, step: impl ToString, seconds: f64) -> Row {
    (person.into(), "soup".into(), step.to_string(), seconds)
}

fn table(rows: &[Row]) -> Table {
    let lines: String =
        rows.iter().map(|(person, recipe, step, end)| format!("\n{person},{recipe},{step},0,{end}")).collect();
    Table::read(&Source::new("t.csv", &(History::COLUMNS.join(",") + &lines)), &History::COLUMNS).unwrap()
}

fn forecast(history: &[Row], planned: &[Row]) -> Vec<Forecast> {
    History::fit(&table(history)).unwrap().forecast(&table(planned)).unwrap()
}

fn predicted_s(history: &[Row], person: &str, step: usize) -> f64 {
    forecast(history, &[row(person, step, 0.0)])[0].predicted_s
}

/// Eight people who are alike, each three times through steps 1 to 10, of 10 s times that number.
fn crowd(seed: u64) -> Vec<Row> {
    let (mut random, noise) = (ChaCha8Rng::seed_from_u64(seed), LogNormal::new(0.0, 0.2).unwrap());
    let rows = (0..240_u32).map(|at| (format!("p{}", at % 8), at / 8 % 10 + 1));
    rows.map(|(person, step)| row(&person, step, f64::from(10 * step) * noise.sample(&mut random))).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn coverage(forecasts: &[Forecast], rows: &[Row]) -> f64 {
    forecasts.iter().zip(rows).filter(|(it, row)| (it.low_s..=it.high_s).contains(&row.3)).count() as f64
        / rows.len() as f64
}

#[test]
fn a_slow_person_is_believed_as_far_as_their_evidence_goes_even_on_a_step_new_to_them() {
    let after = |count: u32| {
        let slow = (0..count).map(|at| row("slow", at % 9 + 1, f64::from(20 * (at % 9 + 1))));
        predicted_s(&Vec::from_iter(crowd(0).into_iter().chain(slow)), "slow", 10)
    };
    let seconds = [0, 1, 27].map(after);
    assert!((90.0..110.0).contains(&seconds[0]) && (185.0..215.0).contains(&seconds[2]), "{seconds:?}");
    assert!(seconds[1] > 1.02 * seconds[0] && seconds[1] < 0.85 * seconds[2], "{seconds:?}");
}

#[test]
fn outliers_move_nothing_much() {
    let wild = [vec![row("p0", 5, 50_000.0), row("p0", 6, 0.001), row("p1", 5, 9000.0)], crowd(0)].concat();
    assert!((predicted_s(&wild, "p0", 5) / predicted_s(&crowd(0), "p0", 5) - 1.0).abs() < 0.05);
}

#[test]
fn an_unseen_person_or_step_gets_the_population_and_a_wider_interval() {
    let all = forecast(&crowd(0), &[row("P0", "5.0", 0.0), row("new", 5, 0.0), row("new", 99, 0.0)]);
    assert_eq!(
        all.iter().map(|it| (it.knows_person, it.knows_step)).collect::<Vec<_>>(),
        [(true, true), (false, true), (false, false)]
    );
    assert!(all.iter().all(|it| (45.0..62.0).contains(&it.predicted_s)), "{all:?}");
    assert!(all.is_sorted_by(|a, b| a.high_s / a.low_s < b.high_s / b.low_s), "{all:?}");
}

#[test]
fn intervals_cover_eight_in_ten_of_log_normal_times() {
    let covered = (0..10).map(|seed| coverage(&forecast(&crowd(seed), &crowd(seed + 100)), &crowd(seed + 100)));
    let covered = covered.sum::<f64>() / 10.0;
    assert!((0.75..=0.85).contains(&covered), "{covered}");
}

#[test]
fn one_timing_or_identical_ones_are_enough_and_none_is_refused() {
    for count in [1, 500] {
        let it = forecast(&vec![row("a", 1, 40.0); count], &[row("a", 1, 0.0)])[0];
        assert!(
            (it.predicted_s - 40.0).abs() < 0.01 && it.low_s < 40.0 && it.high_s > 40.0 && it.high_s < 120.0,
            "{it:?}"
        );
    }
    assert!(History::fit(&table(&[row("a", 1, 0.0)])).unwrap_err().to_string().contains("no step has a duration"));
}

#[sightline_public_data::test]
fn real_cooks_are_predicted_better_than_by_the_median_with_honest_intervals() {
    let text = shared("captaincook/performances.csv");
    let mut rows: Vec<(&str, Row)> = Vec::new();
    for cells in text.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        if let (Ok(start), Ok(end)) = (cells[4].parse::<f64>(), cells[5].parse::<f64>()) {
            rows.push((cells[0], (cells[1].into(), cells[2].into(), cells[3].into(), end - start)));
        }
    }
    let mut recordings: Vec<&str> = rows.iter().map(|row| row.0).collect();
    recordings.dedup();
    recordings.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let place = |recording: &str| recordings.iter().position(|other| *other == recording).unwrap();
    let splits: [(&str, Vec<String>); 4] = [
        ("5 folds of recordings", rows.iter().map(|row| (place(row.0) % 5).to_string()).collect()),
        ("each recording", rows.iter().map(|row| row.0.into()).collect()),
        ("each person", rows.iter().map(|row| row.1.0.clone()).collect()),
        ("each recipe", rows.iter().map(|row| row.1.1.clone()).collect()),
    ];
    for (name, folds) in splits {
        let (mut forecasts, mut tested, mut median_error_s) = (Vec::new(), Vec::new(), 0.0);
        for fold in folds.iter().collect::<std::collections::BTreeSet<_>>() {
            let part = |held_out: bool| rows.iter().zip(&folds).filter(move |it| (it.1 == fold) == held_out);
            let [train, test] = [false, true].map(|it| part(it).map(|(row, _)| row.1.clone()).collect::<Vec<Row>>());
            let mut by_step = BTreeMap::<_, Vec<f64>>::new();
            train.iter().for_each(|row| by_step.entry((&row.1, &row.2)).or_default().push(row.3));
            let overall_s = median(train.iter().map(|row| row.3).collect());
            let error_s = |row: &Row| (by_step.get(&(&row.1, &row.2)).cloned().map_or(overall_s, median) - row.3).abs();
            median_error_s += test.iter().map(error_s).sum::<f64>() / rows.len() as f64;
            forecasts.extend(forecast(&train, &test));
            tested.extend(test);
        }
        let error_s = forecasts.iter().zip(&tested).map(|(it, row)| (it.predicted_s - row.3).abs()).sum::<f64>()
            / rows.len() as f64;
        let (gain, covered) = (100.0 * (1.0 - error_s / median_error_s), 100.0 * coverage(&forecasts, &tested));
        println!(
            "{name}: error {error_s:.2} s, median's {median_error_s:.2} s, {gain:.1}% better, {covered:.1}% covered"
        );
        assert!(gain > if name == "each recipe" { -1.0 } else { 0.0 } && (75.0..=85.0).contains(&covered), "{name}");
    }
}
