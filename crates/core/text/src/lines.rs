//! How much room words take on a panel.

/// In a column that holds so many letters of average width. Logic has no font, so this estimates, on the safe side.
pub fn lines_needed(text: &str, columns: usize) -> usize {
    let letter_width = |letter: char| match letter {
        '\u{2e80}'.. => 2.0,
        'm' | 'w' => 1.5,
        _ if letter.is_uppercase() => 1.3,
        _ if letter.is_ascii() => 1.0,
        _ => 1.15,
    };
    let mut lines = 0;
    for line in text.lines() {
        let mut used = 0.0;
        lines += 1;
        for width in line.split_inclusive(' ').map(|word| word.chars().map(letter_width).sum::<f32>()) {
            if used > 0.0 && used + width > columns as f32 {
                (lines, used) = (lines + 1, 0.0);
            }
            used += width;
            while used > columns as f32 {
                (lines, used) = (lines + 1, used - columns as f32);
            }
        }
    }
    lines
}
