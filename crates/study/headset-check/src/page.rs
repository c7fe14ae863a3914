//! What the wearer reads at each step.

use bevy_math::{Rect, Vec2, Vec3};
use sightline_gaze::Limits;
use sightline_session::{pages, validation_dot};
use sightline_tick::{Align, Panel, Pose, Side, Tone, Widget, WidgetKind};

use crate::{
    Answer, HeadsetCheck, State, Subject,
    check::{FRAMES_S, PATIENCE_S, Step},
    hands::HANDS,
};

const LEFT: f32 = 0.06;
const RIGHT: f32 = 1.14;
const EM: f32 = 0.03;
/// The height of a panel that must leave the room in view.
const STRIP_M: f32 = 0.36;

impl HeadsetCheck {
    /// The step's heading, and what the wearer is to do.
    pub fn instructions(&self) -> (String, &'static str) {
        let told = match &self.step {
            Step::Buttons(_) => "Use each control of both hands, until all are green.",
            Step::Grab(_) => {
                "Reach for the salt that floats below. Hold the grip or the trigger, or make a fist, and lift it."
            }
            Step::Teleport => {
                "Push a stick forward, aim at the floor, and let go. With bare hands, point there and pinch."
            }
            Step::Sound(_) => "A chime is playing. Where do you hear it?",
            Step::Microphone(_) => "Say a sentence or two, such as what you had for breakfast.",
            Step::GazeExplained | Step::Gaze(_) => "Keep your head still, and look at each dot until it moves on.",
            Step::Frames(_) => "Turn slowly all the way round, and look at the hob from nearby.",
            Step::Verdict => "The window on the computer has the details and the remedies.",
        };
        let numbered = |it: Subject| format!("Step {} of {}: {it}", it as usize + 1, Subject::ALL.len());
        (self.subject().map_or_else(|| self.report().verdict().into(), numbered), told)
    }

    /// What can be chosen now, each with its label.
    pub fn answers(&self) -> Vec<(String, Answer)> {
        let labelled =
            |answers: &[(&str, Answer)]| Vec::from_iter(answers.iter().map(|&(label, it)| (label.into(), it)));
        match self.step {
            // A trigger that is being tried must not choose anything.
            Step::Buttons(_) => Vec::new(),
            Step::Sound(_) => labelled(&[
                ("Left ear", Answer::Ear(Side::Left)),
                ("Right ear", Answer::Ear(Side::Right)),
                ("Both alike", Answer::BothEars),
                ("In the room", Answer::Room),
                ("Nowhere", Answer::GiveUp),
            ]),
            Step::Verdict => {
                let offer = self.offer().map(|quality| (format!("Use {quality} quality"), Answer::Use(quality)));
                offer.into_iter().chain(labelled(&[("Finish", Answer::Finish)])).collect()
            }
            _ if self.can_give_up() => labelled(&[("It does not work", Answer::GiveUp)]),
            _ => Vec::new(),
        }
    }

    pub(crate) fn page(&self, pose: Pose) -> Panel {
        let (heading, told) = self.instructions();
        let mut panel = pages::panel(pose, Vec::new());
        if !matches!(self.step, Step::Buttons(_) | Step::Verdict) {
            panel.pose = pose * Pose::upright(Vec3::Y * 0.16, 0.0);
            panel.size.y = STRIP_M;
        }
        let (widgets, bottom) = (&mut panel.widgets, panel.size.y);
        widgets.push(pages::text(row(0.03, 0.06), &heading, 0.04, Align::Left, Tone::Accent, true));
        widgets.push(pages::text(row(0.095, 0.09), told, EM, Align::Left, Tone::Normal, false));
        let bar = |rect, tone, fraction: f32| Widget { rect, tone, kind: WidgetKind::Bar { fraction } };
        match &self.step {
            Step::Gaze(gaze) => return validation_dot(pose, &gaze.validation, Limits::default().spread_deg as f32),
            Step::Buttons(buttons) => {
                for (side, hand) in HANDS.into_iter().enumerate() {
                    let controls = buttons.list(side);
                    let title = format!("Your {hand} hand{}", if controls.is_empty() { " is not tracked" } else { "" });
                    widgets.push(cell(side, 0, &title, Tone::Quiet));
                    for (line, (name, has_worked)) in controls.into_iter().enumerate() {
                        let (mark, tone) = if has_worked { (": works", Tone::Good) } else { ("", Tone::Normal) };
                        widgets.push(cell(side, line + 1, &format!("{name}{mark}"), tone));
                    }
                }
                let left = format!("This goes on by itself in {:.0} s.", (PATIENCE_S - self.step_s).max(0.0));
                widgets.push(pages::text(row(0.62, 0.06), &left, 0.025, Align::Left, Tone::Quiet, false));
            }
            Step::Microphone(levels) => widgets.push(bar(row(0.2, 0.02), Tone::Good, levels.latest())),
            Step::Frames(_) => widgets.push(bar(row(0.26, 0.02), Tone::Accent, (self.step_s / FRAMES_S).min(1.0))),
            Step::Verdict => {
                for (line, (subject, finding)) in self.report().0.into_iter().enumerate() {
                    let tone = match finding.state {
                        State::Ok => Tone::Good,
                        State::Failed => Tone::Alert,
                        State::Limited | State::NotChecked => Tone::Normal,
                    };
                    widgets.push(cell(0, line, &subject.to_string(), Tone::Normal));
                    widgets.push(cell(1, line, &finding.state.to_string(), tone));
                }
            }
            _ => {}
        }
        let answers = self.answers();
        let width = ((RIGHT - LEFT) / answers.len() as f32).min(0.36);
        for (place, (label, _)) in answers.iter().enumerate() {
            let left = RIGHT - width * (answers.len() - place) as f32;
            let rect = Rect::new(left + 0.012, bottom - 0.108, left + width, bottom - 0.028);
            widgets.push(pages::button(rect, place as u32, label, 0.027, Tone::Normal, false));
        }
        panel
    }
}

fn row(top: f32, height: f32) -> Rect {
    Rect::new(LEFT, top, RIGHT, top + height)
}

/// In one of two columns.
fn cell(column: usize, line: usize, words: &str, tone: Tone) -> Widget {
    let size = Vec2::new((RIGHT - LEFT) / 2.0, 0.057);
    let corner = Vec2::new(LEFT, 0.195) + size * Vec2::new(column as f32, line as f32);
    pages::text(Rect::from_corners(corner, corner + size), words, EM, Align::Left, tone, false)
}
