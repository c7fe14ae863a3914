//! Waits that could never take their time.

use sightline_files::{Shelf, Source};
use sightline_guidance::Activity;

use crate::world::library;

/// What is wrong with boiling a potato, seasoning it, and then waiting as `again` says.
fn fault(again: &str) -> Option<String> {
    let text = format!(
        "format = 'activity/1'\ninclude = ['cooking-basics']\n[[tasks]]\nname = 'dish'\ntitle = 'Dish'\nsteps = [
        {{ id = 'boil', type = 'boil', item = 'potato' }},
        {{ id = 'salt', type = 'season', item = 'potato', with = 'salt', amount = 1, after = ['boil'] }},
        {{ id = 'herbs', type = 'season', item = 'potato', with = 'herbs', amount = 1, follows = ['salt'] }},
        {{ id = 'again', {again} }}]"
    );
    Activity::load(&[Source::new("dish.toml", &text)], &library(), None).err().map(|it| it.to_string())
}

#[test]
fn a_second_wait_of_one_method_is_refused_however_many_steps_lie_between() {
    for need in ["boil", "salt", "herbs"] {
        let told = fault(&format!("type = 'boil', item = 'potato', after = ['{need}']")).unwrap_or_default();
        assert!(told.starts_with("dish.toml:10: step `again` is over as soon as `boil` is"), "{need}: {told}");
    }
}

#[test]
fn a_wait_of_another_method_amount_or_item_is_allowed() {
    for again in ["'roast', item = 'potato'", "'boil', item = 'potato', amount = 2", "'boil', item = 'carrot'"] {
        assert_eq!(fault(&format!("type = {again}, after = ['herbs']")), None);
    }
}

#[test]
fn a_wait_in_a_cycle_is_not_set_against_itself() {
    let told = fault("type = 'roast', item = 'potato', after = ['again']").unwrap();
    assert!(told.contains("in a cycle") && !told.contains("as soon as"), "{told}");
}

#[test]
fn no_built_in_dish_has_such_a_wait() {
    let library = library();
    for name in library.names(Shelf::Activities) {
        Activity::load(&[library.open(Shelf::Activities, name).unwrap()], &library, None).unwrap();
    }
}
