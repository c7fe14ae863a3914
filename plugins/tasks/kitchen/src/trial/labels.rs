//! What the participant reads in the kitchen whatever modalities are on: the labels on containers, and the tags that
//! show amounts as a measuring jug would.

use std::f32::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3};
use sightline_files::capitalised;
use sightline_language::Blank;
use sightline_tick::{Align, Panel, Pose, Side, Tone};
use sightline_trial::{Finished, Staged};
use sightline_trial_cues::words::{LETTER_WIDTH, shortened, text};
use sightline_trial_grasp::SIDES;

use super::Meal;
use crate::{
    layout::Use,
    simulation::{Measured, Part},
};

/// A label's letters, in metres: the largest of these at which its name fits.
const LABEL_EMS: [f32; 3] = [0.024, 0.02, 0.016];
const LONGEST_LABEL: usize = 44;
const LABEL_SIZE: Vec2 = Vec2::new(0.14, 0.077);
const LABEL_AT: Vec3 = Vec3::new(0.0, 0.053, 0.042);

pub fn show_labels(meal: Meal, finished: Res<Finished>, mut stage: ResMut<Staged>) {
    let layout = &meal.kitchen.layout;
    if layout.utensils.iter().any(|spec| spec.label.is_some()) || layout.foods.iter().any(|food| food.is_labelled) {
        stage.panels.extend(meal.labels());
    }
    if meal.kitchen.tick() == 0 || finished.0 {
        return;
    }
    // At a desk the hands go by themselves, and the hints say what a click would take.
    if meal.cues.device().is_headset() {
        meal.kitchen.show_reach(&mut stage);
    }
    stage.panels.extend(meal.tags());
}

impl Meal<'_, '_> {
    fn tags(&self) -> Vec<Panel> {
        let (kitchen, language) = (&self.kitchen, self.cues.language());
        let mut tags: Vec<(Part, String)> = Vec::new();
        for fixture in SIDES.into_iter().filter_map(|side| kitchen.knob_in(side)) {
            tags.push((
                Part::Knob(fixture),
                capitalised(language.words(kitchen.layout.fixtures[fixture].kind.levels()[kitchen.level(fixture)])),
            ));
        }
        for (item, amount) in kitchen.being_measured() {
            let amount = match amount {
                Measured::Litres(litres) => {
                    language.fill("{amount} litres", &[("amount", Blank::number(format_args!("{litres:.1}")))])
                }
                Measured::Millilitres(ml) => format!("{} ml", ml.floor()),
                Measured::Grams(grams) => format!("{} g", grams.floor()),
            };
            tags.push((Part::Item(item.id), amount));
        }
        for (tool, _) in SIDES.into_iter().filter_map(|side| kitchen.held(side)) {
            if tool.usage() == Some(Use::Shake)
                && let Some(below) = kitchen.food_to_season(tool.tip(), tool.kind)
                && let Some(food) = below.food()
            {
                let shakes = food.seasonings.get(tool.kind).copied().unwrap_or(0);
                tags.push((
                    Part::Item(below.id),
                    format!("{} × {shakes}", capitalised(language.name(&self.name_of(Part::Item(tool.id))))),
                ));
            }
        }
        tags.sort_by_key(|(part, _)| part.id());
        tags.dedup_by_key(|(part, _)| *part);
        // Away from the working hand.
        let works = |side: Side| kitchen.knob_in(side).is_some() || kitchen.held(side).is_some();
        let away = if works(Side::Left) && !works(Side::Right) { 1.0 } else { -1.0 };
        let tag = |(part, words): (Part, String)| Some(self.cues.tag(part.id(), kitchen.position(part)?, away, &words));
        tags.into_iter().filter_map(tag).collect()
    }

    /// On the front or back of each container, whichever the cook can see.
    fn labels(&self) -> impl Iterator<Item = Panel> {
        let containers = self.kitchen.items_where(|item| item.utensil().is_some_and(|it| it.spec.label.is_some()));
        let containers =
            containers.filter_map(|item| Some((item.id, item.pose, item.utensil()?.spec.label.as_deref()?)));
        let crates = self.kitchen.layout.foods.iter().enumerate().filter(|(_, food)| food.is_labelled);
        let crates = crates.map(|(index, food)| {
            (Part::Supply(index).id(), Pose::upright(food.at, food.facing_deg.to_radians()), &*food.name)
        });
        containers.chain(crates).map(|(id, pose, label)| {
            let (words, size) = (capitalised(&shortened(label, LONGEST_LABEL)), LABEL_SIZE);
            let fits = |em: &f32| {
                let across = (0.94 * size.x / (em * LETTER_WIDTH)) as usize;
                let (mut lines, mut used) = (1, 0);
                for length in words.split(' ').map(|word| word.chars().count()) {
                    (lines, used) =
                        if used + length > across { (lines + 1, length + 1) } else { (lines, used + length + 1) };
                }
                words.split(' ').all(|word| word.chars().count() <= across) && lines as f32 * 1.25 * em <= size.y
            };
            let em = LABEL_EMS.into_iter().find(fits).unwrap_or(LABEL_EMS[2]);
            let widgets =
                vec![text(Rect::from_corners(Vec2::ZERO, size), Tone::Normal, words, em, Align::Center, false)];
            let is_behind = pose.inverse().point(self.cues.head().position).z < 0.0;
            let pose =
                pose * Pose::upright(Vec3::ZERO, if is_behind { PI } else { 0.0 }) * Pose::upright(LABEL_AT, 0.0);
            Panel { id: format!("label-{id}"), pose, size, overlay: false, widgets }
        })
    }
}
