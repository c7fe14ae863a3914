//! The social factors of a conversation.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::named::named;

named! {
    /// What the wearer is there to do.
    Norm { Greeting = "greeting", Request = "request", Apology = "apology", Persuasion = "persuasion", Criticism = "criticism" }
}

named! {
    /// What the two are to each other.
    Relation {
        Peer = "peer",
        ElderJunior = "elder_junior",
        ChiefSubordinate = "chief_subordinate",
        MentorMentee = "mentor_mentee",
        StudentProfessor = "student_professor",
        CustomerServer = "customer_server",
        Family = "family",
        Stranger = "stranger",
    }
}

named! {
    /// The tone that is expected.
    Formality { Formal = "formal", Informal = "informal" }
}

named! {
    /// Where they talk.
    Location {
        OpenArea = "open_area",
        Office = "office",
        MeetingRoom = "meeting_room",
        Conference = "conference",
        School = "school",
        Home = "home",
        Restaurant = "restaurant",
        Shop = "shop",
        Hotel = "hotel",
        Online = "online",
    }
}

/// The setting of a conversation. Any part may be unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Factors {
    /// What the wearer is there to do.
    pub norm: Option<Norm>,
    /// What the two are to each other.
    pub relation: Option<Relation>,
    /// The tone that is expected.
    pub formality: Option<Formality>,
    /// Where they talk.
    pub location: Option<Location>,
}

impl Factors {
    /// The three settings of the paper's experiments.
    pub const SCENARIOS: [Self; 3] = [
        Self::all(Norm::Greeting, Relation::Peer, Formality::Informal, Location::OpenArea),
        Self::all(Norm::Request, Relation::MentorMentee, Formality::Formal, Location::Office),
        Self::all(Norm::Persuasion, Relation::ElderJunior, Formality::Informal, Location::OpenArea),
    ];

    const fn all(norm: Norm, relation: Relation, formality: Formality, location: Location) -> Self {
        Self { norm: Some(norm), relation: Some(relation), formality: Some(formality), location: Some(location) }
    }

    /// These, with what they leave open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            norm: self.norm.or(other.norm),
            relation: self.relation.or(other.relation),
            formality: self.formality.or(other.formality),
            location: self.location.or(other.location),
        }
    }

    /// Whether none is unknown.
    pub(crate) fn is_whole(self) -> bool {
        self.names().len() == 4
    }

    /// Whether they differ in nothing that both know.
    pub(crate) fn agree_with(self, other: Self) -> bool {
        self.or(other) == other.or(self)
    }

    /// Of those that are known.
    pub(crate) fn names(self) -> Vec<&'static str> {
        let (norm, relation) = (self.norm.map(Norm::name), self.relation.map(Relation::name));
        [norm, relation, self.formality.map(Formality::name), self.location.map(Location::name)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The values of the prompt that parses a description.
    pub(crate) fn question(description: &str) -> Value {
        json!({
            "description": description,
            "norms": Norm::ALL,
            "relations": Relation::ALL,
            "formalities": Formality::ALL,
            "locations": Location::ALL,
        })
    }

    /// What is not one of ours is unknown.
    pub(crate) fn of_answer(answer: &Value) -> Self {
        let text = |key: &str| answer[key].as_str().unwrap_or_default();
        Self {
            norm: text("norm").parse().ok(),
            relation: text("relation").parse().ok(),
            formality: text("formality").parse().ok(),
            location: text("location").parse().ok(),
        }
    }
}
