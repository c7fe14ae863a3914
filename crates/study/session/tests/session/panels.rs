//! The session's panels, as a person meets them.

use bevy_math::{Quat, Vec2, Vec3};
use sightline_tick::{Body, Button, Gaze, GazeSource, InputFrame, Panel, Pose, Ray, Sample, WidgetKind};

use crate::*;

fn panel(session: &Session) -> &Panel {
    &session.stage().panels[0]
}

/// Each button's label, whether it is selected and whether it is hovered.
pub fn buttons(session: &Session) -> impl Iterator<Item = (&str, bool, bool, Vec3)> {
    panel(session).widgets.iter().filter_map(|widget| match &widget.kind {
        WidgetKind::Button { label, selected, hovered, .. } => {
            Some((label.as_str(), *selected, *hovered, panel(session).point(widget.rect.center())))
        }
        _ => None,
    })
}

pub fn hold(session: &mut Session, head: Pose, target: Vec3, ticks: u32, click: bool) {
    // As in a headset: the eyes are elsewhere, and a hand points.
    let gaze = Some(Gaze { ray: Ray::through(head.position, Vec3::ZERO), source: GazeSource::Eye });
    let pointer = Some(Ray::through(head.point(Vec3::new(0.2, -0.3, -0.2)), target));
    for tick in 1..=ticks {
        let sample =
            Sample { time_us: session.time_us(), body: Body { head: Some(head), gaze, pointer, ..Body::default() } };
        let mut frame = InputFrame { samples: vec![sample], ..InputFrame::default() };
        if click && tick == ticks {
            frame.click(session.time_us(), Button::Select);
        }
        session.tick(frame);
    }
}

/// The texts on the session's panel, if it is on show.
pub fn words(session: &Session) -> Vec<String> {
    let widgets = session.stage().panels.iter().flat_map(|panel| &panel.widgets);
    widgets
        .filter_map(|it| if let WidgetKind::Text { text, .. } = &it.kind { Some(text.clone()) } else { None })
        .collect()
}

pub fn press(session: &mut Session, label: &str, after_ticks: u32) {
    let (.., target) = buttons(session).find(|(shown, ..)| *shown == label).unwrap_or_else(|| panic!("no {label}"));
    hold(session, session.body().head.unwrap(), target, after_ticks, true);
}

#[test]
fn answers_must_be_given_can_be_changed_and_are_scored() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    play(&mut session, &mut Driver::default(), &[], at(3, Phase::Questionnaire, 0.0));
    let selected = |session: &Session| Vec::from_iter(buttons(session).filter(|it| it.1).map(|it| it.0.to_owned()));
    assert!(selected(&session).is_empty());
    press(&mut session, "Next", 40);
    assert!(buttons(&session).all(|(label, ..)| label != "Back"), "no going on without an answer");
    press(&mut session, "15", 40);
    assert_eq!(Vec::from_iter(buttons(&session).filter(|it| it.2).map(|it| it.0)), ["15"]);
    press(&mut session, "Next", 1);
    press(&mut session, "50", 5);
    assert!(selected(&session).is_empty(), "a double click answers nothing");
    press(&mut session, "100", 40);
    press(&mut session, "Back", 40);
    assert_eq!(selected(&session), ["15"]);
    ["5", "Next", "Done"].iter().for_each(|label| press(&mut session, label, 40));
    assert!(at(4, Phase::Instructions, 0.0)(&session));
    let Some(Record::Responses(given)) = results(close(session)).pop() else { panic!("no responses") };
    assert_eq!(Vec::from_iter(given.answers.iter().map(|answer| answer.value.clone())), [5, 100]);
    assert_eq!((given.trial, given.scores[0].value), (3, 52.5));
}

