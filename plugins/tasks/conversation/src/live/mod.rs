//! The task `conversation`: suggestions while the wearer talks with a person, a recording or a simulated partner.
//!
//! The trial owns the [`Pacer`](crate::Pacer) and the floor. Its aide, outside the tick, owns the adviser and the sensors.

mod advice;
mod aide;
mod display;
mod listening;
mod measures;
mod news;
mod partner;
mod sensors;
mod simulated;
mod task;
mod transcript;
mod trial;
mod voices;
mod wire;

pub use partner::PartnerScript;
pub use task::Conversation;
