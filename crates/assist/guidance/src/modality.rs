//! Combinations of feedback modalities.

/// A set of an activity's modalities, each known by its position in the activity file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modalities(u8);

impl Modalities {
    /// The most that an activity may declare. Every combination is weighed for every step of a plan.
    pub const MAX: usize = 6;

    /// Whether that one is on.
    pub fn has(self, modality: usize) -> bool {
        modality < Self::MAX && self.0 >> modality & 1 == 1
    }

    /// The same with one turned on or off.
    #[must_use]
    pub fn with(self, modality: usize, on: bool) -> Self {
        let bit = if modality < Self::MAX { 1 << modality } else { 0 };
        Self(if on { self.0 | bit } else { self.0 & !bit })
    }

    pub(crate) fn first(count: usize) -> Self {
        (0..count).fold(Self::default(), |set, modality| set.with(modality, true))
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// How many are on in just one of the two.
    pub(crate) fn differences(self, other: Self) -> usize {
        (self.0 ^ other.0).count_ones() as usize
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Every part of it but the empty one, the whole first.
    pub(crate) fn subsets(self) -> impl Iterator<Item = Self> {
        (1..=self.0).rev().filter(move |bits| bits & !self.0 == 0).map(Self)
    }
}
