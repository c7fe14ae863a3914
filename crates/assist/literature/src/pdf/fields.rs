//! Reads authors, year, title and DOI out of a reference as it is printed.

use crate::{
    paper::{Paper, doi_in},
    text::pattern,
};

/// A dash in place of the authors stands for those of the entry before.
pub(super) fn read_all(texts: Vec<String>) -> Vec<Paper> {
    let mut papers = Vec::<Paper>::new();
    for text in texts {
        let repeated =
            papers.last().filter(|_| text.starts_with(['—', '–', '_', '⸻'])).map(|before| before.authors.clone());
        let paper = read(text);
        papers.push(Paper { authors: repeated.unwrap_or(paper.authors), ..paper });
    }
    papers
}

fn read(text: String) -> Paper {
    let (authors, rest) = text.split_at(end_of_authors(&text));
    let date = pattern!(
        r"^[ ,.:;]*(?:\((?:[Ee]ds?|[Ee]ditors?)\.?\)[ ,.]*)?(?:[(\[](?:[0-9]{4}|n\. ?d|in press)[^)\]]{0,24}[)\]]|[0-9]{4}[a-z]?[.,:])?[ ,.:;]*"
    );
    let after_date = &rest[date.find(rest).map_or(0, |found| found.end())..];
    Paper {
        title: title(after_date).into(),
        authors: names(authors),
        year: years(&text).next().map(|(year, _)| year),
        doi: doi_in(&text),
        ..Paper::printed(text.clone())
    }
}

/// Each year in a reference with its letter, as in `2019b`. The likeliest to be that of publication is first.
pub(super) fn years(text: &str) -> impl Iterator<Item = (i32, Option<char>)> {
    // Pages, addresses and arXiv's numbers hold digits that only look like years.
    let plain =
        pattern!(r"https?:[^ ]+|10\.[0-9]{4,}/[^ ]+|[0-9]{4}\.[0-9]{4,}|[0-9]+ ?[–—] ?[0-9]+|[0-9]{3,}-[0-9]{3,}")
            .replace_all(text, " ");
    let end_of_authors = end_of_authors(&plain);
    let mut found = Vec::new();
    for year in pattern!(r"(?-u:\b)((?:1[6-9]|20)[0-9]{2})([a-z])?(?-u:\b)").captures_iter(&plain) {
        let (Some(whole), Ok(number)) = (year.get(0), year[1].parse()) else { continue };
        let (before, after) = (&plain[..whole.start()], &plain[whole.end()..]);
        let rank = match () {
            () if whole.start() <= end_of_authors + 4 => 0,
            () if before.ends_with('(') && after.starts_with(')') || after.starts_with(';') => 1,
            () if after.starts_with(['.', ',', ')']) || after.is_empty() => 2,
            () => 3,
        };
        let is_visit = pattern!(r"(?i)(?:accessed|retrieved|visited|cited).{0,20}$").is_match(before);
        let letter = year.get(2).and_then(|it| it.as_str().chars().next());
        found.push((
            if is_visit { 4 } else { rank },
            std::cmp::Reverse(if rank < 2 { 0 } else { whole.start() }),
            number,
            letter,
        ));
    }
    found.sort_by_key(|(rank, place, ..)| (*rank, *place));
    found.into_iter().map(|(_, _, year, letter)| (year, letter))
}

fn is_initials(word: &str) -> bool {
    let letters = word.chars().filter(|it| it.is_alphabetic()).count();
    (1..=3).contains(&letters) && word.chars().all(|it| it.is_uppercase() || ".-".contains(it))
}

fn is_particle(word: &str) -> bool {
    "and & et al al. van von de der den del di da du la le ten ter dos y Jr. Jr".split(' ').any(|it| it == word)
}

