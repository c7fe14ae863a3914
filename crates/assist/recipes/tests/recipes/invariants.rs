//! What must hold of the plan of any recipe. Each check gives its complaints.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use sightline_guidance::{Activity, Plan, PlannedStep, Sign, Step};

const STOCK: [(&str, usize); 7] =
    [("bowl", 3), ("pan", 2), ("pot", 2), ("dish", 1), ("tray", 1), ("jug", 1), ("plate", 4)];

pub struct Planned {
    pub activity: Arc<Activity>,
    pub plan: Plan,
}

impl Planned {
    pub fn of(activity: Activity) -> Self {
        let activity = Arc::new(activity);
        Self { plan: Plan::new(&activity, |_| None), activity }
    }

    pub fn complaints(&self) -> Vec<String> {
        let in_plan = self.plan.steps.iter().map(|planned| self.step(planned));
        [
            play(&self.activity, in_plan),
            play(&self.activity, self.activity.steps().iter()),
            self.too_early(),
            self.guessed(),
        ]
        .concat()
    }

    /// In the order in which they start.
    pub fn steps(&self) -> impl Iterator<Item = (&PlannedStep, &Step)> {
        self.plan.steps.iter().map(|planned| (planned, self.step(planned)))
    }

    fn step(&self, planned: &PlannedStep) -> &Step {
        let is_it = |step: &&Step| step.id == planned.id.to_string() || step.written_id == planned.id;
        self.activity.steps().iter().find(is_it).unwrap()
    }

    /// Nothing is used before it is made. A step begins after all that is written before it and shares an ingredient
    /// or a vessel with it, where a wait has the vessel that was last worked on.
    fn too_early(&self) -> Vec<String> {
        let (mut complaints, mut made_s, mut at_hand) = (Vec::new(), BTreeMap::<String, f64>::new(), None);
        for step in self.activity.steps() {
            let (planned, _) = self.steps().find(|(_, it)| it.id == step.id).unwrap();
            let named = signs(step).iter().flat_map(|sign| [Some(&sign.item), sign.to.as_ref()]).flatten();
            let mut named: Vec<String> = named.filter(|name| *name != "oven").cloned().collect();
            match step.wait {
                Some(_) => named.extend(at_hand.clone()),
                None => at_hand = named.last().cloned().filter(|name| kind(name).is_some()),
            }
            for name in named.into_iter().collect::<BTreeSet<_>>() {
                if made_s.insert(name.clone(), planned.end_s).is_some_and(|made_s| made_s > planned.start_s) {
                    complaints.push(format!("{}: the {name} is used too early", step.id));
                }
            }
        }
        complaints
    }

    /// A wait begins the moment that it is set going.
    pub fn put_off(&self) -> Vec<String> {
        let end_s = |need: &Step| self.steps().find(|(_, it)| it.id == need.id).unwrap().0.end_s;
        let is_late = |(planned, step): &(&PlannedStep, &Step)| {
            step.wait.is_some() && planned.start_s > self.activity.needs(step).map(end_s).fold(0.0, f64::max)
        };
        self.steps().filter(is_late).map(|(_, step)| format!("{}: its timer starts late", step.id)).collect()
    }

    /// No wait is over 10 minutes unless its words give a time.
    fn guessed(&self) -> Vec<String> {
        let gives_time =
            |step: &Step| ["min", "hour", "hr", "night"].iter().any(|unit| step.text.to_lowercase().contains(unit));
        let is_guessed = |step: &&Step| step.wait.is_some() && step.seconds > 600.0 && !gives_time(step);
        self.activity
            .steps()
            .iter()
            .filter(is_guessed)
            .map(|step| format!("{}: a long wait is guessed", step.id))
            .collect()
    }
}

/// In written order.
pub fn impossible_signs(activity: &Activity) -> Vec<String> {
    play(activity, activity.steps().iter()).into_iter().filter(|complaint| complaint.contains("cannot")).collect()
}

pub fn uses(activity: &Activity, step: &Step, resource: &str) -> bool {
    step.uses.iter().any(|&(at, _)| activity.resources()[at].name == resource)
}

