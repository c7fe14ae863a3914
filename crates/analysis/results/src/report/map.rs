//! A measure by place: for each condition a grid of means, on one scale of colour.

use std::collections::BTreeMap;

use sightline_stats::{digits_for, fixed};
use sightline_svg::{INK, Svg, fitted};

use super::distinct;

const MOST_PLACES: usize = 25;
const MOST_GRIDS: usize = 16;
const WIDTH: f64 = 720.0;
const LEFT: f64 = 52.0;
const GAP: f64 = 14.0;
/// From the least to the most, growing darker all the way, so that it reads in grey too.
const RAMP: [[f64; 3]; 3] = [[247.0, 251.0, 255.0], [107.0, 174.0, 214.0], [8.0, 48.0, 107.0]];

/// One trial's value.
pub(super) struct Point<'a> {
    pub condition: usize,
    pub participant: &'a str,
    /// To the right and up.
    pub place: [f64; 2],
    pub value: f64,
}

/// The names are those of the conditions, and of the measure and the two axes with their units.
pub(super) fn draw(
    points: &[Point],
    conditions: &[String],
    [label, across, up]: [&str; 3],
    simulated: bool,
) -> Result<String, String> {
    let [xs, ys] = [0, 1].map(|axis| {
        let mut places = Vec::from_iter(points.iter().map(|point| point.place[axis]));
        places.sort_by(f64::total_cmp);
        places.dedup();
        places
    });
    if points.is_empty() || xs.len().max(ys.len()) > MOST_PLACES || conditions.len() > MOST_GRIDS {
        return Err(format!(
            "it takes 1 to {MOST_PLACES} values each of {across} and {up}, and {MOST_GRIDS} conditions"
        ));
    }
    let means = means(points, &xs, &ys);
    let (low, high) = means.values().fold((0.0_f64, 0.0_f64), |(low, high), &mean| (low.min(mean), high.max(mean)));
    let share = |mean: f64| if high > low { (mean - low) / (high - low) } else { 0.0 };
    let digits = digits_for([high - low]) - usize::from(high - low >= 2.0) - usize::from(high - low >= 100.0);

    let in_row = ((WIDTH - LEFT) / (30.0 * xs.len() as f64 + GAP)).clamp(1.0, conditions.len() as f64) as usize;
    let cell = (((WIDTH - LEFT) / in_row as f64 - GAP) / xs.len() as f64).min(44.0);
    let [wide, tall] = [xs.len(), ys.len()].map(|count| cell * count as f64);
    let mut svg = Svg::new();
    for (at, name) in conditions.iter().enumerate() {
        let [left, top] = [LEFT + (at % in_row) as f64 * (wide + GAP), 44.0 + (at / in_row) as f64 * (tall + 50.0)];
        let corner = |column: usize, row: usize| [left + cell * column as f64, top + tall - cell * (row + 1) as f64];
        svg.text([left + wide / 2.0, top - 12.0], "middle", &fitted(name, wide));
        for (&(_, column, row), &mean) in means.range((at, 0, 0)..(at + 1, 0, 0)) {
            let ([x, y], ink) = (corner(column, row), if share(mean) > 0.6 { "#fff" } else { INK });
            let (side, fill) = (cell - 1.0, shade(share(mean)));
            svg.add(format!("<path d='M{x:.1} {y:.1}h{side:.1}v{side:.1}h-{side:.1}z' fill='{fill}'/>"));
            svg.add(format!("<g fill='{ink}' font-size='11'>"));
            svg.text([x + side / 2.0, y + side / 2.0], "middle", &fixed(mean, digits));
            svg.add("</g>".into());
        }
        let tick = |place: f64| fixed(place, usize::from(place.fract() != 0.0));
        for (column, &x) in xs.iter().enumerate() {
            svg.text([corner(column, 0)[0] + cell / 2.0, top + tall + 9.0], "middle", &tick(x));
        }
        for (row, &y) in ys.iter().enumerate().filter(|_| at % in_row == 0) {
            svg.text([left - 5.0, corner(0, row)[1] + cell / 2.0], "end", &tick(y));
        }
    }
    let rows = conditions.len().div_ceil(in_row) as f64;
    let (right, bottom) = (LEFT + in_row as f64 * (wide + GAP), 44.0 + rows * (tall + 50.0) - 50.0);
    svg.text([(LEFT + right - GAP) / 2.0, bottom + 28.0], "middle", across);
    svg.turned([12.0, (44.0 + bottom) / 2.0], 90, "middle", up);
    svg.text([LEFT, 11.0], "start", &fitted(label, right - LEFT - 130.0));
    Ok(svg.finish([right.max(320.0), bottom + 42.0], label, simulated))
}

/// By condition, column and row: the mean of the participants' means, so that each counts the same.
fn means(points: &[Point], xs: &[f64], ys: &[f64]) -> BTreeMap<(usize, usize, usize), f64> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let mut cells = BTreeMap::<_, Vec<&Point>>::new();
    for point in points {
        let [column, row] = [(xs, 0), (ys, 1)].map(|(all, axis)| all.partition_point(|&it| it < point.place[axis]));
        cells.entry((point.condition, column, row)).or_default().push(point);
    }
    let of_cell = |points: &[&Point]| {
        let own = |id| mean(&Vec::from_iter(points.iter().filter(|it| it.participant == id).map(|it| it.value)));
        mean(&Vec::from_iter(distinct(points.iter().map(|it| it.participant)).into_iter().map(own)))
    };
    cells.iter().map(|(&cell, points)| (cell, of_cell(points))).collect()
}

fn shade(share: f64) -> String {
    let (from, part) = if share < 0.5 { (0, share * 2.0) } else { (1, share * 2.0 - 1.0) };
    let [red, green, blue] = [0, 1, 2].map(|at| (RAMP[from][at] * (1.0 - part) + RAMP[from + 1][at] * part) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_participant_counts_once_in_a_place() {
        let point = |participant, x, value| Point { condition: 0, participant, place: [x, 5.0], value };
        let points = [point("a", -1.0, 1.0), point("a", -1.0, 3.0), point("b", -1.0, 8.0), point("a", 1.0, 4.0)];
        assert_eq!(Vec::from_iter(means(&points, &[-1.0, 1.0], &[5.0])), [((0, 0, 0), 5.0), ((0, 1, 0), 4.0)]);
    }
}
