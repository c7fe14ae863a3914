//! The lesson in the controls that opens the training.

use std::collections::BTreeSet;

use bevy_math::Vec3;
use sightline_files::Shelf;
use sightline_kitchen::Cooking;
use sightline_tick::{Controls, GazeSource, InputFrame, Task, WidgetKind};

use crate::{
    bench::{Bench, library},
    mouse::{CLICK, Mouse, USE},
};

#[test]
fn each_control_is_shown_and_must_be_used_and_the_meal_then_starts_clean() {
    let mouse = &mut Mouse::new(Bench::of("lesson tomato-salad", "static"));
    assert!(mouse.wait(5.0).sees("Walk with W").read("confirm").is_empty());
    mouse.to("tomato-supply").wait(1.0).sees("click to pick it up").press(CLICK);
    mouse.sees("click where it should go").on("board", [0.0; 3]).press(CLICK);
    mouse.sees("Chop").using("knife", "tomato", |it| it.sees("press F for each stroke").tap(USE, 5));
    mouse.sees("salt").using("salt", "tomato-cut", |it| it.press(USE));
    mouse.sees("oil").using("oil", "tomato-cut", |it| it.sees("hold F").press(USE));
    mouse.sees("mouse wheel").to("knob").press(Controls { wheel: 1, ..Controls::default() }).wait(6.0);
    mouse.sees("mouse wheel").turn("knob", -1).sees("in the bin").carry("tomato-cut", "bin");
    mouse.sees("Bring the tomato");
    let measures = mouse.bench.finish(0);
    assert_eq!((measures["dishes_served"], mouse.bench.all("dish_served").count()), (1.0, 1));
    let lesson_ends =
        mouse.bench.events.iter().position(|it| it.1 == "step_done" && it.2["step"] == "lesson.bin").unwrap();
    assert!(mouse.bench.events[..lesson_ends].iter().all(|event| event.1 != "mistake"));
}

/// All that the display says while a simulated cook, dressed up as wearing a device, takes the lesson.
fn taught(source: GazeSource, has_fingers: bool) -> String {
    let (mut bench, mut cook, mut lines) = (Bench::of("lesson", "static"), Cooking.actor(1, 1), BTreeSet::new());
    while !bench.trial.is_finished() {
        let mut frame = InputFrame::default();
        cook.act(&*bench.trial, bench.time_us(), &mut frame);
        frame.edges.clear();
        let body = &mut frame.samples[0].body;
        (body.gaze.as_mut().unwrap().source, body.fingers) = (source, [has_fingers.then_some([Vec3::ZERO; 25]); 2]);
        bench.step(&frame);
        let widgets = bench.stage().panels.into_iter().filter(|it| it.id == "heads-up").flat_map(|it| it.widgets);
        lines.extend(
            widgets.filter_map(|it| if let WidgetKind::Text { text, .. } = it.kind { Some(text) } else { None }),
        );
    }
    assert!(bench.trial.outcome().completed);
    Vec::from_iter(lines).join("\n").to_lowercase()
}

#[test]
fn a_participant_reads_only_of_their_own_device() {
    let words = ["click", "mouse", "press f", "grip", "stick", "pinch"];
    let said = |source, has_fingers| {
        let lines = taught(source, has_fingers);
        words.map(|word| lines.contains(word))
    };
    assert_eq!(said(GazeSource::Mouse, false), [true, true, true, false, false, false]);
    assert_eq!(said(GazeSource::Eye, false), [false, false, false, true, true, false]);
    assert_eq!(said(GazeSource::Head, true), [false, false, false, false, false, true]);
}

#[test]
fn no_instruction_for_the_kitchen_speaks_of_keys() {
    let studies =
        ["cooking", "cooking-ablation"].map(|name| library().open(Shelf::Studies, name).unwrap().text().to_owned());
    let free_play = sightline_kitchen::free_play::study(&["steak".into()], "static", false).to_string();
    for text in studies.into_iter().chain([free_play]) {
        assert!(
            text.contains("instructions")
                && !text.split(|c: char| !c.is_alphabetic()).any(|it| it == "key" || it == "keys")
        );
    }
}
