//! The ring at a desk. The rig works it, so all that is left is to name its controls.

use sightline_tick::{Body, Controls, Hand, Hint, Puppet, Trial};

pub(crate) struct Legend;

impl Puppet for Legend {
    fn hands(&mut self, _: &dyn Trial, _: &Body, _: Controls) -> [Option<Hand>; 2] {
        [None; 2]
    }

    fn hints(&self, _: &dyn Trial, _: &Body) -> Vec<Hint> {
        Vec::new()
    }

    fn legend(&self) -> Vec<Hint> {
        let controls =
            [("Hold Shift, or T", "show keywords"), ("Click", "select"), ("Double click", "derive, or keep")];
        controls.map(|(control, effect)| Hint { control, effect: effect.into() }).into()
    }
}
