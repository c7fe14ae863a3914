//! The files a researcher writes: where they are found, how they are parsed, and what is wrong with them.
//!
//! A [`Library`] finds a [`Source`] by path or built-in name. Whoever reads it collects every [`Problem`] in
//! [`Problems`], each with its file, line and remedy.

mod library;
mod long;
mod problem;
mod shared;
mod source;
mod table;
mod workbook;

pub use library::{Library, Link, Shelf};
pub use long::{Cells, LongTable};
pub use problem::{Problem, Problems, suggest};
pub use shared::{as_text, capitalised, flag, folded, has_ending, webcam, write_whole};
pub use source::{MAX_BYTES, Source};
pub use table::{Row, Table};
pub use toml::Spanned;