#[test]
fn the_panel_fits_the_view_stands_still_and_follows_a_head_that_left() {
    let lab = Lab::new(STUDY);
    let mut session = lab.start(0);
    let start = Pose::upright(Vec3::new(0.0, 1.6, 0.0), 0.0);
    let turned = Pose::new(start.position, Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-0.7));
    hold(&mut session, start, Vec3::ZERO, 1, false);
    let first = panel(&session).pose;
    hold(&mut session, Pose::upright(start.position, 0.6), Vec3::ZERO, 200, false);
    hold(&mut session, turned, Vec3::ZERO, 20, false);
    hold(&mut session, start, Vec3::ZERO, 1, false);
    assert_eq!(panel(&session).pose, first);

    for head in [start, turned, Pose::new(Vec3::ONE, turned.rotation)] {
        hold(&mut session, head, Vec3::ZERO, 60, false);
        for corner in [Vec2::ZERO, panel(&session).size] {
            let seen = head.inverse().point(panel(&session).point(corner));
            let edge = 30_f32.to_radians().tan() * -seen.z;
            assert!((seen.z + 0.9).abs() < 0.01 && seen.y.abs() < edge && seen.x.abs() < edge * 16.0 / 9.0, "{seen}");
        }
    }
    let stage = session.stage();
    assert!(stage.things.len() == 1 && !stage.things[0].highlighted && stage.beacon.is_none(), "furnished, unguided");
}

pub fn asking(questionnaires: &str) -> Lab {
    Lab::new(&crate::whole::WHOLE.replace("before = [\"mood\"]", &format!("before = {questionnaires}")))
}

#[test]
fn every_kind_of_question_is_answered_by_pointing_alone_and_text_by_keys_too() {
    let lab = asking("['kinds']");
    let mut session = lab.start(0);
    reach(&mut session, at(1, Phase::Questionnaire, 0.0));
    let all = |session: &mut Session, labels: &str| labels.split('|').for_each(|label| press(session, label, 30));
    all(&mut session, "1|Next|Left|Right|Next|Speech|Text|Arrows|Text|Next");
    all(&mut session, "Gaze|Phone|1.  Gaze|Head|Next|Gaze|Next");
    for _ in 0..3 {
        let shown = |label: &&str| buttons(&session).any(|(shown, ..)| shown == *label);
        let [liked, other] = Vec::from_iter(["Blue", "Red", "Green"].into_iter().filter(shown))[..] else { panic!() };
        all(&mut session, &format!("Next|{other}|Next|Back|{liked}|Next"));
    }
    assert!(session.progress().typing);
    all(&mut session, "7|Next|Delete|4|2|Next|Shift|O|k|k|Delete|,|Space");
    let mut frame = InputFrame::default();
    "größerr\u{8}\t".chars().for_each(|key| frame.click(session.time_us(), Button::Key(key)));
    session.tick(frame);
    all(&mut session, "Next|Leave out");
    assert!(!session.progress().typing);
    let records = close(session);
    let given = responses(&records)[0];
    let answers = serde_json::Map::from_iter(given.answers.iter().map(|it| (it.question.clone(), it.value.clone())));
    let expected = json!({
        "hard": 1, "hand": "Right", "used.Speech": 1, "used.Text": 0, "used.Arrows": 1,
        "best.Gaze": 3, "best.Head": 2, "best.Phone": 1, "liked.Red": 1, "liked.Green": 0, "liked.Blue": 2,
        "age": 42, "why": "Ok, größer", "more": null,
    });
    assert_eq!((Value::from(answers), given.scores[0].value), (expected, 10.0));
}

#[test]
fn on_every_page_type_is_over_1_2_degrees_and_nothing_overlaps() {
    let lab = asking("['kinds', 'tlx', 'ssq']");
    let (mut session, mut pages) = (lab.start(0), std::collections::BTreeSet::new());
    reach(&mut session, |session| {
        if session.stage().panels.is_empty() || !pages.insert(words(session)) {
            return session.is_finished();
        }
        let (panel, eye) = (panel(session), session.body().head.unwrap().position);
        for (at, widget) in panel.widgets.iter().enumerate() {
            assert!(widget.rect.min.min_element() > 0.0 && widget.rect.max.cmplt(panel.size).all());
            assert!(
                panel.widgets[..at].iter().all(|it| it.rect.intersect(widget.rect).size().min_element() < 1e-4),
                "{widget:?}"
            );
            let (WidgetKind::Text { em, .. } | WidgetKind::Button { em, .. }) = widget.kind else { continue };
            for corner in [widget.rect.min, widget.rect.max - Vec2::Y * em] {
                let [top, bottom] = [corner, corner + Vec2::Y * em].map(|point| panel.point(point) - eye);
                assert!(top.angle_between(bottom).to_degrees() > 1.2, "{widget:?}");
            }
        }
        session.is_finished()
    });
    assert!(pages.len() > 50, "{}", pages.len());
}
