//! The ring, the layout, and the kinds of note.

use super::*;

#[test]
fn a_touch_anchors_the_layout_in_the_world_until_it_ends() {
    let mut bench = Bench::new(no_model());
    assert_eq!(bench.labels(), "Notes|ships|winter|city|rallies|‹|›");
    let underlined = bench.panels().into_iter().filter(|panel| panel.widgets.len() == 2).count();
    assert_eq!(underlined, 2, "the keywords of the newest sentence");
    let before = bench.button("city").1;
    bench.body.head = Some(Pose::upright(EYE + Vec3::X * 2.0, 1.2));
    bench.wait(1.0);
    assert_eq!(bench.button("city").1, before);

    bench.touch(false);
    assert_eq!(bench.labels(), "Notes");
    bench.touch(true);
    let from_head = bench.body.head.unwrap().inverse().point(bench.button("city").1);
    assert!(from_head.distance(before - EYE) < 1e-4, "{from_head}");
    bench.tick(InputFrame { commands: vec![Command::Resume], ..InputFrame::default() });
    assert_eq!(bench.labels(), "Notes", "the thumb may have left in the pause");
}

#[test]
fn the_middle_stays_free_and_every_target_is_over_three_degrees() {
    let mut bench = Bench::new(no_model());
    bench.click("city");
    assert!(bench.labels().contains("|what|why|how|?|city|"), "{}", bench.labels());
    for (x, y) in [(0.0, 0.0), (0.3, 0.15), (-0.3, -0.15)] {
        let ray = Ray::through(EYE, EYE + Vec3::new(x, y, -1.0));
        assert!(bench.panels().iter().all(|panel| panel.hit(&ray).is_none()));
    }
    bench.double("rallies");
    for panel in bench.panels().iter().filter(|panel| panel.has_buttons()) {
        let rect = panel.widgets[0].rect;
        let angle =
            |side| (panel.point(rect.center() - side) - EYE).angle_between(panel.point(rect.center() + side) - EYE);
        assert!(angle(rect.half_size().with_x(0.0)).min(angle(rect.half_size().with_y(0.0))).to_degrees() > 3.0);
    }
}

#[test]
fn a_double_click_is_never_also_a_single_one() {
    for (gap_s, steps) in [(0.1, json!(["derive"])), (0.48, json!(["derive"])), (0.52, json!(["select", "deselect"]))] {
        let mut bench = Bench::new(no_model());
        bench.look_at(bench.button("city").1);
        bench.press();
        bench.wait(gap_s);
        bench.press();
        bench.wait(1.0);
        assert_eq!(Value::from_iter(bench.events("note_step").iter().map(|it| it["step"].clone())), steps, "{gap_s}");
    }
    let mut bench = Bench::new(no_model());
    bench.click("city");
    bench.double("why");
    bench.double("Notes");
    assert!(bench.says("No notes yet") && bench.events("note_step").len() == 2, "one meaning acts once");
}

#[test]
fn quick_clicks_on_two_keywords_select_both() {
    let mut bench = Bench::new(no_model());
    for word in ["city", "ships"] {
        bench.look_at(bench.button(word).1);
        bench.press();
    }
    bench.wait(0.6);
    bench.double(">city");
    assert_eq!(bench.noted(), ["quick: city, ships"]);
}

#[test]
fn keywords_hold_still_under_the_gaze_and_page_through_all_earlier_ones() {
    let mut bench = Bench::new(no_model());
    bench.look_at(bench.button("city").1);
    bench.hear("Ferries and trains were cancelled.", "Ferries trains");
    bench.wait(5.0);
    assert_eq!(bench.labels(), "Notes|ships|winter|city|rallies|‹|2 ›");
    bench.look_away();
    assert!(bench.labels().contains("ships"), "a blink or a glance changes nothing");
    bench.wait(0.3);
    assert_eq!(bench.labels(), "Notes|city|rallies|Ferries|trains|‹|›");

    bench.click("‹");
    bench.look_away();
    bench.hear("Prices rose.", "Prices");
    bench.wait(1.0);
    assert_eq!(bench.labels(), "Notes|harbour|ships|winter|city|‹|4 ›");
    bench.click("4 ›");
    assert_eq!(bench.labels(), "Notes|rallies|Ferries|trains|Prices|‹|›");
}

#[test]
fn notes_are_told_apart_and_measured_as_in_the_paper() {
    let mut bench = Bench::new(json!({}));
    // Each click takes 0.3 s of looking, a tick and 0.6 s, and a double one 0.2 s and a tick more.
    bench.click("city");
    bench.click("what");
    bench.answer(
        "notes-sentences",
        json!({ "sentences": ["What city was it?", "What a city!", "What is in the city?"] }),
    );
    bench.wait(1.0);
    bench.click("What city was it?");

    bench.click("city");
    bench.double("…");

    bench.click("ships");
    bench.click("winter");
    bench.wait(2.0);
    bench.double(">ships");

    bench.double("rallies");
    bench.answer("notes-derive", json!({ "words": ["signs", "march"] }));
    bench.answer("notes-derive", json!({ "words": ["crowd", "race"] }));
    bench.click("signs");
    bench.double(">signs");

    assert_eq!(
        bench.noted(),
        ["sentence: What city was it?", "quick: city", "keywords: ships, winter", "keywords: signs"]
    );
    assert_eq!(bench.signals.iter().filter(|signal| **signal == Signal::Save).count(), 4);
    assert_eq!(
        bench.events("noted")[2]["transcript"],
        json!({ "0": "The old harbour was closed to large ships last winter." })
    );
    let names = ["notes", "note_steps", "keywords_per_note", "sentence_share", "quick_share", "beyond_context_share"];
    assert_eq!(names.map(|name| bench.measure(name).unwrap()), [4.0, 2.75, 1.33, 0.25, 0.25, 0.25]);
    assert_eq!(["keywords_selected", "own_keyword_share"].map(|name| bench.measure(name).unwrap()), [1.5, 0.25]);
    assert_eq!(
        bench.measure("note_time_s"),
        Some(((255.0 + 101.0 + 363.0 + 185.0_f64) / 90.0 / 4.0 * 100.0).round() / 100.0)
    );
    assert!(bench.open.is_empty(), "no request outlives its note");

    let shown_s = bench.measure("display_s").unwrap();
    bench.touch(false);
    bench.wait(shown_s as f32 - 0.3);
    assert_eq!((bench.measure("display_s"), bench.measure("display_share")), (Some(shown_s), Some(0.5)));
}

#[test]
fn a_note_that_was_undone_leaves_no_time_to_the_next() {
    let mut bench = Bench::new(no_model());
    bench.click("city");
    bench.click(">city");
    bench.wait(20.0);
    bench.click("ships");
    bench.double(">ships");
    assert_eq!((bench.measure("note_time_s"), bench.measure("note_steps")), (Some(1.12), Some(2.0)));
}
