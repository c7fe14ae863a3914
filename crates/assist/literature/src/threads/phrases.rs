//! Key phrases: the runs of up to three words that set some excerpts apart from the rest.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    paper::{Excerpt, Papers},
    text::{is_function_word, pattern, singular},
};

const LONGEST: usize = 3;
/// The verbs and praise of any paper, and words that name no subject. Endings are added as they are compared.
const EMPTY_WORDS: &str = "able achieve address aim allow apply article author based become best better call certain \
    common compare consider contain create current demonstrate describe develop different difficult discuss easy \
    effective efficient employ enable example examine exist explore extend facilitate find focus follow found give \
    given good help important improve include increase introduce investigate involve known large lead made make need \
    new novel number obtain offer paper particular perform popular possible powerful present previous produce propose \
    provide recent related remain report represent require result reveal see seen show shown similar simple specific \
    successful suggest suitable take typical use useful utilize various variety way wide work yield";
/// A verb is likely to follow these.
const BEFORE_VERBS: &str = "to we they it that which who can may must will would should";
/// These may end a phrase, but say nothing alone.
const VAGUE_WORDS: &str = "algorithm analysis application approach case data design framework information method model \
    problem process research set study system task technique tool type user";

/// The phrases of a set of excerpts, each known by its words in the singular and in lower case.
pub(super) struct Phrases {
    of_excerpt: Vec<BTreeMap<String, f32>>,
    papers: Vec<String>,
    /// In how many excerpts each is, and how it is spelt.
    all: BTreeMap<String, (usize, String)>,
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| {
        let ending = word.strip_prefix(listed.trim_end_matches(['e', 'y']));
        word == listed || ending.is_some_and(|it| ["s", "es", "ed", "ing", "ies", "ied", "ying"].contains(&it))
    })
}

/// Each phrase with its spelling and its weight. A noun phrase ends its run of meaningful words, and often fills it.
fn phrases_in(text: &str) -> Vec<(String, String, f32)> {
    let uncited = pattern!(r"\([^()]*[0-9]{4}[^()]*\)|[A-Z][^ ]+(?: (?:and|&) [A-Z][^ ]+| et\.? al\.?)?,? ?\([0-9]{4}[a-z]?\)|[A-Z][^ ]+ et\.? al|\[[^\]]*\]").replace_all(text, ".");
    let tokens = Vec::from_iter(
        pattern!(r"[A-Za-z0-9À-ž]+(?:[-'’][A-Za-z0-9À-ž]+)*|[^ ]").find_iter(&uncited).map(|it| it.as_str()),
    );
    let is_empty = |token: &&str| {
        let word = token.to_lowercase();
        let is_adverb = word.ends_with("ly") && !["anomaly", "assembly", "family"].contains(&word.as_str());
        word.chars().count() < 2
            || !word.contains(char::is_alphabetic)
            || is_adverb
            || is_function_word(&word)
            || is_listed(EMPTY_WORDS, &word)
    };
    let mut found = Vec::new();
    let mut before = "";
    for run in tokens.split_inclusive(is_empty) {
        let (end, run) = run.split_last().filter(|(last, _)| is_empty(last)).unwrap_or((&"", run));
        let opener = std::mem::replace(&mut before, end);
        let starts_with_verb = BEFORE_VERBS.split(' ').any(|it| it.eq_ignore_ascii_case(opener));
        let run = run.get(usize::from(starts_with_verb)..).unwrap_or_default();
        for (start, words) in (1..=LONGEST).flat_map(|length| run.windows(length).enumerate()) {
            let last = words[words.len() - 1].to_lowercase();
            let is_unfinished = ["ed", "ive", "ous", "ional", "ical", "able"]
                .iter()
                .any(|it| last.len() > it.len() + 3 && last.ends_with(it));
            if !is_unfinished && (words.len() > 1 || !is_listed(VAGUE_WORDS, &last)) {
                let spelt = |word: &&str| {
                    if word.split('-').any(|part| part.chars().skip(1).any(char::is_uppercase)) {
                        (*word).into()
                    } else {
                        word.to_lowercase()
                    }
                };
                let weight = if start + words.len() < run.len() {
                    0.45
                } else if start > 0 {
                    0.8
                } else {
                    1.0
                };
                let key =
                    Vec::from_iter(words.iter().map(|word| singular(&word.to_lowercase()).replace('-', " "))).join(" ");
                found.push((key, Vec::from_iter(words.iter().map(spelt)).join(" "), weight));
            }
        }
    }
    found
}

impl Phrases {
    pub fn of(excerpts: &[Excerpt], papers: &Papers) -> Self {
        let mut all = BTreeMap::<String, (usize, String)>::new();
        let of_excerpt = excerpts.iter().map(|excerpt| {
            let mut own = BTreeMap::new();
            // A phrase of a title is seldom a fragment.
            let titles = excerpt.papers().filter_map(|id| papers.get(id)).flat_map(|paper| phrases_in(&paper.title));
            let titled = BTreeSet::from_iter(titles.filter(|(.., weight)| *weight > 0.5).map(|(key, ..)| key));
            for (key, spelt, weight) in phrases_in(&excerpt.text) {
                let weight = if titled.contains(&key) { 1.5 } else { weight };
                if own.insert(key.clone(), weight).is_none() {
                    all.entry(key).or_insert((0, spelt)).0 += 1;
                }
            }
            own
        });
        Self { of_excerpt: of_excerpt.collect(), papers: excerpts.iter().map(|it| it.paper.clone()).collect(), all }
    }

    /// The phrases of the excerpts at `members`, best first, each with its score as a share of the best's.
    pub fn best(&self, members: &[usize]) -> Vec<(String, f32)> {
        let mut found = BTreeMap::<&String, (f32, usize, BTreeSet<&String>)>::new();
        for at in members {
            for (key, weight) in &self.of_excerpt[*at] {
                let (sum, count, papers) = found.entry(key).or_default();
                (*sum, *count) = (*sum + weight, *count + 1);
                papers.insert(&self.papers[*at]);
            }
        }
        let mut scored = Vec::from_iter(found.into_iter().map(|(key, (sum, count, papers))| {
            let (everywhere, spelt) = &self.all[key];
            let own_share = (count as f32 / *everywhere as f32).sqrt();
            let length = [0.35, 1.0, 1.15][spelt.split(' ').count() - 1];
            let mut letters = spelt.chars();
            let label = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
            (label, (sum * (sum / count as f32) * papers.len() as f32).sqrt() * own_share * length)
        }));
        scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let top = scored.first().map_or(1.0, |(_, score)| *score);
        scored.into_iter().map(|(label, score)| (label, score / top)).collect()
    }
}
