//! Suggestions by the utterance that they answered, in groups by social factors.

use std::{collections::BTreeMap, sync::Arc};

use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sightline_llm::Embedding;

use super::{Memory, from_bytes, to_bytes};
use crate::{
    Cues, Error, Factors, Suggestion,
    words::{Stems, could_mean_the_same, is_mostly_in, stems},
};

/// An utterance this close to a cached one gets its suggestion.
pub(crate) const HIT_COSINE: f32 = 0.95;
/// Past it, the oldest entries from conversations make room.
const MAX_ENTRIES: u32 = 50_000;

/// The circumstances of an entry, or of a look-up.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Occasion {
    pub factors: Factors,
    pub cues: Cues,
    /// Of the words that the prompt held from the conversation and the wearer's goal.
    pub said: Stems,
    /// The prompt held facts about them.
    pub knew_wearer: bool,
    pub knew_partner: bool,
    /// These two have columns of their own.
    #[serde(skip)]
    pub wearer: Option<i64>,
    #[serde(skip)]
    pub partner: Option<i64>,
}

impl Occasion {
    /// With another partner, an entry serves only if nothing that it was made from is news to this conversation.
    fn serves(&self, now: &Self) -> bool {
        let same_wearer = self.wearer == now.wearer;
        let same_pair = same_wearer && self.partner.is_some() && self.partner == now.partner;
        let tells_nothing = (same_wearer || !self.knew_wearer) && !self.knew_partner && self.said.is_subset(&now.said);
        self.cues.are_like(&now.cues) && (same_pair || tells_nothing)
    }
}

pub(crate) struct Entry<'a> {
    pub occasion: Occasion,
    pub utterance: &'a str,
    pub embedding: &'a Embedding,
    pub suggestion: &'a Suggestion,
    /// The ids of those that the prompt held.
    pub facts: &'a [i64],
}

#[derive(Default)]
pub(super) struct Index {
    groups: BTreeMap<Factors, Vec<(i64, Embedding, Occasion)>>,
    /// The highest id that was read.
    newest: i64,
}

impl Memory {
    /// How many suggestions are cached.
    pub fn cache_size(&self) -> Result<u32, Error> {
        Ok(self.database.query_row("SELECT count(*) FROM entries", [], |row| row.get(0))?)
    }

    /// Copies the entries that role-play made in `other`, so that each participant can start from the same cache.
    /// It does nothing if there are some here already.
    pub fn copy_warmed(&self, other: &Self) -> Result<(), Error> {
        let whole = self.writing()?;
        if whole.query_row("SELECT count(*) > 0 FROM entries WHERE wearer IS NULL", [], |row| row.get(0))? {
            return Ok(());
        }
        let mut warmed = other
            .database
            .prepare("SELECT occasion, utterance, vector, suggestion FROM entries WHERE wearer IS NULL ORDER BY id")?;
        for row in warmed.query_map([], |row| <(String, String, Vec<u8>, String)>::try_from(row))? {
            whole.execute("INSERT INTO entries (occasion, utterance, vector, suggestion) VALUES (?, ?, ?, ?)", row?)?;
        }
        Ok(whole.commit()?)
    }

    pub(crate) fn look_up(
        &mut self,
        now: &Occasion,
        utterance: &str,
        key: &Embedding,
        least: f32,
    ) -> Result<Option<Suggestion>, Error> {
        self.read_index()?;
        let groups = &self.index.groups;
        let has_own = now.factors.is_whole() && groups.contains_key(&now.factors);
        let is_chosen =
            |factors: Factors| if has_own { factors == now.factors } else { factors.agree_with(now.factors) };
        let merged = groups.iter().filter(|(factors, _)| is_chosen(**factors)).flat_map(|(_, entries)| entries);
        let near = merged.filter(|(_, embedding, _)| may_reach(embedding, key, least));
        let scored = near.map(|(id, embedding, occasion)| (embedding.similarity(key), *id, occasion));
        let mut hits = Vec::from_iter(scored.filter(|(cosine, _, occasion)| *cosine >= least && occasion.serves(now)));
        hits.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        // The file has the last word, since an entry may have been erased, even by another process.
        for (_, id, _) in hits {
            let select = "SELECT utterance, suggestion FROM entries WHERE id = ?";
            if let Some((cached, text)) =
                self.database.query_row(select, [id], |row| <(String, String)>::try_from(row)).optional()?
                && could_mean_the_same(&cached, utterance)
                && let Ok(suggestion) = serde_json::from_str(&text)
            {
                return Ok(Some(suggestion));
            }
        }
        Ok(None)
    }

