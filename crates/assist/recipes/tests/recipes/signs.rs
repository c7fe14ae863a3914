//! The signs that sentences give, and what the steps occupy.

use crate::{
    invariants::{Planned, signs, uses},
    recipe,
};

/// Each step's signs in short, with `|` between steps. A wait is `~`, and then what it uses.
fn short(instructions: &str) -> String {
    let planned = Planned::of(recipe(instructions));
    assert_eq!(planned.complaints(), [""; 0], "{instructions}");
    let steps = planned.activity.steps().iter().map(|step| {
        let held = ["oven", "burner"].into_iter().filter(|resource| uses(&planned.activity, step, resource));
        let signs = signs(step).iter().map(|sign| match &sign.to {
            Some(to) => format!("{}>{to}", sign.item),
            None => format!("{} {}", sign.action, sign.item),
        });
        if step.wait.is_some() { format!("~{}", String::from_iter(held)) } else { Vec::from_iter(signs).join(", ") }
    });
    Vec::from_iter(steps).join(" | ")
}

#[test]
fn signs_follow_which_vessel_holds_what() {
    for (instructions, expected) in [
        ("Peel and dice the Red Onion. Wash your hands.", "cut red onion | "),
        ("Slice the onion and toss with oil.", "cut red onion, red onion>bowl, olive oil>bowl, stir bowl"),
        (
            "Beat the eggs. In another bowl, mix flour and sugar. Stir into the egg mixture.",
            "eggs>bowl, stir bowl | flour>bowl#2, sugar>bowl#2, stir bowl#2 | bowl#2>bowl, stir bowl",
        ),
        (
            "Brown the beef on both sides in a skillet. Remove it. Fry the onion. Return the beef. Serve.",
            "beef>pan, heat pan, flip pan | pan>plate | red onion>pan, stir pan | plate>pan | off pan, serve pan",
        ),
        (
            "Boil the rice for 5 minutes. Lower the heat and simmer for 9 minutes. Drain.",
            "fill pot, rice>pot, heat pot | ~burner | turn pot | ~burner | off pot, drain pot",
        ),
        (
            "Heat the oven. Oil a tin. Whisk the eggs. Pour into the tin and bake for 9 minutes. Let cool.",
            "heat oven | ~ | olive oil>dish | eggs>bowl, stir bowl | bowl>dish, bake dish | ~oven | \
            off dish, off oven | ~",
        ),
        (
            "Put all the ingredients except the beef, rice and eggs in a blender. Cover. Blend.",
            "flour>jug, sugar>jug, red onion>jug, olive oil>jug |  | stir jug",
        ),
        ("Heat a skillet or griddle. Pour the eggs onto hot griddle.", "heat pan | eggs>pan, off pan"),
        ("Mix the beef and eggs and shape into balls.", "beef>bowl, eggs>bowl, stir bowl | "),
        ("Whisk the eggs. If you like, add sugar.", "eggs>bowl, stir bowl | "),
    ] {
        assert_eq!(short(instructions), expected, "{instructions}");
    }
}

#[test]
fn a_vessel_is_used_again_when_the_kitchen_has_no_more() {
    let bowls = ["eggs", "flour", "sugar", "rice", "beef"].map(|food| format!("Put the {food} in a bowl."));
    assert_eq!(short(&bowls.join(" ")), "eggs>bowl | flour>bowl#2 | sugar>bowl#3 | rice>jug | beef>bowl");
}
