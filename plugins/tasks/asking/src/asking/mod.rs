//! Questions about what is looked at: by themselves, or beside another task.

mod aim;
mod asker;
mod beside;
mod caption;
mod rules;
mod simulated;
mod task;
mod trial;
mod turn;

pub use beside::WithAsking;
pub use rules::question_about;
pub use task::Asking;
