//! How far the times of a headset's gaze can be trusted.

/// The key of [`Header::devices`](crate::Header::devices) that holds a [`GazeTimes::name`].
pub const GAZE_TIMES: &str = "gaze_times";

/// Where the gaze's times come from. A headset's recording that does not say is as [`GazeTimes::Display`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GazeTimes {
    /// The eye tracker's own.
    Tracker,
    /// When each sample arrived, since the runtime gives no time.
    Arrival,
    /// The runtime cannot tell its time by the computer's clock, so they are counted back from the picture's.
    Display,
    /// The head stood in for the eyes at the start.
    Head,
}

impl GazeTimes {
    /// As recordings and reports have it.
    pub fn name(self) -> &'static str {
        ["from the tracker", "on arrival", "from the display", "of the head"][self as usize]
    }
}
