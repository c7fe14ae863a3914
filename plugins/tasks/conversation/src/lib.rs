//! Suggestions during a conversation, after SocialMind. See `docs/reference/social.md`.
//!
//! Two parts make the assistant. A [`Pacer`] is a pure state machine: it takes speech, [`Cues`] and [`Advice`] at given
//! times, and says what to ask and what to show. An [`Adviser`] answers its [`Query`] from the cache or the model. It
//! blocks and owns the [`Memory`], so a live run keeps it on a [`Worker`]. [`Script::run`] joins the two over a file,
//! and the task [`Conversation`] live.
//!
//! [`cues`] reads a partner's face and hands, and [`speaker`] tells who is speaking.
//!
//! A live trial has five entities: the conversation, the wearer, the partner, the assistant and its display. Its
//! systems run in this order:
//!
//! 1. `walk` moves a simulated partner, `follow_head` places the display, and `take_news` takes in the aide's advice
//!    and the sensors' findings.
//! 2. `offer_buttons` gives the bar to the gaze, and `press_buttons` reads what was selected.
//! 3. `hold_button` and `follow_floor` note who is speaking. `show_due_cues` and `hear` tell the pacer what the
//!    partner shows and what is said.
//! 4. `grant_wish` goes on or ends once the wearer's last words are in. Then `play_recording` or `say_lines` speaks.
//! 5. `pace` asks for advice and changes the suggestion, and `finish` ends the trial.
//! 6. `draw_figure`, `draw_bar` and `draw_card` fill the stage.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod adviser;
mod briefing;
pub mod cues;
mod error;
mod evaluation;
mod factors;
pub mod free_play;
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
pub use live::{Conversation, PartnerScript};
pub use memory::{Erased, Fact, Memory, Persona};
pub use model::{LanguageModel, Prompts, Server, Usage};
pub use pacer::{Advice, Basis, Origin, Pacer, PacerAction, Query, Turn};
pub use places::Places;
pub use recognition::{Faceprint, Recogniser};
pub use script::{Line, Options, Script};
pub use speaker::Party;
pub use suggestion::{MAX_WORDS, Suggestion};
pub use worker::{News, Worker};
