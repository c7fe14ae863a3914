//! Which of a study's groups one computer gives out, where several run it.

use crate::Orders;

/// The default is all groups, from the first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Share {
    /// Only these, from 0. None stands for all.
    pub groups: Vec<usize>,
    /// Which of how many computers this is, from 1.
    pub station: Option<(usize, usize)>,
}

impl Share {
    /// Whether a group, from 0, may be given here.
    pub fn allows(&self, group: usize) -> bool {
        self.groups.is_empty() || self.groups.contains(&group)
    }

    /// The orders with this computer's sequence. Each station begins at its own share and goes on round the others', so
    /// that the groups fill evenly however many each station runs, and no order belongs to one room.
    pub fn of(&self, mut orders: Orders) -> Orders {
        orders.sequence.retain(|&group| self.allows(group));
        if let Some((station, stations)) = self.station.filter(|_| !orders.sequence.is_empty()) {
            let count = orders.sequence.len();
            let first = if count < stations { (station - 1) % count } else { (station - 1) * count / stations };
            orders.sequence.rotate_left(first);
        }
        orders
    }
}