    /// Keeps nothing if a person or a fact was erased while the suggestion was being made.
    pub(crate) fn keep(&self, Entry { occasion, utterance, embedding, suggestion, facts }: Entry) -> Result<(), Error> {
        let whole = self.writing()?;
        let (described, answer) = (json!(occasion).to_string(), json!(suggestion).to_string());
        let row = params![occasion.wearer, occasion.partner, described, utterance, to_bytes(&*embedding.0), answer];
        let insert =
            "INSERT INTO entries (wearer, partner, occasion, utterance, vector, suggestion) VALUES (?, ?, ?, ?, ?, ?)";
        let kept = whole.execute(insert, row).and_then(|_| {
            let entry = whole.last_insert_rowid();
            facts
                .iter()
                .try_for_each(|fact| whole.execute("INSERT INTO uses VALUES (?, ?)", [entry, *fact]).map(drop))?;
            Ok(entry)
        });
        let entry = match kept {
            Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::ConstraintViolation) => return Ok(()),
            kept => kept?,
        };
        if entry > MAX_ENTRIES.into() {
            let oldest =
                "DELETE FROM entries WHERE id IN (SELECT id FROM entries WHERE wearer NOT NULL ORDER BY id LIMIT ?)";
            whole.execute(oldest, [self.cache_size()?.saturating_sub(MAX_ENTRIES)])?;
        }
        Ok(whole.commit()?)
    }

    /// Erases the entries from a person's conversations in which most of a fact about them was said.
    pub(super) fn erase_tellings(&self, fact: i64) -> Result<(), Error> {
        let select = "SELECT entries.id, text, occasion FROM entries JOIN facts ON person IN (wearer, partner) \
                      WHERE facts.id = ?";
        let mut theirs = self.database.prepare(select)?;
        let rows = theirs.query_map([fact], |row| <(i64, String, String)>::try_from(row))?;
        for (entry, text, occasion) in rows.collect::<Result<Vec<_>, _>>()? {
            if serde_json::from_str(&occasion).ok().is_none_or(|it: Occasion| is_mostly_in(&stems(&text), &it.said)) {
                self.database.execute("DELETE FROM entries WHERE id = ?", [entry])?;
            }
        }
        Ok(())
    }

    /// Adds the entries that are new since the last time. A damaged one is left out, and so is made again.
    pub(crate) fn read_index(&mut self) -> Result<(), Error> {
        let mut news = self
            .database
            .prepare("SELECT id, wearer, partner, occasion, vector FROM entries WHERE id > ? ORDER BY id")?;
        for row in news.query_map([self.index.newest], |row| <(i64, _, _, String, Vec<u8>)>::try_from(row))? {
            let (id, wearer, partner, occasion, vector) = row?;
            self.index.newest = id;
            if let (Ok(occasion), Ok(vector)) = (serde_json::from_str(&occasion), from_bytes(&vector).try_into()) {
                let occasion = Occasion { wearer, partner, ..occasion };
                self.index.groups.entry(occasion.factors).or_default().push((
                    id,
                    Embedding(Arc::new(vector)),
                    occasion,
                ));
            }
        }
        Ok(())
    }
}

/// Vectors of length 1 with a cosine of `least` are `2 - 2 least` apart, squared. Most pairs have passed that after a
/// few dimensions, so the rest need not be read.
fn may_reach(one: &Embedding, other: &Embedding, least: f32) -> bool {
    let (mut apart, most) = (0.0, 2.0 - 2.0 * least + 1e-4);
    one.0.iter().zip(other.0.iter()).all(|(one, other)| {
        apart += (one - other) * (one - other);
        apart <= most
    })
}
