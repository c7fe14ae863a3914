//! The check for order effects: whether a condition's place in a participant's order explains what participant and
//! condition leave unexplained. This is the period effect of a crossover design, and it holds with unequal groups.

use std::collections::BTreeSet;

use crate::{
    Person, Sample, Tested, Untestable,
    anova::FTest,
    is_noise,
    means::mean,
    scale,
    span::{Span, dot},
};

#[derive(Debug, Clone)]
pub(crate) struct OrderEffect {
    pub test: FTest,
    /// Of what came first, second and so on.
    pub means: Vec<f64>,
}

/// One participant in one condition.
struct Turn<'a> {
    condition: (&'a [usize], usize),
    place: usize,
    value: f64,
}

/// `None` where nothing is within participants, or the order is not known.
pub(crate) fn check(sample: &Sample) -> Option<Tested<OrderEffect>> {
    let is_ordered =
        |it: &Person| it.values.iter().zip(&it.turns).all(|(value, turn)| value.is_some() == turn.is_some());
    if sample.own_cells() < 2 || sample.complete().next().is_none() || !sample.complete().all(is_ordered) {
        return None;
    }
    let in_turns =
        |(_, parts): (usize, Vec<usize>)| sample.complete().map(|it| turns(it, &parts)).collect::<Option<Vec<_>>>();
    let people = sample.partitions().into_iter().find_map(in_turns);
    Some(people.ok_or(Untestable::Interleaved).and_then(|people| test(&people, sample)))
}

/// `parts` gives each cell's condition. `None` if two conditions overlap in time.
fn turns<'a>(person: &'a Person, parts: &[usize]) -> Option<Vec<Turn<'a>>> {
    let mut spans = Vec::new();
    for &part in BTreeSet::from_iter(parts) {
        let own = || (0..parts.len()).filter(|&cell| parts[cell] == part);
        let span = own().filter_map(|cell| person.turns[cell]).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        spans
            .extend(span.map(|span| (span, part, mean(&Vec::from_iter(own().filter_map(|cell| person.values[cell]))))));
    }
    spans.sort_by(|(a, ..), (b, ..)| a.0.total_cmp(&b.0));
    let is_blocked = spans.windows(2).all(|pair| pair[0].0.1 < pair[1].0.0);
    let turn = |(place, (_, part, value))| Turn { condition: (&person.levels[..], part), place, value };
    is_blocked.then(|| spans.into_iter().enumerate().map(turn).collect())
}

fn test(people: &[Vec<Turn>], sample: &Sample) -> Tested<OrderEffect> {
    // Taking out each participant's mean is the same as fitting a term for each.
    let centred = |of: &dyn Fn(&Turn) -> f64| {
        let own = people.iter().map(|turns| Vec::from_iter(turns.iter().map(of)));
        Vec::from_iter(
            own.map(|own| (mean(&own), own)).flat_map(|(mean, own)| own.into_iter().map(move |it| it - mean)),
        )
    };
    let (mut span, places) = (Span::default(), people[0].len());
    for condition in BTreeSet::from_iter(people.iter().flatten().map(|turn| turn.condition)) {
        span.add(centred(&|turn| f64::from(turn.condition == condition)));
    }
    let before = span.rank();
    (0..places).for_each(|place| span.add(centred(&|turn| f64::from(turn.place == place))));
    let (df1, df2) = (span.rank() - before, people.len() * (places - 1) - span.rank());
    if df2 == 0 {
        return Err(Untestable::TooFew);
    }
    if df1 == 0 {
        return Err(Untestable::OneOrder);
    }
    let values = centred(&|turn| turn.value);
    let (squares, rest) = (span.explained(before, &values), span.residual(values));
    let scale = scale(sample.complete().flat_map(|person| person.values.iter().flatten()));
    if is_noise((dot(&rest, &rest) / df2 as f64).sqrt(), scale) {
        return Err(Untestable::NoSpread);
    }
    let means = (0..places).map(|place| mean(&Vec::from_iter(people.iter().map(|turns| turns[place].value))));
    Ok(OrderEffect { test: FTest::new(squares, df1, dot(&rest, &rest), df2), means: means.collect() })
}
