//! What a study file says about the gaze: its `[validation]`, and which conditions that comes before.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use sightline_files::{Problems, Source, Spanned, suggest};
use sightline_gaze::Limits;

use crate::{Run, file::Short};

/// A shorter dwell would choose whatever is read.
pub(crate) const DWELL_S: RangeInclusive<f64> = 0.3..=5.0;

/// The check of the eye tracker, and the most that it allows.
#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct Validation {
    /// How many points are shown: 5, or by default 9.
    #[schemars(with = "Option<u32>", extend("enum" = [5, 9]))]
    points: Option<Spanned<u32>>,
    /// How far the outer points are to each side of the middle one, and above and below it. By default 15.
    #[schemars(with = "Option<f64>")]
    spread_deg: Option<Spanned<f64>>,
    /// The angle between a point and the mean gaze at it, averaged over the points. By default 2.
    #[schemars(with = "Option<f64>")]
    accuracy_deg: Option<Spanned<f64>>,
    /// That angle at any one point. By default twice `accuracy_deg`.
    #[schemars(with = "Option<f64>")]
    worst_point_deg: Option<Spanned<f64>>,
    /// The root mean square of the angles between successive samples. By default 1.
    #[schemars(with = "Option<f64>")]
    precision_deg: Option<Spanned<f64>>,
    /// The share of the samples that have no gaze. By default 20.
    #[schemars(with = "Option<f64>")]
    data_loss_percent: Option<Spanned<f64>>,
}

impl Validation {
    pub fn limits(&self, source: &Source, problems: &mut Problems) -> Limits {
        if let Some(points) = self.points.as_ref().filter(|points| ![5, 9].contains(points.get_ref())) {
            problems.push(source.problem(points.span(), format!("`points` is {points}"), "Give 5 or 9."));
        }
        let mut read = |key, value, range, usual| number(source, key, value, range, problems).unwrap_or(usual);
        let (usual, angles) = (Limits::default(), || 0.01..=45.0);
        let accuracy_deg = read("accuracy_deg", &self.accuracy_deg, angles(), usual.accuracy_deg);
        Limits {
            points: self.points.as_ref().map_or(usual.points, |points| *points.get_ref() as usize),
            spread_deg: read("spread_deg", &self.spread_deg, 5.0..=25.0, usual.spread_deg),
            accuracy_deg,
            worst_point_deg: read("worst_point_deg", &self.worst_point_deg, angles(), 2.0 * accuracy_deg),
            precision_deg: read("precision_deg", &self.precision_deg, angles(), usual.precision_deg),
            data_loss_percent: read("data_loss_percent", &self.data_loss_percent, 0.0..=100.0, usual.data_loss_percent),
        }
    }

    /// A place in it, if it says anything.
    pub fn span(&self) -> Option<std::ops::Range<usize>> {
        let numbers =
            [&self.spread_deg, &self.accuracy_deg, &self.worst_point_deg, &self.precision_deg, &self.data_loss_percent];
        self.points.iter().map(Spanned::span).chain(numbers.into_iter().flatten().map(Spanned::span)).next()
    }
}

/// A number that, if it is given, must be in `range`.
pub(crate) fn number(
    source: &Source,
    key: &str,
    value: &Option<Spanned<f64>>,
    range: RangeInclusive<f64>,
    problems: &mut Problems,
) -> Option<f64> {
    let value = value.as_ref()?;
    if !range.contains(value.get_ref()) {
        let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
        problems.push(source.problem(value.span(), format!("`{key}` is {value}"), remedy));
    }
    Some(*value.get_ref())
}

/// Marks those of a block's runs that its `validate_gaze` means.
pub(crate) fn mark(source: &Source, which: &Spanned<Short<Vec<String>>>, runs: &mut [Run], problems: &mut Problems) {
    let names = match which.get_ref() {
        Short::Plain(Value::Bool(all)) => return runs.iter_mut().for_each(|run| run.validates_gaze = *all),
        Short::Plain(name) => &vec![crate::factor::spell(name)],
        Short::Full(names) => names,
    };
    let own = |run: &Run| Vec::from_iter(run.levels.values().chain([&run.condition]).cloned());
    for name in names.iter().map(|name| name.trim()) {
        let is_meant = |run: &Run| own(run).iter().any(|own| own.eq_ignore_ascii_case(name));
        runs.iter_mut().for_each(|run| run.validates_gaze |= is_meant(run));
        if !runs.iter().any(is_meant) {
            let known = Vec::from_iter(runs.iter().flat_map(own).filter(|name| !name.is_empty()));
            let remedy = match known.is_empty() {
                true => "Write `validate_gaze = true`, since nothing varies in it.".into(),
                false => suggest(name, known.iter().map(String::as_str)),
            };
            problems.push(source.problem(
                which.span(),
                format!("this block has no condition or level `{name}`"),
                remedy,
            ));
        }
    }
}
