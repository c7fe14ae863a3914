//! How often the model finds an effect that is not there, and one that is.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_stats::*;

use crate::factor;

const LATIN: [&[usize]; 4] = [&[0, 1, 3, 2], &[1, 2, 0, 3], &[2, 3, 1, 0], &[3, 0, 2, 1]];

/// Participants differ with an SD of 80 s, and gain 60 s from their first period to their last.
#[derive(Clone)]
struct Study {
    name: &'static str,
    /// Each order of conditions, with how many have it. Orders of one condition make groups.
    orders: Vec<(&'static [usize], usize)>,
    /// Of each condition.
    sds: Vec<f64>,
    /// The chance that a cell has no value.
    lost: f64,
    /// Of the first condition.
    effect: f64,
    /// Above 0, four conditions are two factors, and the first has an effect of this SD on each participant.
    slope: f64,
}

fn crossover(name: &'static str, counts: [usize; 2], sds: [f64; 2], lost: f64) -> Study {
    Study {
        name,
        orders: vec![(&[0, 1], counts[0]), (&[1, 0], counts[1])],
        sds: sds.into(),
        lost,
        effect: 0.0,
        slope: 0.0,
    }
}

fn square(name: &'static str, counts: [usize; 4], sds: [f64; 4], lost: f64) -> Study {
    Study { name, orders: LATIN.into_iter().zip(counts).collect(), sds: sds.into(), lost, effect: 0.0, slope: 0.0 }
}

fn groups(name: &'static str, counts: [usize; 2], sds: [f64; 2]) -> Study {
    Study {
        name,
        orders: vec![(&[0], counts[0]), (&[1], counts[1])],
        sds: sds.into(),
        lost: 0.0,
        effect: 0.0,
        slope: 0.0,
    }
}

/// Percentages of the runs.
#[derive(Debug, Default)]
struct Rates {
    /// Of the F test of the condition.
    effect: f64,
    /// Of any pair, with Holm's correction.
    any_pair: f64,
    /// Of the pair for which it is highest, without a correction.
    worst_pair: f64,
    unequal: f64,
}

impl Study {
    fn sample(&self, random: &mut ChaCha8Rng) -> Sample {
        let (mut observations, between) = (Vec::new(), self.orders[0].0.len() == 1);
        let orders = self.orders.iter().flat_map(|&(order, count)| std::iter::repeat_n(order, count));
        for (person, order) in orders.enumerate() {
            let own = if between { 0.0 } else { 80.0 * random.sample::<f64, _>(StandardNormal) };
            let slope = self.slope * random.sample::<f64, _>(StandardNormal);
            for (period, &level) in order.iter().enumerate() {
                let practice = 60.0 * (period as f64 / (order.len().max(2) - 1) as f64).sqrt();
                let noise = self.sds[level] * random.sample::<f64, _>(StandardNormal);
                let value = 400.0 + own + slope * ((level / 2) as f64 - 0.5) - practice
                    + noise
                    + if level == 0 { self.effect } else { 0.0 };
                let (value, order) = ((!random.random_bool(self.lost)).then_some(value), Some(period as f64));
                let levels = if self.slope > 0.0 { vec![level / 2, level % 2] } else { vec![level] };
                observations.push(Observation { participant: person.to_string(), levels, value, order });
            }
        }
        let factors = if self.slope > 0.0 {
            vec![factor("a", false, 2), factor("b", false, 2)]
        } else {
            vec![factor("a", between, self.sds.len())]
        };
        Sample::new(factors, observations).unwrap()
    }

    fn rates(&self, runs: usize, variances: Option<Variances>) -> Rates {
        self.rates_of(runs, |sample| sample.model_with(variances))
    }

