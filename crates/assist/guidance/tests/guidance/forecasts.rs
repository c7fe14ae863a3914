//! Durations predicted from a table of past ones.

use std::collections::{BTreeMap, BTreeSet};

use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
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

/// A performance of the crowd's steps 1 to 10 with a pause after each, so many times as slow as the crowd.
fn day(recording: &str, person: &str, factor: f64) -> Vec<String> {
    let line = |step: u32| {
        let start_s = f64::from(1000 * step);
        format!("{recording},{person},soup,{step},{start_s},{}", start_s + factor * f64::from(10 * step))
    };
    (1..=10).map(line).collect()
}

fn performed(lines: &[impl AsRef<str>]) -> Table {
    let text = lines.iter().fold(History::PERFORMED.join(","), |text, line| text + "\n" + line.as_ref());
    Table::read(&Source::new("p.csv", &text), &History::PERFORMED).unwrap()
}

/// Eight people who are alike, each with a quick day, a usual one and a slow one.
fn changeable_crowd() -> Vec<String> {
    (0..24).flat_map(|at| day(&format!("r{at}"), &format!("p{}", at % 8), [0.8, 1.0, 1.25][at % 3])).collect()
}

fn online(lines: &[impl AsRef<str>]) -> Vec<Forecast> {
    History::fit(&table(&crowd(0))).unwrap().forecast_online(&performed(lines)).unwrap()
}

#[test]
fn a_slow_day_is_picked_up_within_three_steps_and_forgotten_the_next_day() {
    let slow = day("slow", "p0", 1.5);
    let history = History::fit(&performed(&changeable_crowd())).unwrap();
    let today = history.forecast_online(&performed(&slow)).unwrap();
    assert_eq!(today[0], history.forecast(&performed(&slow)).unwrap()[0]);
    assert!((9.5..10.5).contains(&today[0].predicted_s) && (56.0..61.0).contains(&today[3].predicted_s), "{today:?}");

    let named = performed(&[changeable_crowd(), slow].concat());
    let unnamed = named.rows().iter().map(|row| format!(",{}", row.cells[1..].join(",")));
    for history in [performed(&Vec::from_iter(unnamed)), named] {
        let next = History::fit(&history).unwrap().forecast(&performed(&day("next", "p0", 1.0))).unwrap();
        assert!((38.0..43.0).contains(&next[3].predicted_s), "{next:?}");
    }
}

#[test]
fn slow_steps_say_more_of_a_person_when_they_come_from_several_recordings() {
    let predicted_s = |recordings: usize| {
        let slow = day("", "new", 1.5).into_iter().enumerate().map(|(at, line)| format!("s{}{line}", at % recordings));
        let history = History::fit(&performed(&[changeable_crowd(), slow.collect()].concat())).unwrap();
        history.forecast(&performed(&day("next", "new", 1.0))).unwrap()[9].predicted_s
    };
    assert!(predicted_s(5) > 1.05 * predicted_s(1), "{} {}", predicted_s(5), predicted_s(1));
}

#[test]
fn a_row_depends_on_just_the_rows_of_its_recording_that_had_ended_when_it_started() {
    let rows = [
        ("a,p0", 4, 200, 250),
        ("a,p0", 1, 0, 15),
        ("b,p0", 1, 0, 30),
        ("A,P0", 3, 40, 210),
        ("a,p0", 2, 40, 70),
        ("a,p1", 2, 0, 30),
        ("a,p0", 5, 300, 360),
    ];
    let sources: [&[usize]; 7] = [&[1, 4], &[], &[], &[1], &[1], &[], &[0, 1, 3, 4]];
    let with_longer = |longer: Option<usize>| {
        let lines = rows.iter().enumerate().map(|(at, (names, step, start_s, end_s))| {
            format!("{names},soup,{step},{start_s},{}", end_s + if longer == Some(at) { 7 } else { 0 })
        });
        online(&Vec::from_iter(lines))
    };
    let (plain, changed) = (with_longer(None), Vec::from_iter((0..rows.len()).map(|at| with_longer(Some(at)))));
    for (row, sources) in sources.into_iter().enumerate() {
        let felt = (0..rows.len()).filter(|&other| changed[other][row] != plain[row]);
        assert_eq!(Vec::from_iter(felt), sources, "row {row}");
    }
}

