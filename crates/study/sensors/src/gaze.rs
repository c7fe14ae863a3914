//! A stream that stands for the gaze.

use std::collections::VecDeque;

use bevy_math::{Quat, Vec2, Vec3};
use sightline_design::GazeForm;
use sightline_tick::{Gaze, GazeSource, InputFrame, InputProfile, Pose, Ray, Sample};

use crate::inflow::Latest;

/// An older sample is no gaze.
const STALE_US: i64 = 200_000;
/// Trackers tell a lost eye by a place that is well off the screen.
const MARGIN: f32 = 0.2;

pub(crate) struct StreamGaze {
    form: GazeForm,
    channels: Vec<String>,
    /// Half the width and height of the window's view, a metre ahead.
    pub screen: Vec2,
    /// The latest heads, each with the time that it holds for.
    heads: VecDeque<(i64, Pose)>,
}

impl StreamGaze {
    pub fn new((form, channels): (GazeForm, Vec<String>)) -> Self {
        Self { form, channels, screen: Vec2::ZERO, heads: VecDeque::new() }
    }

    pub fn form(&self) -> GazeForm {
        self.form
    }

    /// Puts the latest sample in place of the frame's own gaze, joined to the head of its moment.
    pub fn replace(&mut self, frame: &mut InputFrame, latest: Option<Latest>, profile: InputProfile) {
        let measured = latest.and_then(|latest| Some((latest.time_us, self.in_head(&latest)?)));
        for Sample { time_us, body } in &mut frame.samples {
            let now_us = *time_us as i64;
            self.heads.extend(body.head.map(|head| (now_us + i64::from(body.lead_us), head)));
            self.heads.retain(|(then_us, _)| now_us - then_us < 2 * STALE_US);
            // The mouse still operates panels, unless the task is one of selecting by gaze.
            let is_pointer =
                |gaze: &Gaze| gaze.source == GazeSource::Mouse && !(profile.in_trial && profile.selects_anywhere());
            body.pointer = body.pointer.or(body.gaze.filter(is_pointer).map(|gaze| gaze.ray));
            (body.gaze, body.gaze_age_us, body.head_at_gaze) = (None, 0, None);

            let fresh = measured.filter(|(then_us, _)| (now_us - then_us).abs() < STALE_US && body.head.is_some());
            let Some(((then_us, ahead), head)) = fresh.and_then(|it| Some((it, self.head_at(it.0)?))) else { continue };
            let ray = Ray { origin: head.position, direction: head.rotation * ahead };
            (body.gaze, body.gaze_age_us) = (Some(Gaze { ray, source: GazeSource::Eye }), (now_us - then_us) as i32);
            body.head_at_gaze = Some(head).filter(|_| body.head != Some(head));
        }
    }

    fn head_at(&self, time_us: i64) -> Option<Pose> {
        let next = self.heads.partition_point(|(then_us, _)| *then_us <= time_us);
        match (self.heads.get(next.wrapping_sub(1)), self.heads.get(next)) {
            (Some(a), Some(b)) if a.1 != b.1 => Some(a.1.towards(&b.1, (time_us - a.0) as f32 / (b.0 - a.0) as f32)),
            (a, b) => a.or(b).map(|(_, head)| *head),
        }
    }

    fn in_head(&self, Latest { info, numbers, .. }: &Latest) -> Option<Vec3> {
        let value =
            |at: usize| Some(*numbers.get(info.channel(&self.channels[at])?)? as f32).filter(|it| it.is_finite());
        let (x, y) = (value(0)?, value(1)?);
        let ahead = match self.form {
            GazeForm::Angles if x.abs().max(y.abs()) >= 90.0 => return None,
            GazeForm::Angles => {
                Quat::from_rotation_y(-x.to_radians()) * Quat::from_rotation_x(y.to_radians()) * Vec3::NEG_Z
            }
            GazeForm::Direction => Vec3::new(x, y, -value(2)?.abs()),
            GazeForm::Screen if (x - 0.5).abs().max((y - 0.5).abs()) > 0.5 + MARGIN => return None,
            GazeForm::Screen => (Vec2::new(2.0 * x - 1.0, 1.0 - 2.0 * y) * self.screen).extend(-1.0),
        };
        ahead.try_normalize()
    }
}

#[cfg(test)]
mod tests {
    use sightline_recording::{Channel, StreamInfo, gaze_values};
    use sightline_tick::Body;

    use super::*;

    /// The body after 0.4 s, of a head that turns left by 100° a second.
    fn with(form: GazeForm, numbers: &[f64], age_us: i64, profile: InputProfile) -> Body {
        let labels = Vec::from_iter(["x", "y", "z"].into_iter().take(numbers.len()).map(String::from));
        let channels = labels.iter().map(|it| Channel { label: it.to_uppercase(), unit: String::new() }).collect();
        let info = StreamInfo { channels, ..StreamInfo::default() }.into();
        let mut gaze = StreamGaze { screen: Vec2::new(1.0, 0.5), ..StreamGaze::new((form, labels)) };
        let mouse = Some(Gaze { ray: Ray { origin: Vec3::Y, direction: Vec3::X }, source: GazeSource::Mouse });
        let head = |step: u8| Some(Pose::upright(Vec3::Y, f32::from(step).to_radians()));
        let sample = |step: u8| Sample {
            time_us: u64::from(step) * 10_000,
            body: Body { head: head(step), gaze: mouse, ..Body::default() },
        };
        let mut frame = InputFrame { samples: (0..=40).map(sample).collect(), ..InputFrame::default() };
        gaze.replace(&mut frame, Some(Latest { info, time_us: 400_000 - age_us, numbers: numbers.into() }), profile);
        frame.samples[40].body
    }

    #[test]
    fn each_form_gives_its_angles_in_the_head_of_its_own_moment() {
        for (form, numbers, angles) in [
            (GazeForm::Angles, &[20.0, -10.0][..], [20.0, -10.0]),
            (GazeForm::Direction, &[-2.0, 0.0, 2.0], [-45.0, 0.0]),
            (GazeForm::Direction, &[0.0, 1.0, -1.0], [0.0, 45.0]),
            (GazeForm::Screen, &[1.0, 0.5], [45.0, 0.0]),
            (GazeForm::Screen, &[0.5, 0.0], [0.0, 26.565]),
        ] {
            let body = with(form, numbers, 45_000, InputProfile::default());
            assert!(Vec2::from_slice(&gaze_values(&body)).abs_diff_eq(angles.into(), 0.01), "{:?}", gaze_values(&body));
            assert!((body.head_at_gaze.unwrap().yaw_rad().to_degrees() - 35.5).abs() < 0.01);
            assert_eq!((body.gaze_age_us, body.gaze.unwrap().source), (45_000, GazeSource::Eye));
        }
    }

    #[test]
    fn a_lost_eye_or_an_old_sample_is_no_gaze_and_the_mouse_never_stands_in() {
        let selecting = InputProfile { in_trial: true, clicker: true, ..InputProfile::default() };
        for (form, numbers, age_us) in [
            (GazeForm::Angles, &[f64::NAN, 0.0][..], 0),
            (GazeForm::Angles, &[0.0, 0.0], 250_000),
            (GazeForm::Direction, &[0.0; 3], 0),
            (GazeForm::Screen, &[-1.0, -1.0], 0),
        ] {
            let body = with(form, numbers, age_us, InputProfile::default());
            assert_eq!((body.gaze, body.pointer.unwrap().direction), (None, Vec3::X));
            assert_eq!(with(form, numbers, age_us, selecting).pointing(), None);
        }
    }
}
