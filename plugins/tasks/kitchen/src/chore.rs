//! One piece of work in the kitchen, as a cook would think of it.

use crate::simulation::Part;

/// Vessels, tools and food are given by their ids, and fixtures by their places in the scene's list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Chore {
    Go(Part),
    Take(Part),
    /// To a part, or else to any free worktop. A vessel that is moved to another is tipped into it.
    Move {
        what: Part,
        to: Option<Part>,
    },
    /// `amount` is in strokes or millilitres. Without one, the cook goes on until the guidance moves on.
    Work {
        tool: u32,
        on: u32,
        amount: Option<f32>,
    },
    /// So many more.
    Strokes {
        tool: u32,
        on: u32,
        count: u32,
    },
    /// An ingredient, or what comes out of a packet. A stream goes on until there is `amount` of it.
    Add {
        source: Part,
        into: u32,
        amount: f32,
    },
    Turn {
        fixture: usize,
        level: usize,
    },
    Fill {
        pot: u32,
        sink: usize,
        litres: f32,
    },
    Drain {
        pot: u32,
        sink: usize,
    },
    /// A step that is only acted out, for about so long, and then confirmed.
    Confirm {
        seconds: f32,
    },
    Wait,
}

impl Chore {
    /// Its parts, in the order in which they are wanted.
    pub fn parts(self) -> Vec<Part> {
        match self {
            Self::Go(part) | Self::Take(part) => vec![part],
            Self::Move { what, to } => [what].into_iter().chain(to).collect(),
            Self::Work { tool, on, .. } | Self::Strokes { tool, on, .. } => vec![Part::Item(tool), Part::Item(on)],
            Self::Add { source, into, .. } => vec![source, Part::Item(into)],
            Self::Turn { fixture, .. } => vec![Part::Knob(fixture), Part::Fixture(fixture)],
            Self::Fill { pot, sink, .. } => vec![Part::Item(pot), Part::Fixture(sink), Part::Knob(sink)],
            Self::Drain { pot, sink } => vec![Part::Item(pot), Part::Fixture(sink)],
            Self::Confirm { .. } | Self::Wait => Vec::new(),
        }
    }
}
