//! The display's rate, and the refreshes that had no new picture.

/// No headset refreshes less often, so a longer period is that of a slow app.
const LONGEST_REFRESH_NS: i64 = 1_000_000_000 / 59;
/// Until the display has shown its own rate, it is taken to be the lowest multiple of the app's above this.
const ASSUMED_REFRESH_NS: i64 = 1_000_000_000 / 71;

/// Follows the times of the pictures, in nanoseconds on the runtime's clock.
#[derive(Debug, Clone, Default)]
pub struct Pacing {
    last_display_ns: Option<i64>,
    refresh_ns: Option<i64>,
}

impl Pacing {
    /// Takes in a picture's time and the period that the runtime tells. Gives the refreshes since the last picture that
    /// had none.
    pub fn dropped(&mut self, display_ns: i64, period_ns: i64) -> u32 {
        // A runtime that halves a slow app's rate tells twice the period. Any other period is a new rate of the display.
        let is_multiple = |refresh_ns: i64| {
            let times = (period_ns + refresh_ns / 2) / refresh_ns;
            times >= 1 && (period_ns - times * refresh_ns).abs() <= period_ns / 50
        };
        if period_ns > LONGEST_REFRESH_NS {
            self.refresh_ns.get_or_insert(period_ns / (period_ns / ASSUMED_REFRESH_NS + 1));
        } else if period_ns > 0 && !self.refresh_ns.is_some_and(is_multiple) {
            (self.refresh_ns, self.last_display_ns) = (Some(period_ns), None);
        }
        let Some((before, refresh)) = self.last_display_ns.replace(display_ns).zip(self.refresh_ns) else { return 0 };
        ((display_ns - before + refresh / 2) / refresh - 1).try_into().unwrap_or(0)
    }

    /// The runtime takes no pictures for now, so the gap until the next is nobody's fault.
    pub fn pause(&mut self) {
        self.last_display_ns = None;
    }

    /// 0 until it is known.
    pub fn refresh_hz(&self) -> f32 {
        self.refresh_ns.map_or(0.0, |ns| 1e9 / ns as f32)
    }
}
