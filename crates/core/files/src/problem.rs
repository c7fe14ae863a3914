//! What is wrong with a file, and how to mend it.

use std::fmt;

/// One fault in one file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file as the user named it, or `built-in …`.
    pub file: String,
    /// Counted from 1. Absent when the fault is not in the text, such as a missing file.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    /// Whether a setting's name is at fault, whatever its value. In a table, that is a fault of the header.
    #[doc(hidden)]
    pub is_of_name: bool,
}

impl Problem {
    /// A fault of a whole file.
    pub fn of_file(file: impl fmt::Display, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: file.to_string(), line: None, message: message.into(), remedy: remedy.into(), is_of_name: false }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}\n    {}", self.file, self.message, self.remedy),
            None => write!(f, "{}: {}\n    {}", self.file, self.message, self.remedy),
        }
    }
}

/// Every fault found so far, in file and line order and without repeats.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Adds a fault.
    pub fn push(&mut self, problem: Problem) {
        if let Err(at) = self.0.binary_search(&problem) {
            self.0.insert(at, problem);
        }
    }

    /// Gives the value of `result`, or keeps its faults so that checking can go on.
    pub fn take<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|found| found.into().0.into_iter().for_each(|problem| self.push(problem))).ok()
    }

    /// `value` if nothing is wrong.
    pub fn or<T>(self, value: T) -> Result<T, Problems> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Whether nothing is wrong.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The faults.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

/// The remedy for an unknown name: the nearest known one, or else the list.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "Declare it first.".into(),
        Some(nearest) if likeness(nearest) >= 0.6 => format!("Did you mean `{nearest}`?"),
        Some(_) => format!("Use one of: {}.", known.join(", ")),
    }
}
