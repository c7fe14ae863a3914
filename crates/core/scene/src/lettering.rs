//! A small alphabet of straight strokes, for labels and dials.

use bevy_math::Vec2;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::shapes::Triangle;

/// Letters are 4 units wide and 6 high.
const HEIGHT: f32 = 6.0;
const ADVANCE: f32 = 5.8;
const HALF_STROKE: f32 = 0.52;
/// A letter that is set narrower than this is made lower too.
const NARROWEST: f32 = 0.65;
/// No letter has more segments than 15.
pub(crate) const MOST_TRIANGLES_EACH: u64 = 30;

/// Lines separated by spaces, each a run of points, each point a digit for x and one for y.
fn strokes(letter: char) -> Option<&'static str> {
    Some(match letter.to_ascii_uppercase() {
        ' ' => "",
        'A' => "002640 1232",
        'B' => "00063645443303 3342413000",
        'C' => "4536160501103041",
        'D' => "00063645413000",
        'E' => "46060040 0333",
        'F' => "460600 0333",
        'G' => "45361605011030414323",
        'H' => "0006 4046 0343",
        'I' => "2026 1030 1636",
        'J' => "4641301001",
        'K' => "0006 461340 0313",
        'L' => "060040",
        'M' => "0006224640",
        'N' => "00064046",
        'O' | '0' => "100105163645413010",
        'P' => "00063645443303",
        'Q' => "100105163645413010 2240",
        'R' => "00063645443303 2340",
        'S' => "453616050413334241301001",
        'T' => "0646 2026",
        'U' => "060110304146",
        'V' => "062046",
        'W' => "0610243046",
        'X' => "0046 0640",
        'Y' => "062346 2320",
        'Z' => "06460040",
        '1' => "152620",
        '2' => "05163645440040",
        '3' => "05163645443323 334241301001",
        '4' => "30360242",
        '5' => "460604344341301001",
        '6' => "36160501103041433404",
        '7' => "064610",
        '8' => "13040516364544331302011030414233",
        '9' => "10304145361605031242",
        '-' => "1333",
        '+' => "0343 2125",
        '.' => "2021",
        ':' => "2122 2425",
        '\u{300}' => "1927",
        '\u{301}' => "2739",
        '\u{302}' => "182938",
        '\u{303}' => "08193849",
        '\u{308}' => "1819 3839",
        _ => return None,
    })
}

/// In capitals, with each accent after its letter.
fn spelled(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_uppercase).nfd()
}

/// The first letter that there are no strokes for.
pub(crate) fn lacking(text: &str) -> Option<char> {
    text.chars().find(|letter| spelled(&letter.to_string()).any(|part| strokes(part).is_none()))
}

pub(crate) fn length(text: &str) -> usize {
    spelled(text).filter(|&letter| !is_combining_mark(letter)).count()
}

/// Flat text facing `+z`, centred on the origin, and no wider than `room` letters.
pub(crate) fn letter(text: &str, height: f32, room: usize) -> Vec<Triangle> {
    let middle = Vec2::new((length(text) as f32 - 1.0) * ADVANCE / 2.0 + 2.0, HEIGHT / 2.0);
    let narrow = (room as f32 / length(text) as f32).min(1.0);
    let scale = Vec2::new(narrow, (narrow / NARROWEST).min(1.0));
    let (mut triangles, mut place) = (Vec::new(), -1.0);
    for letter in spelled(text) {
        place += f32::from(!is_combining_mark(letter));
        let corner = Vec2::X * place * ADVANCE - middle;
        for line in strokes(letter).unwrap_or_default().split(' ') {
            let point = |pair: &[u8]| corner + Vec2::new((pair[0] - b'0').into(), (pair[1] - b'0').into());
            let points: Vec<Vec2> = line.as_bytes().chunks_exact(2).map(point).collect();
            for pair in points.windows(2) {
                let along = (pair[1] - pair[0]).normalize() * HALF_STROKE;
                let (from, to, across) = (pair[0] - along * 0.6, pair[1] + along * 0.6, along.perp());
                let corners = [from - across, to - across, to + across, from + across];
                let [a, b, c, d] = corners.map(|point| (point * scale * height / HEIGHT).extend(0.0));
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    triangles
}
