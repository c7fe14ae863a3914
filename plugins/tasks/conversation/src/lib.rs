//! Suggestions during a conversation, after SocialMind. See `docs/social.md`.
//!
//! Two parts make the assistant. A [`Pacer`] is a pure state machine: it takes speech, [`Cues`] and [`Advice`] at given
//! times, and says what to ask and what to show. An [`Adviser`] answers its [`Query`] from the cache or the model. It
//! blocks and owns the [`Memory`], so a live run keeps it on a [`Worker`]. [`Script::run`] joins the two over a file,
//! and the task [`Conversation`] live.
//!
//! [`cues`] reads a partner's face and hands, and [`speaker`] tells who is speaking.

mod adviser;
mod briefing;
pub mod cues;
mod error;
mod evaluation;
mod factors;
mod learning;
mod live;
mod memory;
mod model;
mod named;
mod pacer;
mod places;
mod recognition;
mod roleplay;
mod script;
pub mod speaker;
mod suggestion;
mod words;
mod worker;

pub use adviser::{Adviser, Meeting};
pub use briefing::{Briefing, Outlets};
pub use cues::Cues;
pub use error::Error;
pub use evaluation::{Evaluation, Method, Opening, Plan, Scored, Summary};
pub use factors::{Factors, Formality, Location, Norm, Relation};
pub use learning::{Change, Learned};
pub use live::{Conversation, Partner};
pub use memory::{Erased, Fact, Memory, Persona};
pub use model::{Model, Prompts, Server, Usage};
pub use pacer::{Advice, Basis, Origin, Pacer, Query, Step, Turn};
pub use places::Places;
pub use recognition::{Faceprint, Recogniser};
pub use script::{Line, Options, Script};
pub use speaker::Party;
pub use suggestion::{MAX_WORDS, Suggestion};
pub use worker::{News, Worker};
