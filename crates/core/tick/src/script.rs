//! A researcher's script, which runs in a process of its own.
//!
//! A trial sends it orders as [`Signal::Tell`], and its answers come back among [`InputFrame::news`]. So they are
//! recorded, and a recording is run again without it.

use std::{path::PathBuf, time::Duration};

use serde_json::{Value, json};

use crate::{InputFrame, Signal};

/// The name under which the operator stands in for a script.
pub const WIZARD: &str = "wizard";

/// What a script's process is started from.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// As the study names it.
    pub name: String,
    /// The path and the text of its own file, and then of those that it imports from beside it.
    pub files: Vec<(String, String)>,
    /// Where it runs.
    pub folder: PathBuf,
    /// It hangs if it takes longer to answer.
    pub patience: Duration,
}

impl Script {
    /// An order for the script of that name.
    pub fn order(name: &str, order: Value) -> Signal {
        Signal::Tell(json!({ "script": name, "order": order }))
    }

    /// The other way: whom a [`Signal::Tell`] is for, and the order.
    pub fn addressed(told: &Value) -> Option<(&str, &Value)> {
        Some((told.get("script")?.as_str()?, told.get("order")?))
    }

    /// An answer, as it goes into [`InputFrame::news`].
    pub fn news(answer: Value) -> Value {
        json!({ "script_answer": answer })
    }

    /// The answers that a frame brings.
    pub fn answers(frame: &InputFrame) -> impl Iterator<Item = &Value> {
        frame.news.iter().filter_map(|news| news.get("script_answer"))
    }
}
