//! The rules that offered words and sentences must meet, whoever made them. They know English only.

use rust_stemmers::{Algorithm, Stemmer};

/// The longest candidate sentence.
pub(crate) const MAX_WORDS: usize = 10;
/// More would not fit its place.
const MAX_SENTENCE_CHARS: usize = 120;
const MAX_WORD_CHARS: usize = 24;

const QUESTION_WORDS: [&str; 9] = ["what", "why", "how", "who", "whom", "whose", "when", "where", "which"];
const PREPOSITIONS: [&str; 9] = ["in", "on", "at", "to", "for", "from", "by", "with", "of"];
/// A question that is answered by yes or no starts with one of these.
pub(crate) const AUXILIARIES: &str = "am is are was were do does did has have had can could will would shall should may might \
    must isn't aren't wasn't weren't don't doesn't didn't hasn't haven't can't couldn't won't wouldn't shouldn't";

/// Common words whose forms no ending explains, each with its lemma first.
const IRREGULAR: &str = "child children|man men|woman women|person people|mouse mice|foot feet|tooth teeth|goose geese|\
    leaf leaves|life lives|knife knives|wolf wolves|half halves|shelf shelves|analysis analyses|crisis crises|\
    criterion criteria|phenomenon phenomena|fungus fungi|bacterium bacteria|good better best|bad worse worst|\
    go went gone|make made|take took taken|give gave given|write wrote written|speak spoke spoken|buy bought|\
    bring brought|think thought|teach taught|build built|grow grew grown|know knew known|fly flew flown|run ran|\
    begin began begun|choose chose chosen|eat ate eaten|fall fell fallen|find found|hold held|keep kept|lose lost|\
    pay paid|sell sold|send sent|sleep slept|tell told|drive drove driven|freeze froze frozen|break broke broken";

/// What a word's forms have in common. A stem stands in for the lemma, so a few relatives count as one word too.
pub(crate) fn lemma(word: &str) -> String {
    let word = bare(word);
    let forms = IRREGULAR.split('|').find(|forms| forms.split(' ').any(|form| form == word));
    let regular = forms.and_then(|forms| forms.split(' ').next()).unwrap_or(&word);
    Stemmer::create(Algorithm::English).stem(regular).into()
}

/// Whether two keywords are forms of one.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    lemmas(one) == lemmas(other)
}

/// Whether `text` has `keyword` in some form.
pub(crate) fn holds(text: &str, keyword: &str) -> bool {
    let wanted = lemmas(keyword);
    wanted.is_empty() || lemmas(text).windows(wanted.len()).any(|words| words == wanted)
}

/// A model's word as a keyword, if it is a single word with a meaning of its own.
pub(crate) fn as_keyword(given: &str) -> Option<String> {
    let word = given.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_word = word.chars().all(|letter| letter.is_alphanumeric() || "-'’".contains(letter));
    let is_content = !sightline_speech_to_text::content_words(word, "en").is_empty();
    (is_word && is_content && word.chars().count() <= MAX_WORD_CHARS).then(|| word.into())
}

/// A list's item without its bullet or its number.
pub(crate) fn unlisted(item: &str) -> &str {
    let is_number =
        |mark: &str| mark.strip_suffix(['.', ')']).is_some_and(|it| it.len() == 1 && it.parse::<u8>().is_ok());
    match item.trim().split_once(' ') {
        Some((mark, rest)) if matches!(mark, "-" | "*" | "•") || is_number(mark) => rest.trim_start(),
        _ => item.trim(),
    }
}

/// What a selection of keywords asks of a sentence.
pub(crate) struct Brief<'a> {
    /// Without the question words and the question mark.
    pub topics: Vec<&'a str>,
    pub question_words: Vec<&'a str>,
    pub is_question: bool,
}

impl<'a> Brief<'a> {
    pub fn of(keywords: &'a [String]) -> Self {
        let words = keywords.iter().map(String::as_str).filter(|word| *word != "?");
        let (question_words, topics): (Vec<_>, Vec<_>) = words.partition(|word| QUESTION_WORDS.contains(&&*bare(word)));
        Self { is_question: topics.len() < keywords.len(), topics, question_words }
    }