#[test]
fn the_order_of_timed_rows_makes_no_difference_even_where_they_end_together() {
    let mut lines = ["a,p0,soup,1,0,90", "a,p0,soup,2,0,90", "a,p0,soup,9,50,90", "a,p0,soup,3,90,99"];
    let forwards = online(&lines);
    assert_ne!(forwards[3], online(&lines[3..])[0]);
    lines.reverse();
    assert_eq!(Vec::from_iter(online(&lines).into_iter().rev()), forwards);
}

#[test]
fn a_row_without_times_draws_on_those_above_it_and_only_a_row_that_took_time_teaches() {
    let (first, last) = ("a,p0,soup,1,0,20", "a,p0,soup,3,100,190");
    let expected = online(&[first, "a,p0,soup,2,30,50"])[1];
    for middle in ["a,p0,soup,2,,", "a,p0,soup,2,30,", "a,p0,soup,2,30,30"] {
        assert_eq!(online(&[first, middle, last])[1..], [expected, online(&[first, last])[1]], "{middle}");
    }
}

#[test]
fn a_step_that_nobody_has_done_says_little_about_the_pace() {
    let after = |first: &str| online(&[first, "a,new,soup,5,200,250"])[1].predicted_s.ln();
    let moved = |step: u32| after(&format!("a,new,soup,{step},0,70")) - after(&format!("a,new,soup,{step},0,40"));
    assert!(moved(99) > 0.0 && moved(99) < 0.3 * moved(5), "{} {}", moved(99), moved(5));
}

#[test]
fn a_performed_row_needs_a_recording_and_times_that_make_sense() {
    let history = History::fit(&table(&crowd(0))).unwrap();
    for (line, message) in [
        (",p0,soup,1,0,9", "`recording` is empty"),
        ("a,p0,soup,1,9,0", "before it starts"),
        ("a,p0,soup,1,,9", "only one"),
    ] {
        let error = history.forecast_online(&performed(&["a,p0,soup,2,0,", line])).unwrap_err().to_string();
        assert!(error.contains("p.csv:3") && error.contains(message), "{error}");
    }
}

/// A timed step of CaptainCook4D.
struct Real {
    /// With the columns [`History::PERFORMED`].
    line: String,
    recording: String,
    row: Row,
}

fn real_steps() -> Vec<Real> {
    let read = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        let seconds = cells[5].parse::<f64>().ok()? - cells[4].parse::<f64>().ok()?;
        let row = (cells[1].into(), cells[2].into(), cells[3].into(), seconds);
        Some(Real { line: cells[..6].join(","), recording: cells[0].into(), row })
    };
    shared("captaincook/performances.csv").lines().filter_map(read).collect()
}

/// How one step was predicted. Pairs are for before the performance, and online.
#[derive(Clone, Copy)]
struct Score {
    median_error_s: f64,
    errors_s: [f64; 2],
    covered: [bool; 2],
}

