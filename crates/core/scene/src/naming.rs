//! What a thing's model says besides which model it is.

use sightline_tick::Thing;

/// The start of the model of a [graspable](crate::Scene::graspable) prop.
pub(crate) const GRASPABLE: &str = "prop:";

/// The parts of a [`Thing::model`], which is `MODEL` or `MODEL|#rrggbb|NAME`. The colour and the name may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Naming<'a> {
    /// One of the scene's.
    pub model: &'a str,
    /// Multiplies the model's own, in sRGB.
    pub colour: Option<[u8; 3]>,
    /// What tables call the thing.
    pub name: &'a str,
}

impl<'a> Naming<'a> {
    /// Of a thing.
    pub fn of(thing: &'a Thing) -> Self {
        Self::read(&thing.model)
    }

    /// Of a thing's model.
    pub fn read(text: &'a str) -> Self {
        let mut parts = text.splitn(3, '|');
        let (model, colour) = (parts.next().unwrap_or_default(), parts.next().and_then(|it| it.strip_prefix('#')));
        let colour = colour.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes);
        let name = parts.next().filter(|name| !name.is_empty());
        let name = name.unwrap_or(model.strip_prefix(GRASPABLE).unwrap_or(model));
        Self { model, colour: colour.map(|[_, red, green, blue]| [red, green, blue]), name }
    }
}
