//! The id to suggest for the next participant.

/// The one after the highest of the numbered `ids`, in the same form. Of several stations, each has numbers of its own:
/// the second of three has 2, 5, 8 and so on.
pub fn next_id(ids: &[&str], station: Option<(usize, usize)>) -> String {
    let numbered = ids.iter().filter_map(|id| {
        let (prefix, digits) = id.split_at(id.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        Some((digits.parse::<u32>().ok()? as usize, prefix, digits.len())).filter(|_| !prefix.contains('~'))
    });
    let (highest, prefix, width) = numbered.max().unwrap_or((0, "P", 2));
    let (own, stations) = station.unwrap_or((1, 1));
    let number = (highest + 1..).find(|number| number % stations == own % stations).unwrap_or_default();
    format!("{prefix}{number:0width$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_highest_and_no_two_stations_suggest_the_same() {
        assert_eq!([&[][..], &["test"], &["P09", "P02", "P02~2"]].map(|ids| next_id(ids, None)), ["P01", "P01", "P10"]);
        assert_eq!([&["7"][..], &["sub-099"], &["P9", "Zoé"]].map(|ids| next_id(ids, None)), ["8", "sub-100", "P10"]);
        assert_eq!([1, 2].map(|own| next_id(&[], Some((own, 2)))), ["P01", "P02"]);
        assert_eq!([1, 2, 3].map(|own| next_id(&["P04"], Some((own, 3)))), ["P07", "P05", "P06"]);
    }
}
