//! The faces of people who have agreed to be recognised.

use rusqlite::params;

use super::{Memory, from_bytes, to_bytes};
use crate::{Error, Faceprint, words::one_line};

/// Strict for the ArcFace family of models: a wrong match would show one person's details with another.
const SAME_FACE: f32 = 0.6;
/// Over the likeliest other person.
const LEAST_LEAD: f32 = 0.1;

impl Memory {
    /// Keeps a face's vector, and no picture, with a note of how the person gave their `consent`.
    pub fn enrol(&self, name: &str, face: &Faceprint, consent: &str) -> Result<(), Error> {
        let consent = one_line(consent);
        if consent.is_empty() {
            return Err(Error::of(
                name,
                "has not consented to being recognised",
                "Ask them, and say how with --consent.",
            ));
        }
        let row = params![self.person(name)?, face.model, to_bytes(&face.vector), consent];
        self.database.execute("INSERT INTO faces (person, model, vector, consent) VALUES (?, ?, ?, ?)", row)?;
        Ok(())
    }

    /// Withdraws consent: erases a person's faces, and leaves their facts. Gives how many there were.
    pub fn erase_faces(&self, name: &str) -> Result<usize, Error> {
        Ok(self.database.execute("DELETE FROM faces WHERE person = ?", [self.known(name)?])?)
    }

    /// The enrolled person whose face this clearly is. It stores nothing.
    pub fn recognise(&self, face: &Faceprint) -> Result<Option<String>, Error> {
        let mut faces =
            self.database.prepare("SELECT name, vector FROM faces JOIN people ON id = person WHERE model = ?")?;
        let ranked = faces.query_map([&face.model], |row| {
            let cosine = from_bytes(&row.get::<_, Vec<u8>>(1)?).iter().zip(&face.vector).map(|(a, b)| a * b).sum();
            Ok((row.get(0)?, cosine))
        })?;
        let ranked: Vec<(String, f32)> = ranked.collect::<Result<_, _>>()?;
        let leads = |(name, best): &&(String, f32)| {
            *best >= SAME_FACE && ranked.iter().all(|(other, cosine)| other == name || best - cosine >= LEAST_LEAD)
        };
        Ok(ranked.iter().find(leads).map(|(name, _)| name.clone()))
    }
}
