//! What can be done and sensed at a workbench, so that an impossible step is found when its activity is read.

use sightline_files::Problems;
use sightline_guidance::{Activity, Step, World};

use crate::layout::{Layout, Use};

impl World for Layout {
    fn count(&self, kind: &str) -> Option<usize> {
        self.kind(kind).map(|kind| kind.homes().count()).filter(|count| *count > 0).or(self.joint(kind).map(|_| 1))
    }

    fn objection(&self, step: &Step, _: &[&Step]) -> Option<(String, String)> {
        if let Some(confirmed) = &step.confirmed {
            return (!confirmed.signs.is_empty())
                .then(|| ("a workshop sees no signs".into(), "Remove `signs`.".into()));
        }
        let usage = |name: Option<&str>| Some(self.kind(name?)?.usage);
        let takes = |joint: Option<&str>| Some(&self.kinds[self.joints[self.joint(joint?)?].takes]);
        let (item, with, is_whole) = (Some(&*step.item), usage(step.with.as_deref()), step.amount == 1.0);
        let takes_board = takes(item).is_some_and(|kind| kind.usage == Use::Board);
        let (possible, rule) = match (step.action.as_str(), step.property.as_str(), step.wait.is_some()) {
            ("fit", "at", false) => (
                takes(step.to.as_deref()).is_some_and(|kind| *kind.name == step.item),
                "Make `to` a joint of the scene that `takes` this part.",
            ),
            ("glue", "glue", false) => (
                takes_board && with == Some(Use::Glue) && is_whole,
                "Glue goes in a joint that takes a board, `with` the glue, and its `amount` is 1.",
            ),
            ("screw", "tight", false) => (
                usage(item) == Some(Use::Screw) && with == Some(Use::Screwdriver) && is_whole,
                "A screw is driven `with` the screwdriver, and its `amount` is 1.",
            ),
            ("set", "set", true) => {
                (takes_board && is_whole, "Glue sets in a joint that takes a board, and its `amount` is 1.")
            }
            (action, property, _) => {
                let message = format!("the workshop cannot sense `{action}` setting `{property}` like this");
                return Some((message, "Use the step types of the built-in `assembly-basics`.".into()));
            }
        };
        (!possible).then(|| (format!("`{}` cannot be done to the {} like this", step.action, step.item), rule.into()))
    }

    fn modalities(&self) -> &[&str] {
        &sightline_trial_cues::BUILT_IN
    }
}

impl Layout {
    /// Finds where an activity's order is not that of the joints. The assistant would then ask for what cannot be
    /// done, or fail to ask for a part to come off.
    pub fn check_order(&self, activity: &Activity) -> Result<(), Problems> {
        let mut problems = Problems::default();
        let all = |action: &'static str| activity.steps().iter().filter(move |step| step.action == action);
        let fitting = |joint: &str| all("fit").find(|step| step.to.as_deref() == Some(joint));
        let gluing = |joint: &str| all("glue").find(|step| step.item == joint);
        for step in activity.steps() {
            let joint = if step.action == "fit" { step.to.as_deref().unwrap_or_default() } else { &step.item };
            let under = self.joint(joint).into_iter().flat_map(|joint| &self.joints[joint].on);
            let under = under.map(|&it| (fitting(&self.joints[it].name), format!("fills `{}`", self.joints[it].name)));
            let needs: Vec<_> = match step.action.as_str() {
                "fit" => under.chain(gluing(joint).map(|it| (Some(it), format!("glues `{joint}`")))).collect(),
                "glue" => under.collect(),
                "set" => {
                    vec![(gluing(joint), format!("glues `{joint}`")), (fitting(joint), format!("fills `{joint}`"))]
                }
                "screw" => vec![(
                    all("fit").find(|it| it.task() == step.task() && it.things().0 == step.things().0),
                    "puts this screw in".into(),
                )],
                _ => continue,
            };
            for (_, what) in needs.iter().filter(|(need, _)| need.is_none_or(|need| !activity.comes_after(step, need)))
            {
                let message = format!("step `{}` does not come after a step that {what}", step.written_id);
                problems.push(step.problem(message, "Name that step in its `after`."));
            }
            let mut earlier = all("fit").take_while(|other| other.id != step.id).filter(|_| step.action == "fit");
            let of_kind = Vec::from_iter(earlier.by_ref().filter(|other| other.item == step.item));
            let fault = match () {
                () if of_kind.iter().any(|other| other.to == step.to) => {
                    (format!("`{joint}` is filled twice"), "Use another joint.")
                }
                () if step.action == "fit" && Some(of_kind.len()) >= self.count(&step.item) => {
                    (format!("the scene has too few of `{}`", step.item), "Add one to its `lies`.")
                }
                () => continue,
            };
            problems.push(step.problem(fault.0, fault.1));
        }
        problems.or(())
    }
}
