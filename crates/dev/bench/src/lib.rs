//! What the benchmarks share: quantiles, a process's memory, and the rows that `scripts/bench` gathers into one table.

use std::fs;

/// What a figure is held against, in its own unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// Nothing: it is only reported.
    Untargeted,
    /// It should be less.
    Under(f64),
    /// It should be as much or more.
    AtLeast(f64),
}

/// Prints a row of the table.
pub fn figure(work: &str, value: f64, unit: &str, target: Target) {
    println!("figure: {}", row(work, value, unit, target));
}

fn row(work: &str, value: f64, unit: &str, target: Target) -> String {
    let (target, is_met) = match target {
        Target::Untargeted => (String::new(), true),
        Target::Under(most) => (format!("under {most}"), value < most),
        Target::AtLeast(least) => (format!("at least {least}"), value >= least),
    };
    let digits = [0.01, 0.1, 1.0, 10.0].iter().filter(|limit| value.abs() < **limit).count();
    let measured = format!("{value:.digits$} {unit}");
    format!("| {work} | {} | {}{target} |", measured.trim_end(), if is_met { "" } else { "**Missed**: " })
}

/// The value that a `share` of the values do not exceed, between two where it falls so. Not a number of no values.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let place = values.len().saturating_sub(1) as f64 * share;
    let at = |index: f64| values.get(index as usize).copied().unwrap_or(f64::NAN);
    (at(place.floor()) + at(place.ceil())) / 2.0
}

/// A process's resident memory now, in MB. Only Linux tells it.
pub fn memory_mb(process: u32) -> Option<f64> {
    status_mb(process, "VmRSS:")
}

/// The most that [`memory_mb`] has been.
pub fn peak_memory_mb(process: u32) -> Option<f64> {
    status_mb(process, "VmHWM:")
}

fn status_mb(process: u32, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once(field)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::{Target::*, *};

    #[test]
    fn a_row_marks_a_missed_target_and_a_figure_that_was_not_had() {
        assert_eq!(row("Frame", 4.52, "ms", Under(2.0)), "| Frame | 4.5 ms | **Missed**: under 2 |");
        assert_eq!(row("Recall", 0.61, "", AtLeast(0.55)), "| Recall | 0.61 | at least 0.55 |");
        assert_eq!(row("Cached", 0.0021, "ms", Untargeted), "| Cached | 0.0021 ms |  |");
        assert!(row("Memory", f64::NAN, "MB", Under(300.0)).contains("Missed"));
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_two() {
        assert_eq!([0.0, 0.5, 1.0].map(|share| quantile([4.0, 1.0, 2.0, 3.0], share)), [1.0, 2.5, 4.0]);
    }
}
