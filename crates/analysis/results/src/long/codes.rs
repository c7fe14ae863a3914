//! Words and numbers that stand for a missing value.

use std::collections::BTreeSet;

use sightline_files::Problem;

use super::Reading;

/// What SPSS, Stata, SAS, Excel, pandas and people write, beyond what every table takes for missing.
const WORDS: [&str; 14] =
    ["#null!", ".", "#div/0!", "#value!", "#num!", "#nv", "<na>", "none", "missing", "n.a.", "?", "--", "–", "—"];

/// Such as 99, -999, 9998, -88, 777, -99.9, -9 or -1.
fn is_like_a_code(value: f64) -> bool {
    let digits = value.abs().to_string().replace('.', "");
    let (most, last) = digits.split_at(digits.len() - 1);
    let is_nines = most.bytes().all(|digit| digit == b'9') && "789".contains(last);
    let is_repeated = "678".contains(last) && most.chars().all(|digit| last.starts_with(digit));
    let is_whole = value.fract() == 0.0;
    match value.abs() {
        1.0 | 9.0 => value < 0.0,
        60.0.. => is_nines && (is_whole || last == "9") || is_repeated && is_whole,
        _ => false,
    }
}

#[derive(PartialEq)]
enum Verdict {
    Real,
    Doubtful,
    Missing,
}

/// `others` are the column's values that look like no code, sorted.
fn judge(code: f64, others: &[f64]) -> Verdict {
    let [least, _, .., most] = *others else { return Verdict::Real };
    let (range, gap) = (most - least, (least - code).max(code - most));
    let wholes = others.iter().filter(|value| value.fract() == 0.0).count();
    let (is_far, has_decimals) = (gap > 2.0 * range, 5 * wholes < others.len());
    let is_impossible = code < 0.0 && least >= 0.0;
    match code {
        _ if gap <= 0.0 => Verdict::Real,
        ..=-77.0 if is_far && least >= 0.0 => Verdict::Missing,
        ..=-997.0 if is_impossible || is_far && has_decimals => Verdict::Missing,
        // The next step of a scale or of a difference in points.
        -1.0 if least <= 0.0 => Verdict::Real,
        _ if is_impossible => Verdict::Doubtful,
        _ if is_far && code.abs() > 1.5 * most.abs().max(least.abs()) => Verdict::Doubtful,
        _ if has_decimals && code.abs() >= 997.0 => Verdict::Doubtful,
        _ => Verdict::Real,
    }
}

impl Reading<'_> {
    /// A column's numbers, without the codes for missing ones. Unless the caller has `declared` the codes, a
    /// number that can only be a code is taken for one, and one that may be is refused.
    pub(super) fn numbers(&mut self, column: usize, declared: Option<&[String]>) -> Result<Vec<Option<f64>>, Problem> {
        let (name, listed) = (self.table.columns()[column].clone(), declared.unwrap_or_default());
        let is_word = |cell: &str| {
            WORDS.into_iter().chain(listed.iter().map(|it| it.trim())).any(|it| it.eq_ignore_ascii_case(cell))
        };
        let mut values = if self.cells(column).any(is_word) {
            let mut rest = self.table.clone();
            rest.retain(|row| !is_word(&row.cells[column]));
            let mut numbers = rest.numbers(column)?.into_iter();
            Vec::from_iter(self.cells(column).map(|cell| if is_word(cell) { None } else { numbers.next().flatten() }))
        } else {
            self.table.numbers(column)?
        };
        let mut codes = Vec::from_iter(listed.iter().filter_map(|code| code.trim().parse::<f64>().ok()));
        if declared.is_none() && !self.is_own() {
            let (mut suspects, mut others): (Vec<f64>, Vec<f64>) =
                values.iter().flatten().partition(|it| is_like_a_code(**it));
            [&mut suspects, &mut others].into_iter().for_each(|all| all.sort_by(f64::total_cmp));
            suspects.dedup();
            for code in suspects {
                match judge(code, &others) {
                    Verdict::Real => {}
                    Verdict::Missing => codes.push(code),
                    Verdict::Doubtful => {
                        let row = &self.table.rows()[values.iter().position(|it| *it == Some(code)).unwrap_or(0)];
                        let (least, most) = (others[0], others[others.len() - 1]);
                        let message = format!(
                            "`{name}` is {code}, which may be a code for a missing value: the others are from \
                             {least} to {most}"
                        );
                        let all = Vec::from_iter(codes.iter().chain([&code]).map(f64::to_string)).join(",");
                        let remedy = format!("Add --missing={all} if it is one, or --missing=none if it was measured.");
                        return Err(self.table.problem(row.line, message, remedy));
                    }
                }
            }
        }
        let (mut count, mut found) = (0, BTreeSet::new());
        for (value, cell) in values.iter_mut().zip(self.cells(column)) {
            if is_word(cell) && !cell.is_empty() || value.is_some_and(|value| codes.contains(&value)) {
                (*value, count) = (None, count + 1);
                found.insert(format!("`{cell}`"));
            }
        }
        if count > 0 {
            let (found, rows) = (
                Vec::from_iter(found).join(" or "),
                if count == 1 { "one row".into() } else { format!("{count} rows") },
            );
            let otherwise =
                if declared.is_none() && !codes.is_empty() { " If it was measured, add --missing=none." } else { "" };
            self.notes.push(format!("In {rows}, `{name}` is {found}, which is taken to be missing.{otherwise}"));
        }
        Ok(values)
    }
}
