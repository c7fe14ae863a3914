//! Derives the steps of taking apart. A task says only how its piece goes together, and a step type how it is undone.

use super::{Activity, Keeps, PERSON, Rule, Step, WrittenId};

/// Adds a step that undoes each step that can be undone, after all of the tasks' own.
///
/// A step stands in the way of all that it comes `after`. So if one of those is left to do, the step is undone first,
/// after whatever comes after it in turn.
pub fn add(activity: &mut Activity) {
    let count = activity.steps.len();
    // By step: those done by hand that it comes after, directly or not.
    let mut under = vec![Vec::new(); count];
    for &step in &activity.sorted {
        let strict = &activity.steps[step].rule.strict;
        let by_hand = strict.iter().filter(|&&need| activity.steps[need].wait.is_none());
        let mut all = Vec::from_iter(strict.iter().flat_map(|&need| &under[need]).chain(by_hand).copied());
        all.sort_unstable();
        all.dedup();
        under[step] = all;
    }
    let last_first = activity.sorted.iter().rev().copied();
    let undone = Vec::from_iter(last_first.filter(|&step| activity.steps[step].undoing.is_some()));
    for (place, &step) in undone.iter().enumerate() {
        let later = (0..place).filter(|&later| under[undone[later]].contains(&step));
        let undoing = undoing(&activity.steps[step], step, later.map(|later| count + later).collect());
        activity.steps.extend(undoing);
        activity.steps[step].rule.undone_by.extend(&under[step]);
        // Nothing more is built on a piece that has to come apart.
        for other in activity.steps[step].rule.task.map_or(0..0, |task| activity.tasks[task].steps.clone()) {
            if activity.steps[other].wait.is_none() {
                activity.steps[other].rule.waits_for.push(count + place);
            }
        }
    }
    activity.sorted.splice(0..0, count..activity.steps.len());
}

fn undoing(step: &Step, index: usize, waits_for: Vec<usize>) -> Option<Step> {
    let undo = step.undoing.clone()?;
    let rule = Rule {
        step_type: undo.step_type,
        item_kind: step.rule.item_kind,
        undoes: Some(index),
        keeps: Keeps::Result,
        waits_for,
        ..Rule::default()
    };
    Some(Step {
        id: format!("undo.{}", step.id),
        written_id: WrittenId::Text(step.id.clone()),
        text: undo.text,
        action: undo.action,
        amount: 0.0,
        seconds: undo.seconds,
        wait: None,
        uses: vec![(PERSON, 1)],
        text_at_hand: None,
        undoing: None,
        rule,
        ..step.clone()
    })
}