/// The list of authors ends at a date, a quotation mark, a colon, or the first full stop that no name goes on after.
fn end_of_authors(text: &str) -> usize {
    let words = Vec::from_iter(text.split(' '));
    // As in `Smith, J. A., Jones, B.`, `Smith JA, Jones B.` or `Smith JA.`
    let is_undotted = |word: &&str| {
        let letters = word.trim_end_matches([',', '.']);
        is_initials(letters)
            && !letters.contains('.')
            && (letters.len() > 1 || word.ends_with(','))
            && !word.ends_with(".,")
    };
    let is_family_first = !is_initials(words[0].trim_end_matches(','))
        && (words[0].ends_with(',') || words.iter().take(4).any(is_undotted));
    let (mut end, mut last_break, mut title_start) = (0, 0, None);
    for (at, word) in words.iter().enumerate() {
        let bare = word.trim_end_matches([',', ';', ':']);
        let next = words.get(at + 1).copied().unwrap_or_default();
        if at > 0 && word.starts_with(|it: char| it.is_ascii_digit() || "([“\"‘".contains(it)) {
            return title_start.unwrap_or(end - 1);
        }
        if at > 0 && word.starts_with(char::is_lowercase) && !is_particle(bare) && !bare.contains(char::is_uppercase) {
            title_start.get_or_insert(last_break);
        }
        end += word.len() + 1;
        let names_go_on = !is_family_first
            || is_particle(next)
            || next.ends_with(['.', ',', ':']) && is_initials(next.trim_end_matches([',', ':']));
        if word.ends_with(':') || word.ends_with('.') && !(is_initials(bare) && names_go_on) {
            // A word in lower case was part of a name after all, as in an organisation's, if the year follows.
            let is_dated = pattern!(r"^\(?[0-9]{4}[a-z]?\)?[.,]$").is_match(next) && at + 5 < words.len();
            return title_start.filter(|_| !is_dated).unwrap_or(end - 1);
        }
        if word.ends_with([',', '.']) {
            last_break = end - 1;
        }
    }
    title_start.unwrap_or(0)
}

/// As `Given Family` or `Family, Given`.
fn names(list: &str) -> Vec<String> {
    let list = pattern!(r",? et al\.?").replace(list.trim_end_matches([':', ',', ' ']), "");
    let mut names = Vec::<String>::new();
    let parts = pattern!(r"[,;] ?(?:and |& |AND )?| and | & | AND ")
        .split(&list)
        .map(str::trim)
        .filter(|part| !part.is_empty());
    let is_family_first = list.split(' ').next().is_some_and(|first| first.ends_with(','));
    for part in parts {
        let words = Vec::from_iter(part.split(' '));
        let family = words.iter().take_while(|word| !is_initials(word)).count();
        let lacks_given = |name: &&mut String| {
            !name.contains(',') && (words.iter().all(|it| is_initials(it)) || is_family_first && !name.contains(' '))
        };
        match names.last_mut().filter(lacks_given) {
            Some(name) => *name = format!("{name}, {part}"),
            None if family > 0 && family < words.len() && words[family..].iter().all(|word| is_initials(word)) => {
                names.push(format!(
                    "{}, {}",
                    words[..family].join(" "),
                    words[family..].join(" ").trim_end_matches('.')
                ));
            }
            None => names.push(part.trim_end_matches('.').into()),
        }
    }
    names.retain(|name| name.contains(char::is_alphabetic));
    names
}

fn title(text: &str) -> &str {
    let quoted = pattern!(r#"^(?:“([^”]+)”|"([^"]+)"|‘(.+?)’[ ,.])"#).captures(text);
    let quoted = quoted.and_then(|found| found.iter().skip(1).flatten().next());
    let end = || {
        let stops = pattern!(r"[.?!] [^a-z]|\. (?:arXiv|https?:|doi)|, in:? [A-Z]|\.$").find_iter(text);
        let is_end = |stop: &regex::Match| !text[..stop.start()].ends_with(" vs") && stop.start() > 3;
        stops
            .into_iter()
            .find(is_end)
            .map_or(text.len(), |stop| stop.start() + usize::from(stop.as_str().starts_with(['?', '!'])))
    };
    quoted.map_or_else(|| &text[..end()], |title| title.as_str()).trim_end_matches([',', '.', ' '])
}
