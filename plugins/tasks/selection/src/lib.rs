//! The task `selection`: point at a cross on a TV with the eyes, the head, the chest or a phone.
//!
//! It follows section 4.1 of Konrad and others, *GazeGPT* (2024). `docs/selection.md` has the procedure and the
//! definition of each measure.

mod desktop;
mod layout;
mod measures;
mod simulated;
mod task;
mod trial;

pub use task::Selection;
pub use trial::Tv;
