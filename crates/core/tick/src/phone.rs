//! A participant's phone. It shows one panel of the stage, and what is done on it comes back as input.

/// The id of the panel that goes to the phone. The participant sees it nowhere else, and a replay draws it.
pub const PHONE_PANEL: &str = "phone";

/// Set in the id of a button that has a second meaning, so that the phone waits to tell a tap from a double tap.
pub const TAKES_DOUBLE: u32 = 1 << 31;

/// Two clicks or taps at most this far apart are a double one.
pub const DOUBLE_US: u64 = 500_000;

/// Something done on the phone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PhoneInput {
    /// When it was done, as [`Sample::time_us`](crate::Sample::time_us): long before it arrives, if the connection
    /// was down. Of a double tap, the second.
    pub time_us: u64,
    /// What.
    pub act: PhoneAct,
}

/// A kind of [`PhoneInput`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhoneAct {
    /// On the button of that id, which may have left the panel since.
    Tap(u32),
    /// Likewise, and never also a tap.
    DoubleTap(u32),
    /// All that the [field](crate::WidgetKind::Field) now holds.
    Typed(String),
    /// What the field held when Return was pressed, which empties it.
    Entered(String),
}