pub fn signs(step: &Step) -> &[Sign] {
    &step.confirmed.as_ref().unwrap().signs
}

/// Absent unless the kitchen has such a vessel.
fn kind(name: &str) -> Option<&str> {
    let (kind, number) = name.split_once('#').unwrap_or((name, "1"));
    STOCK.iter().any(|&(it, count)| it == kind && number.parse().is_ok_and(|it: usize| it <= count)).then_some(kind)
}

/// The vessels, by name, that are in each state.
#[derive(Default)]
struct Kitchen {
    holding: BTreeSet<String>,
    filled: BTreeSet<String>,
    on_hob: BTreeSet<String>,
    in_oven: BTreeSet<String>,
    added: BTreeSet<String>,
    is_oven_on: bool,
}

impl Kitchen {
    /// Gives whether it can be done, and is not true already.
    fn play(&mut self, sign: &Sign) -> bool {
        let (item, to) = (sign.item.clone(), sign.to.clone().unwrap_or_default());
        let (holds, is_for_hob) = (self.holding.contains(&item), matches!(kind(&item), Some("pan" | "pot")));
        self.is_oven_on |= sign.action == "bake";
        let is_in_reach = !self.in_oven.contains(&item) && !self.in_oven.contains(&to);
        match sign.action.as_str() {
            "heat" if item == "oven" => !std::mem::replace(&mut self.is_oven_on, true),
            "off" if item == "oven" => std::mem::take(&mut self.is_oven_on) && self.in_oven.is_empty(),
            "off" => self.on_hob.remove(&item) || self.in_oven.remove(&item),
            _ if !is_in_reach => false,
            "cut" => !self.added.contains(&item),
            "add" => {
                self.added.insert(item);
                self.holding.insert(to.clone());
                kind(&to).is_some()
            }
            "pour" => {
                self.filled.remove(&item);
                self.holding.insert(to.clone());
                self.holding.remove(&item) && kind(&to).is_some() && item != to
            }
            "stir" | "flip" => holds,
            "fill" => kind(&item) == Some("pot") && self.filled.insert(item),
            "drain" => self.filled.remove(&item),
            "heat" => is_for_hob && self.on_hob.insert(item),
            "turn" => self.on_hob.contains(&item),
            "bake" => {
                holds && (is_for_hob || matches!(kind(&item), Some("dish" | "tray"))) && self.in_oven.insert(item)
            }
            "serve" => self.holding.remove(&item) && !self.on_hob.contains(&item),
            _ => false,
        }
    }
}

/// Every sign can be done, nothing is cooked off the heat, and nothing is left on it.
fn play<'a>(activity: &Activity, steps: impl Iterator<Item = &'a Step>) -> Vec<String> {
    let (mut kitchen, mut complaints) = (Kitchen::default(), Vec::new());
    for step in steps {
        let items = &step.confirmed.as_ref().unwrap().items;
        for sign in signs(step) {
            let is_listed = |item: &String| item.split(" (").next().unwrap().to_lowercase() == sign.item;
            if !kitchen.play(sign) || (matches!(&*sign.action, "add" | "cut") && !items.iter().any(is_listed)) {
                complaints.push(format!("{}: cannot {} the {}", step.id, sign.action, sign.item));
            }
        }
        let says = |verbs: [&str; 3]| step.wait.is_some() && verbs.iter().any(|verb| step.text.starts_with(verb));
        for (resource, verbs, hot) in [
            ("burner", ["Simmer", "Boil", "Bring"], &kitchen.on_hob),
            ("oven", ["Bake", "Roast", "Broil"], &kitchen.in_oven),
        ] {
            let is_held = step.wait.is_some() && uses(activity, step, resource);
            if (says(verbs) && !is_held) || (is_held && hot.is_empty()) {
                complaints.push(format!("{}: it is cooked off the heat", step.id));
            }
        }
    }
    complaints.extend(kitchen.on_hob.union(&kitchen.in_oven).map(|vessel| format!("the {vessel} is left on the heat")));
    complaints
}
