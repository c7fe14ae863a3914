//! The walking that an order adds to the steps' own times, where the world says where things are.

use super::{Micros, micros};
use crate::activity::{Activity, Goal, Spot, Usage};

/// Metres a second, between worktops and with full hands.
const WALKING_SPEED: f32 = 0.8;

/// Where a step is done, as far as that is known.
#[derive(Debug, Clone, Copy, Default)]
pub struct Route {
    pub start: Option<Spot>,
    pub end: Option<Spot>,
    /// From the step before it in its task. Its own time has that walk in it already.
    usual_m: f32,
}

impl Route {
    /// How much longer than usual the step takes someone who comes from there.
    pub fn detour(self, from: Option<Spot>) -> Micros {
        micros((metres(from, self.start) - self.usual_m).max(0.0) / WALKING_SPEED)
    }
}

/// Where a thing lies.
#[derive(Clone, Copy)]
enum Lies {
    At(Option<Spot>),
    /// In the thing of that role, wherever that goes.
    In(usize),
}

/// By step, with each thing where its task's earlier steps leave it.
pub fn routes(activity: &Activity) -> Vec<Route> {
    let mut routes = vec![Route::default(); activity.steps.len()];
    let mut lies = Vec::from_iter(activity.roles.iter().map(|role| Lies::At(activity.kinds[role.kind].spot)));
    let is_shared = |kind: usize| activity.kinds[kind].usage == Usage::Shared;
    for task in &activity.tasks {
        let mut at = None;
        for index in task.steps.clone().filter(|&index| activity.steps[index].wait.is_none()) {
            let step = &activity.steps[index];
            let home = |kind: &Option<String>| activity.kinds[activity.kind(kind.as_ref()?)?].spot;
            let find = |role: Option<usize>, kind| role.map_or_else(|| home(kind), |role| spot(&lies, role));
            let item = step.rule.item.and_then(|role| spot(&lies, role));
            let (to, with) = (find(step.rule.to, &step.to), find(step.rule.with, &step.with));
            // What is shared is fetched first, and put back after.
            let tool = with.filter(|_| step.with.as_ref().and_then(|with| activity.kind(with)).is_some_and(is_shared));
            let (start, mut end) = (tool.or(item).or(with).or(to), tool.or(to).or(item).or(with));
            if let Some(role) = step.rule.item {
                if activity.type_of(index).goal == Goal::Is {
                    lies[role] = step.rule.to.map_or(Lies::At(to), Lies::In);
                } else if activity.usage_of(role) == Usage::Supplied && is_first_on(activity, role, index) {
                    // It is taken from its supply, and the step does not say where to.
                    (lies[role], end) = (Lies::At(None), None);
                }
            }
            routes[index] = Route { start, end, usual_m: metres(at, start) };
            at = end.or(at);
        }
    }
    routes
}

fn is_first_on(activity: &Activity, role: usize, step: usize) -> bool {
    activity.steps[..step].iter().all(|earlier| earlier.rule.item != Some(role))
}

/// Things that a file puts inside each other are nowhere.
fn spot(lies: &[Lies], mut role: usize) -> Option<Spot> {
    for _ in lies {
        match lies[role] {
            Lies::At(spot) => return spot,
            Lies::In(holder) => role = holder,
        }
    }
    None
}

fn metres(from: Option<Spot>, to: Option<Spot>) -> f32 {
    from.zip(to).map_or(0.0, |([ax, ay], [bx, by])| ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt())
}
