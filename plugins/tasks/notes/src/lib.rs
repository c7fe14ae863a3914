//! Taking notes on a talk with the eyes and one button, after GazeNoter: the task `notes`.
//!
//! A talk gives sentences and keywords. The participant selects keywords, derives more from them, and keeps a sentence
//! that is made of them. One trial serves the headset and the phone: it lays cells out on a [`Layout`], and takes
//! presses on them. [`Notebook`] reads the notes back from a recording. See `docs/notes.md`.

mod asking;
mod automatic;
mod candidates;
mod derivation;
mod desktop;
mod layout;
mod measures;
mod note;
mod notebook;
mod phrases;
mod ring;
mod simulated;
mod talk;
mod task;
mod transcript;
mod trial;
mod words;

pub use layout::Layout;
pub use notebook::Notebook;
pub use talk::Script;
pub use task::Notes;
