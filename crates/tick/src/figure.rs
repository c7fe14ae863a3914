//! What a task adds to the report. It goes into each recording, so the report needs no task.

/// A figure that the report draws from a task's events or measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Figure {
    /// A lane for each trial of each participant, with bars and marks from its events.
    Timeline {
        /// Its heading.
        title: &'static str,
        /// The kind of event that starts a bar and ends the one before.
        start: &'static str,
        /// The kind of event that ends a bar of the same name.
        end: &'static str,
        /// The field of both that names the bar. The part before its first `.` decides the colour.
        field: &'static str,
        /// The kinds of event that are marked, each with its label.
        marks: &'static [(&'static str, &'static str)],
    },
    /// Measures of one unit side by side for each participant, tested against each other.
    Comparison {
        /// Its heading.
        title: &'static str,
        /// The measures, each with its label.
        measures: &'static [(&'static str, &'static str)],
    },
}
