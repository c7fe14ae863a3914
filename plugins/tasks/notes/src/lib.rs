//! Taking notes on a talk with the eyes and one button, after GazeNoter: the task `notes`.
//!
//! A talk gives sentences and keywords. The participant selects keywords, derives more from them, and keeps a sentence
//! that is made of them. One trial serves the headset and the phone: it lays cells out on a [`Layout`], and takes
//! presses on them. [`Notebook`] reads the notes back from a recording. See `docs/reference/notes.md`.
//!
//! The talk, the notepad, the ring and the draft are entities. So is each note, each circle of derived words, each set
//! of candidate sentences and each request to the model. A tick runs these systems:
//!
//! 1. **Input.** `follow_ring` takes the touches and moves the `WorldAnchor`.
//! 2. **Gaze.** `offer_buttons` gives the gaze what was last on show.
//! 3. **Simulate.** `take_clicks` or `take_taps` hands each press to one-shot systems, such as `toggle`, `derive` and
//!    `keep`. `hold_row` keeps keywords still under the gaze, and `listen` adds to the `Transcript`.
//! 4. **Assist.** `derive_ahead` and `write_ahead` ask early. `offer_words`, `advance_row`, `offer_sentences` and
//!    `take_lines` use the answers, and `read_ahead` keeps a local model up with the talk. `keep_time` turns the phase
//!    and `count_time` measures it. `fill_page`, `fill_notice` and `fill_composer` make the cells, which `lay_out` puts
//!    on panels.
//! 5. **Present.** `draw_notes` and `draw_speaker` fill the stage.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod asking;
mod automatic;
mod candidates;
mod clauses;
mod derivation;
mod desktop;
pub mod free_play;
mod layout;
mod measures;
mod note;
mod notebook;
mod pages;
mod phrases;
mod probes;
mod ring;
mod simulated;
mod talk;
mod task;
mod transcript;
mod trial;
mod words;

pub use layout::Layout;
pub use notebook::{Notebook, NotebookError};
pub use talk::Script;
pub use task::Notes;
