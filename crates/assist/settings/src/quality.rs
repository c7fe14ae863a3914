//! How much work each pixel gets.

use std::{fmt, str::FromStr};

/// From the best picture to the cheapest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// Every light, and physically based shading.
    Full,
    /// For a slow GPU: the main light alone, and cheap shading.
    Reduced,
    /// For a machine with no GPU: as reduced, and with jagged edges. No shader in it may branch on a uniform. Mesa 22's
    /// software driver compiles such a shader again for every draw and never frees it, which fills any machine's memory
    /// within minutes.
    Plain,
}

impl Quality {
    /// The next cheaper one.
    pub fn lower(self) -> Option<Self> {
        match self {
            Self::Full => Some(Self::Reduced),
            Self::Reduced => Some(Self::Plain),
            Self::Plain => None,
        }
    }
}

/// What settings and recordings call it.
impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "full",
            Self::Reduced => "reduced",
            Self::Plain => "plain",
        })
    }
}

/// Fails with the remedy.
impl FromStr for Quality {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Full, Self::Reduced, Self::Plain].into_iter();
        all.find(|quality| quality.to_string().eq_ignore_ascii_case(name)).ok_or("Use full, reduced or plain.")
    }
}
