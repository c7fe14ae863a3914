//! Enums that are written as words, in files, on the command line and in prompts.

/// Declares an enum with a name for each value. It is read in any letter case, with spaces or hyphens for `_`.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($(#[$own:meta])* $value:ident = $name:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub enum $type {
            $($(#[$own])* #[doc = concat!("Written `", $name, "`.")] #[serde(rename = $name)] $value),+
        }

        impl $type {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$value),+];

            /// As it is written.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let plain = text.trim().to_lowercase().replace([' ', '-'], "_");
                let unknown = || format!("`{text}` is none of {}", [$($name),+].join(", "));
                Self::ALL.iter().copied().find(|value| value.name() == plain).ok_or_else(unknown)
            }
        }

        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    };
}

pub(crate) use named;