    fn rates_of(&self, runs: usize, fit: impl Fn(&Sample) -> Result<FittedModel, Untestable>) -> Rates {
        let (mut random, mut rates, mut pairs) = (ChaCha8Rng::seed_from_u64(20), Rates::default(), [0.0; 6]);
        let share = |is_so: bool| f64::from(is_so) * 100.0 / runs as f64;
        for _ in 0..runs {
            let Ok(model) = fit(&self.sample(&mut random)) else { continue };
            let first = model.contrasts.iter().take(model.contrasts[0].family);
            rates.effect += share(model.effects[0].test.is_ok_and(|test| test.p < 0.05));
            rates.any_pair += share(first.clone().any(|it| it.test.is_ok_and(|test| test.p_holm < 0.05)));
            rates.unequal += share(model.variances == Variances::Unequal);
            for (rate, pair) in pairs.iter_mut().zip(first) {
                *rate += share(pair.test.is_ok_and(|test| test.p < 0.05));
            }
        }
        Rates { worst_pair: pairs.into_iter().fold(0.0, f64::max), ..rates }
    }
}

fn null_studies() -> Vec<Study> {
    vec![
        crossover("orders at 9 to 3", [9, 3], [25.0, 25.0], 0.0),
        crossover("orders at 9 to 3, 15% missing, SDs 1:4", [9, 3], [12.0, 48.0], 0.15),
        square("four conditions, uneven orders, 10% missing", [5, 3, 2, 2], [25.0; 4], 0.1),
        square("the same with SDs 1:5:5:1", [5, 3, 2, 2], [8.0, 40.0, 40.0, 8.0], 0.1),
        square("four conditions, SDs 1:1:1:4", [3; 4], [12.0, 12.0, 12.0, 48.0], 0.0),
        groups("groups of 6 and 18, SDs 3:1", [6, 18], [75.0, 25.0]),
    ]
}

#[test]
fn false_positives_stay_under_six_and_a_half_percent() {
    for study in null_studies() {
        let rates = study.rates(1000, None);
        assert!((2.5..6.5).contains(&rates.effect) && rates.any_pair < 6.5, "{}: {rates:?}", study.name);
    }
}

#[test]
fn one_variance_would_not_do() {
    let rates = null_studies()[4].rates(1000, Some(Variances::Equal));
    assert!(rates.effect > 6.5 && rates.worst_pair > 10.0, "{rates:?}");
}

#[test]
fn a_planned_contrast_holds_its_level_where_the_check_misses_unequal_variances() {
    let study = square("SDs 1:2:2:1", [3; 4], [15.0, 30.0, 30.0, 15.0], 0.0);
    let [checked, planned] =
        [Sample::model, Sample::model_for_contrasts].map(|fit| study.rates_of(2000, fit).worst_pair);
    assert!(checked > 6.5 && planned < 6.5, "{checked} {planned}");
}

fn practised() -> Study {
    Study { effect: 40.0, ..crossover("an effect of 40 s, SD 25 s", [6, 6], [25.0, 25.0], 0.0) }
}

#[test]
fn twelve_people_show_forty_seconds_beside_sixty_of_practice() {
    let rates = practised().rates(1500, None);
    assert!(rates.effect >= 90.0, "{rates:?}");
}

#[test]
#[ignore = "slow: it prints the table of docs/evaluation/statistics.md"]
fn rates_of_many_runs() {
    let more = [
        square("four conditions, SDs 1:3:3:1", [3; 4], [15.0, 45.0, 45.0, 15.0], 0.0),
        square("four conditions, SDs 1:2:2:1", [3; 4], [15.0, 30.0, 30.0, 15.0], 0.0),
        square("four conditions, SDs 1:1:1:2", [3; 4], [15.0, 15.0, 15.0, 30.0], 0.0),
        square("four conditions, 8 people, SDs 1:5:5:1", [2; 4], [8.0, 40.0, 40.0, 8.0], 0.0),
        Study { slope: 30.0, ..square("two factors, one affecting each person differently", [3; 4], [15.0; 4], 0.0) },
        practised(),
    ];
    for study in null_studies().into_iter().chain(more) {
        for variances in [None, Some(Variances::Equal)] {
            println!("{}, {variances:?}: {:.1?}", study.name, study.rates(10_000, variances));
        }
        println!("{}, planned: {:.1?}", study.name, study.rates_of(10_000, Sample::model_for_contrasts));
    }
}