/// Predicts each fold from the others, and gives the scores of each recording.
fn cross_validate<K: Ord>(steps: &[Real], fold_of: impl Fn(&Real) -> K) -> Vec<Vec<Score>> {
    let mut scores = BTreeMap::<_, Vec<Score>>::new();
    for fold in BTreeSet::from_iter(steps.iter().map(&fold_of)) {
        let (test, train): (Vec<&Real>, Vec<&Real>) = steps.iter().partition(|step| fold_of(step) == fold);
        let mut by_step = BTreeMap::<_, Vec<f64>>::new();
        train.iter().for_each(|Real { row, .. }| by_step.entry((&row.1, &row.2)).or_default().push(row.3));
        let overall_s = median(train.iter().map(|step| step.row.3).collect());
        let [history, planned] = [&train, &test].map(|it| performed(&Vec::from_iter(it.iter().map(|it| &it.line))));
        let history = History::fit(&history).unwrap();
        let (before, online) = (history.forecast(&planned).unwrap(), history.forecast_online(&planned).unwrap());
        for (at, Real { recording, row, .. }) in test.into_iter().enumerate() {
            scores.entry(recording).or_default().push(Score {
                median_error_s: (by_step.get(&(&row.1, &row.2)).cloned().map_or(overall_s, median) - row.3).abs(),
                errors_s: [before[at], online[at]].map(|it| (it.predicted_s - row.3).abs()),
                covered: [before[at], online[at]].map(|it| (it.low_s..=it.high_s).contains(&row.3)),
            });
        }
    }
    scores.into_values().collect()
}

fn mean(recordings: &[Vec<Score>], value: impl Fn(&Score) -> f64) -> f64 {
    recordings.iter().flatten().map(value).sum::<f64>() / recordings.iter().flatten().count() as f64
}

/// By how many percent the mean absolute error is smaller than the median's.
fn gain(recordings: &[Vec<Score>], mode: usize) -> f64 {
    100.0 * (1.0 - mean(recordings, |it| it.errors_s[mode]) / mean(recordings, |it| it.median_error_s))
}

/// Prints the figures, with the middle 95% of the gains when the recordings are drawn again with replacement.
fn check(name: &str, recordings: &[Vec<Score>], least_gains: [f64; 2]) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    println!("{name}: the median errs by {:.2} s", mean(recordings, |it| it.median_error_s));
    for (mode, label) in ["before", "online"].into_iter().enumerate() {
        let mut redraw = || Vec::from_iter(recordings.iter().map(|_| recordings.choose(&mut random).unwrap().clone()));
        let mut gains = Vec::from_iter((0..1000).map(|_| gain(&redraw(), mode)));
        gains.sort_by(f64::total_cmp);
        let (error_s, gain) = (mean(recordings, |it| it.errors_s[mode]), gain(recordings, mode));
        let (covered, low, high) = (100.0 * mean(recordings, |it| f64::from(it.covered[mode])), gains[25], gains[974]);
        println!("{name}, {label}: {error_s:.2} s, {gain:.1}% better ({low:.1} to {high:.1}), {covered:.1}% covered");
        assert!(gain > least_gains[mode] && (75.0..=85.0).contains(&covered), "{name}, {label}");
    }
}

#[sightline_public_data::test]
fn real_cooks_are_predicted_better_than_by_the_median_in_every_split_of_recordings() {
    let steps = real_steps();
    let mut recordings = Vec::from_iter(BTreeSet::from_iter(steps.iter().map(|step| &step.recording)));
    let (mut random, mut all) = (ChaCha8Rng::seed_from_u64(0), vec![Vec::new(); recordings.len()]);
    for split in 1..=20 {
        recordings.shuffle(&mut random);
        let folds = BTreeMap::from_iter(recordings.iter().copied().zip((0..5).cycle()));
        let scores = cross_validate(&steps, |step| folds[&step.recording]);
        let (before, online) = (gain(&scores, 0), gain(&scores, 1));
        println!("split {split}: {before:.1}% better, {online:.1}% online");
        assert!(before > 2.0 && online > 5.0);
        all.iter_mut().zip(scores).for_each(|(all, scores)| all.extend(scores));
    }
    check("a fifth of the recordings", &all, [4.0, 7.0]);
}

#[sightline_public_data::test]
fn real_cooks_get_honest_intervals_for_a_new_recording_person_or_recipe() {
    let steps = real_steps();
    check("one recording", &cross_validate(&steps, |step| step.recording.clone()), [3.0, 6.0]);
    check("one person", &cross_validate(&steps, |step| step.row.0.clone()), [1.0, 7.0]);
    check("one recipe", &cross_validate(&steps, |step| step.row.1.clone()), [0.0, 1.0]);
}
