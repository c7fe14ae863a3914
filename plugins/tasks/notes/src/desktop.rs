//! The ring at a desk. The rig works it, so all that is left is to name its controls.

use sightline_tick::{Hint, Puppet};

pub(crate) struct Legend;

impl Puppet for Legend {
    fn legend(&self) -> Vec<Hint> {
        let controls =
            [("Hold Shift, or T", "show keywords"), ("Click", "select"), ("Double click", "derive, or keep")];
        controls.map(|(control, effect)| Hint { control, effect: effect.into() }).into()
    }
}
