//! The task `conversation`: suggestions while the wearer talks with a person, a recording or a simulated partner.
//!
//! The trial owns the [`Pacer`](crate::Pacer) and the floor. Its aide, outside the tick, owns the adviser and the sensors.

mod aide;
mod display;
mod listening;
mod partner;
mod sensors;
mod simulated;
mod task;
mod trial;
mod wire;

pub use partner::Partner;
pub use task::Conversation;