    pub fn is_met_by(&self, sentence: &str) -> bool {
        (1..=MAX_WORDS).contains(&sentence.split_whitespace().count())
            && sentence.chars().count() <= MAX_SENTENCE_CHARS
            && self.topics.iter().chain(&self.question_words).all(|keyword| holds(sentence, keyword))
            && (!self.is_question || sentence.ends_with('?') && self.opens_rightly(sentence))
    }

    /// A model's sentence, if it meets the rules once its quotation marks, numbering and last mark are mended.
    pub fn mend(&self, given: &str) -> Option<String> {
        let words = Vec::from_iter(unlisted(given).split_whitespace()).join(" ");
        let sentence = words.trim_matches(['"', '“', '”']);
        let sentence =
            if self.is_question { format!("{}?", sentence.trim_end_matches(['.', '!', '?'])) } else { sentence.into() };
        self.is_met_by(&sentence).then_some(sentence)
    }

    fn opens_rightly(&self, sentence: &str) -> bool {
        let mut words = sentence.split_whitespace().map(bare);
        if self.question_words.is_empty() {
            return words.next().is_some_and(|first| AUXILIARIES.split_whitespace().any(|verb| verb == first));
        }
        let first = words.find(|word| !PREPOSITIONS.contains(&&**word)).unwrap_or_default();
        self.question_words.iter().any(|word| is_same(word, &first))
    }
}

/// Whether a typed note counts as a sentence and not as keywords: four words, one of which only serves the grammar.
pub(crate) fn is_sentence(typed: &str) -> bool {
    let is_grammar =
        |word: &str| !bare(word).is_empty() && sightline_speech_to_text::content_words(word, "en").is_empty();
    count(typed) >= 4 && typed.split_whitespace().any(is_grammar)
}

/// The words of a text, leaving out marks that stand alone.
pub(crate) fn count(text: &str) -> usize {
    text.split([' ', '\n', ',', ';']).filter(|word| word.contains(char::is_alphanumeric)).count()
}

fn lemmas(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || "-–—/".contains(letter));
    words.map(lemma).filter(|word| !word.is_empty()).collect()
}

pub(crate) fn bare(word: &str) -> String {
    word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase().replace('’', "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(keywords: &str, given: &str) -> Option<String> {
        Brief::of(&Vec::from_iter(keywords.split(' ').map(String::from))).mend(given)
    }

    #[test]
    fn forms_of_a_word_are_one_keyword() {
        for (one, other) in [("Cities", "city"), ("printing", "printed"), ("children", "child"), ("wrote", "writes")] {
            assert!(is_same(one, other), "{one}");
        }
        assert!(!is_same("print", "sprint") && !is_same("?", "what") && !holds("the scity", "city"));
    }

    #[test]
    fn a_sentence_is_short_holds_every_keyword_and_asks_the_right_kind_of_question() {
        for (keywords, given, kept) in [
            ("city sign", "1. \"Signs fill the cities.\"", Some("Signs fill the cities.")),
            ("city sign", "The city is loud.", None),
            ("city", "One two three four five six seven eight nine ten city.", None),
            ("why city", "Why do cities grow.", Some("Why do cities grow?")),
            ("what city", "In what city was it?", Some("In what city was it?")),
            ("why city", "How do cities grow?", None),
            ("why city", "That is why cities grow.", None),
            ("? city", "Is the city old", Some("Is the city old?")),
            ("? city", "What is a city?", None),
            ("? city", "The city is old?", None),
        ] {
            assert_eq!(mended(keywords, given).as_deref(), kept, "{keywords}: {given}");
        }
    }

    #[test]
    fn only_single_content_words_are_keywords_and_only_grammar_makes_a_typed_sentence() {
        assert_eq!(["\"Ink\".", "the", "two words", ""].map(as_keyword), [Some("Ink".into()), None, None, None]);
        assert_eq!(
            ["bees dance on the comb", "bees, dance, comb, sun", "why so"].map(is_sentence),
            [true, false, false]
        );
    }
}
