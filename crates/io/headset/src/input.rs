//! Turns each reading of the headset into the participant's body and buttons.

use bevy_math::{Vec2, Vec3};
use sightline_gaze::{Selector, angle_deg};
use sightline_tick::{
    AskButton, Body, Button, Gaze, GazeSource, Hand, HeldButtons, InputProfile, Panel, Pose, Ray, Report, Room, Sample,
    Side, WidgetKind,
};

use crate::{
    Controller, EyeSample, SpaceChange, Tracking,
    feet::{Feet, Leap},
    grasp::Grasp,
    pointing::Pointing,
};

/// The height to which a seated participant's eyes are raised.
const STANDING_EYES_M: f32 = 1.62;
const CROUCH_M: f32 = 0.55;
const SNAP_DEG: f32 = 30.0;
/// Where a stick counts as pushed, and where as back at rest.
const STICK: [f32; 2] = [0.7, 0.3];
/// A button acts once it has been held this long, since a thumb brushes them in every grab.
const HOLD_S: f32 = 0.4;
/// A bare hand further below the eyes is hanging, not pointing.
const RAISED_M: f32 = 0.65;
/// A hand this near to the eyes is at the face, where there is nothing to grab.
const AT_FACE_M: f32 = 0.25;
/// With no head for this long the participant cannot see what they do.
const BLIND_S: f32 = 1.0;

/// No head goes so far from one picture to the next. If it seems to as the floor's space changes, the space has moved.
const JUMP_M: f32 = 0.05;
const JUMP_DEG: f32 = 8.0;

/// How the headset is fitted to the participant.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Fit {
    /// The left hand points first, and the buttons swap sides.
    pub left_handed: bool,
    /// Recentring raises the eyes to a standing height, and pulling a stick back crouches.
    pub seated: bool,
    /// Raises the participant by this much more.
    pub lift_m: f32,
    /// Panels follow the gaze instead of a hand's ray.
    pub point_with_gaze: bool,
    /// Cameras track the hands even while the runtime reports controllers.
    pub tracked_hands: bool,
    /// The gaze is the eyes', or lost. Otherwise it is the head's.
    pub eye_gaze: bool,
}

/// What one reading amounts to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Moment {
    /// In the world.
    pub body: Body,
    /// When the eye tracker measured its gaze, on the runtime's clock.
    pub measured_ns: Option<i64>,
    /// The buttons that were used.
    pub clicks: Vec<Button>,
    /// The buttons that are held, as each goes down or up.
    pub held: Vec<(Button, bool)>,
    /// What changed, for the record.
    pub reports: Vec<Report>,
    /// The hands whose action is to be confirmed.
    pub buzzes: Vec<Side>,
    /// A trigger was pulled or a hand pinched, on whatever.
    pub triggered: bool,
    /// The path of a teleport that is being aimed.
    pub path: Vec<Vec3>,
    /// Where it would land.
    pub landing: Option<Pose>,
}

/// A participant in a headset.
pub struct HeadsetInput {
    /// May be changed at any time; the next reading reports it.
    pub fit: Fit,
    /// What the buttons mean.
    pub profile: InputProfile,
    held: HeldButtons,
    feet: Feet,
    hands: [Arm; 2],
    /// The hand whose ray operates panels.
    pointing: usize,
    seat_m: f32,
    crouched: bool,
    wants_recentring: bool,
    /// Those that are yet to take effect, when the floor's space last changed, and the head at the last reading.
    space_changes: Vec<SpaceChange>,
    space_since_ns: i64,
    last_head: Option<Pose>,
    /// The last measurement of the gaze: its time on the runtime's clock, and on the recording's.
    measured: Option<(i64, i64)>,
    was_seated: bool,
    blind_s: f32,
    /// Since the gaze, where it points, last rested on a button.
    offered_s: f32,
    present: bool,
    /// The last value reported of each fact.
    told: Vec<(&'static str, String)>,
}

#[derive(Default)]
struct Arm {
    grasp: Grasp,
    pointing: Pointing,
    /// This pull of the trigger chose something, and so holds nothing.
    chose: bool,
    /// This pull is the button for asking.
    asks: bool,
    /// It was closed when the trial paused, and stays so until it has been closed again.
    latched: bool,
    closed: bool,
    stick_pushed: bool,
    leap: Option<Leap>,
    held_s: [f32; 2],
}

const SIDES: [Side; 2] = [Side::Left, Side::Right];

impl HeadsetInput {
    /// They are put at the room's start as soon as the headset is worn.
    pub fn new(room: Room, fit: Fit) -> Self {
        Self {
            fit,
            profile: InputProfile::default(),
            held: HeldButtons::default(),
            feet: Feet::new(room),
            hands: Default::default(),
            pointing: 1,
            seat_m: 0.0,
            crouched: false,
            wants_recentring: true,
            space_changes: Vec::new(),
            space_since_ns: i64::MIN,
            last_head: None,
            measured: None,
            was_seated: fit.seated,
            blind_s: BLIND_S,
            offered_s: f32::INFINITY,
            present: false,
            told: Vec::new(),
        }
    }

    /// The headset's space in the world.
    pub fn origin(&self) -> Pose {
        self.feet.origin(self.seat_m + self.fit.lift_m - if self.crouched { CROUCH_M } else { 0.0 })
    }

    /// Whether they wear the headset and can see the room in it.
    pub fn is_present(&self) -> bool {
        self.present
    }

    /// The name of each control that a hand has, and whether it is in use. A hand that is not tracked has none.
    pub fn controls(&self, tracking: &Tracking, side: usize) -> Vec<(&'static str, bool)> {
        let (grasp, controller) = (&self.hands[side].grasp, &tracking.controllers[side]);
        let (trigger, grip, pushed) = (grasp.trigger, grasp.squeeze, controller.stick.length() > STICK[0]);
        let [lower, upper] = controller.buttons;
        match controller.kind {
            _ if grasp.pose.is_none() => vec![],
            _ if grasp.fingers.is_some() => vec![("pinch", trigger), ("fist", grip)],
            Controller::SIMPLE => vec![("select", trigger), ("menu", pushed)],
            Controller::VIVE => vec![("trigger", trigger), ("grip", grip), ("pad's edge", pushed), ("menu", upper)],
            _ => {
                let buttons = [("lower button", lower), ("upper button", upper)];
                [("trigger", trigger), ("grip", grip), ("stick", pushed)].into_iter().chain(buttons).collect()
            }
        }
    }

    /// Puts them at the room's start, facing its way, at the next reading.
    pub fn recentre(&mut self) {
        self.wants_recentring = true;
    }

    /// From now on they teleport within this room, whose start is that of the one before.
    pub fn set_room(&mut self, room: Room) {
        self.feet.room = room;
    }

    /// Undoes their teleports and turns, for a new trial.
    pub fn return_to_start(&mut self) {
        self.feet.go_home();
        self.crouched = false;
        self.hands.iter_mut().for_each(|arm| arm.latched = false);
    }

    /// Takes the next reading. `panels` are those on show. While `paused`, they stay where they are, and what they
    /// hold stays in their hands even if the controllers are put down.
    pub fn read(&mut self, tracking: &Tracking, panels: &[Panel], paused: bool) -> Moment {
        let mut moment = Moment::default();
        self.blind_s = if tracking.head.is_some() { 0.0 } else { self.blind_s + tracking.passed_s };
        self.present = tracking.worn && self.blind_s < BLIND_S;
        self.follow_spaces(tracking, self.profile.in_trial && !paused, &mut moment);
        self.wants_recentring |= std::mem::replace(&mut self.was_seated, self.fit.seated) != self.fit.seated;
        if let Some(head) = tracking.head.filter(|_| tracking.worn && self.wants_recentring) {
            self.feet.recentre(head);
            self.seat_m = if self.fit.seated { STANDING_EYES_M - head.position.y } else { 0.0 };
            (self.wants_recentring, self.crouched) = (false, false);
            moment.reports.push(report("moved", "recentred"));
        }
        let still = paused || !self.present;
        let is_offered = self.fit.point_with_gaze && self.hands[0].pointing.is_on_panel();
        self.offered_s = if is_offered && panels.iter().any(|panel| hovered(panel).is_some()) {
            0.0
        } else {
            self.offered_s + tracking.passed_s
        };
        for side in 0..2 {
            self.close_hand(side, tracking, panels, still, &mut moment);
            if still || self.profile.clicker {
                (self.hands[side].leap, self.hands[side].held_s) = (None, [0.0; 2]);
            } else {
                self.push_stick(side, tracking, &mut moment);
                self.hold_buttons(side, tracking, &mut moment);
            }
        }
        let touches = !still && self.hands.iter().any(|arm| arm.grasp.touch);
        moment.held = self.held.update(&self.profile, touches, self.hands.iter().any(|arm| arm.asks));
        // The ray changes hands only when the other hand is the one on a panel, or the only one there is.
        let worth = |side: usize| {
            let pointing = &self.hands[side].pointing;
            let is_first = if pointing.is_on_panel() { side == self.pointing } else { side == self.dominant() };
            (pointing.ray.is_some(), pointing.is_on_panel(), is_first)
        };
        self.pointing = usize::from(worth(1) > worth(0));
        moment.body = self.body(tracking);
        moment.measured_ns = self.eye(tracking).map(|eye| eye.measured_ns);
        self.tell(tracking, &mut moment.reports);
        moment
    }

    /// A moment's sample, given the time of its reading on the recording's clock. A measurement of the gaze that is read
    /// again has exactly the time that it had, by which it is known for a repeat.
    pub fn sample(&mut self, moment: &Moment, time_us: u64) -> Sample {
        let mut body = moment.body;
        if let Some(measured_ns) = moment.measured_ns {
            let known = self.measured.filter(|(ns, _)| *ns == measured_ns);
            let first = (measured_ns, time_us as i64 - i64::from(body.gaze_age_us));
            body.gaze_age_us = (time_us as i64 - self.measured.insert(known.unwrap_or(first)).1) as i32;
        }
        Sample { time_us, body }
    }

    /// Takes each change of the runtime's spaces at its time. None moves a participant in a running trial.
    fn follow_spaces(&mut self, tracking: &Tracking, is_running: bool, moment: &mut Moment) {
        self.space_changes.extend_from_slice(&tracking.space_changes);
        let mut before = std::mem::replace(&mut self.last_head, tracking.head);
        for change in self.space_changes.extract_if(.., |change| change.from_ns <= tracking.display_ns) {
            if !change.is_floor {
                self.wants_recentring |= !is_running;
                moment.reports.extend(is_running.then(|| report("space", "recentring ignored in a trial")));
                continue;
            }
            let level = |head: Pose| Pose::upright(head.position, head.yaw_rad());
            let jump = before.take().zip(tracking.head).map(|(before, now)| (level(before), level(now)));
            let jump = jump.filter(|(before, now)| {
                before.position.distance(now.position) > JUMP_M || angle_deg(before.forward(), now.forward()) > JUMP_DEG
            });
            let moved = change.in_previous.or(jump.map(|(before, now)| before * now.inverse()));
            self.feet.follow_space(moved.unwrap_or_default());
            self.space_since_ns = change.from_ns;
            moment.reports.push(report("space", "the runtime changed the floor or the boundary"));
        }
    }

    /// The gaze of the eye tracker, if that is in use. One from before the space changed would point elsewhere.
    fn eye(&self, tracking: &Tracking) -> Option<EyeSample> {
        tracking.fresh_eye().filter(|eye| self.fit.eye_gaze && eye.measured_ns >= self.space_since_ns)
    }

    fn dominant(&self) -> usize {
        usize::from(!self.fit.left_handed)
    }

    fn in_world(&self, ray: Ray) -> Ray {
        let origin = self.origin();
        Ray { origin: origin.point(ray.origin), direction: origin.rotation * ray.direction }
    }

    fn gaze(&self, tracking: &Tracking) -> Option<Gaze> {
        let (pose, source) = match self.fit.eye_gaze {
            true => (self.eye(tracking)?.pose, GazeSource::Eye),
            false => (tracking.head?, GazeSource::Head),
        };
        Some(Gaze { ray: self.in_world(Ray { origin: pose.position, direction: pose.forward() }), source })
    }

    /// Decides whether closing the hand chooses a button, teleports or grabs.
    fn close_hand(&mut self, side: usize, tracking: &Tracking, panels: &[Panel], still: bool, moment: &mut Moment) {
        let arm = &mut self.hands[side];
        let grasp = arm.grasp.next(tracking, side, self.fit.tracked_hands);
        let pulled = grasp.trigger && !arm.grasp.trigger || self.profile.ring && grasp.thumb && !arm.grasp.thumb;
        arm.pointing.steady(grasp.aim, tracking.passed_s);
        let aim = arm.pointing.ray;
        let is_raised = aim.zip(tracking.head).is_some_and(|(aim, head)| head.position.y - aim.origin.y < RAISED_M);
        let is_near = |(hand, head): (Pose, Pose)| hand.position.distance(head.position) < AT_FACE_M;
        let would_ask = self.profile.asks(grasp.pose.zip(tracking.head).is_some_and(is_near));
        let is_taken = self.profile.selects_anywhere() || would_ask;
        let may_leap = grasp.fingers.is_some() && is_raised && !arm.closed && !still && !is_taken;
        let aim = aim.map(|aim| self.in_world(aim));
        let spot = aim.filter(|_| may_leap).and_then(|aim| self.feet.spot(aim));
        let ray = if self.fit.point_with_gaze { self.gaze(tracking).map(|gaze| gaze.ray) } else { aim };

        let arm = &mut self.hands[side];
        arm.pointing.rest(ray, panels, spot.is_some(), tracking.passed_s);
        let spot = spot.filter(|_| arm.pointing.is_on_floor());
        moment.landing = spot.zip(aim).map(|(spot, aim)| facing(spot, aim.direction)).or(moment.landing);
        moment.triggered |= pulled;
        arm.chose &= grasp.trigger;
        arm.asks &= grasp.trigger && !still && self.profile.ask_button.is_some();
        if pulled && still {
            arm.chose = true;
        } else if pulled && (self.profile.ring || self.profile.clicker && !panels.iter().any(Panel::has_buttons)) {
            arm.chose = true;
            moment.clicks.push(Button::Select);
        } else if pulled {
            let is_open = self.profile.asks(false) || !arm.closed && !grasp.squeeze;
            // A task does not mark the button that a hand points at by chance while it reaches for something.
            let is_heard = self.fit.point_with_gaze || self.pointing == side;
            // So a fist may choose what is marked: it holds nothing.
            let is_offered = |panel: &Panel| {
                let is_meant = |at| if is_heard { hovered(panel) == Some(at) } else { is_open };
                ray.and_then(|ray| panel.button_at(&ray)).is_some_and(is_meant)
            };
            // The eyes often leave a button just before the finger has pulled.
            let was_offered = ray.is_some() && self.offered_s <= Selector::GRACE_US as f32 / 1e6;
            if was_offered || arm.pointing.is_on_panel() && panels.iter().any(is_offered) {
                (arm.chose, self.pointing) = (true, side);
                moment.clicks.push(Button::Select);
                moment.buzzes.push(SIDES[side]);
            } else if would_ask && is_open {
                (arm.chose, arm.asks) = (self.profile.ask_button != Some(AskButton::WithGrip), true);
                moment.buzzes.push(SIDES[side]);
            } else if let Some((spot, head)) = spot.zip(tracking.head).filter(|_| is_open) {
                arm.chose = true;
                self.feet.jump(head, spot);
                moment.reports.push(report("moved", "teleported"));
            }
        }
        let holds = grasp.squeeze || grasp.trigger && !arm.chose;
        if still {
            arm.latched = arm.closed;
        } else {
            arm.latched &= !holds;
            arm.closed = holds || arm.latched;
        }
        arm.grasp = grasp;
    }

    fn push_stick(&mut self, side: usize, tracking: &Tracking, moment: &mut Moment) {
        let aim = self.hands[side].pointing.ray.map(|aim| self.in_world(aim));
        let (arm, controller) = (&mut self.hands[side], &tracking.controllers[side]);
        let stick =
            if self.profile.ring && controller.kind == Controller::SIMPLE { Vec2::ZERO } else { controller.stick };
        let pushed = stick.length() > STICK[usize::from(arm.stick_pushed)];
        let is_new = !std::mem::replace(&mut arm.stick_pushed, pushed) && pushed;
        let Some(head) = tracking.head else { return };
        let Vec2 { x, y } = stick;
        if is_new && x.abs() > y.abs() {
            self.feet.turn(head, -x.signum() * SNAP_DEG.to_radians());
            moment.reports.push(report("moved", "turned"));
        } else if is_new && y < 0.0 {
            self.crouched = self.fit.seated && !self.crouched;
        } else if is_new || pushed && arm.leap.is_some() {
            let leap = arm.leap.insert(aim.map(|aim| self.feet.arc(aim)).unwrap_or_default());
            moment.path.clone_from(&leap.path);
            moment.landing = leap.landing.map(|at| facing(at, self.feet.origin(0.0).rotation * head.forward()));
        } else if let Some(landing) = arm.leap.take().and_then(|leap| leap.landing) {
            self.feet.jump(head, landing);
            moment.reports.push(report("moved", "teleported"));
        }
    }

    fn hold_buttons(&mut self, side: usize, tracking: &Tracking, moment: &mut Moment) {
        let first = if side == self.dominant() { 0 } else { 2 };
        for (button, down) in tracking.controllers[side].buttons.into_iter().enumerate() {
            let held_s = &mut self.hands[side].held_s[button];
            let before = std::mem::replace(held_s, if down { *held_s + tracking.passed_s } else { 0.0 });
            if before < HOLD_S && *held_s >= HOLD_S {
                match first + button as u8 {
                    3 => self.wants_recentring = true,
                    switch => moment.clicks.push(Button::Switch(switch)),
                }
                moment.buzzes.push(SIDES[side]);
            }
        }
    }

    fn body(&self, tracking: &Tracking) -> Body {
        let (origin, hands) = (self.origin(), self.hands.each_ref());
        let pointer = hands[self.pointing].pointing.ray.filter(|_| !self.fit.point_with_gaze && !self.profile.ring);
        let before_us = |time_ns: i64| ((tracking.read_ns - time_ns) / 1000) as i32;
        let (eye, lead_us) = (self.eye(tracking), -before_us(tracking.display_ns));
        Body {
            head: tracking.head.map(|head| origin * head),
            gaze: self.gaze(tracking),
            // The head that stands in for the eyes is of the picture's time, and so younger than the reading.
            gaze_age_us: if self.fit.eye_gaze { eye.map_or(0, |eye| before_us(eye.measured_ns)) } else { -lead_us },
            head_at_gaze: eye.and_then(|eye| eye.head).map(|head| origin * head),
            lead_us,
            hands: hands.map(|arm| arm.grasp.pose.map(|pose| Hand { pose: origin * pose, grip: arm.closed })),
            pointer: pointer.map(|ray| self.in_world(ray)),
            fingers: hands.map(|arm| arm.grasp.fingers),
            chest: tracking.chest.map(|chest| origin * chest),
        }
    }

    /// Reports each fact at first, and whenever it has changed.
    fn tell(&mut self, tracking: &Tracking, reports: &mut Vec<Report>) {
        let either = |first: bool, a: &str, b: &str| if first { a } else { b }.to_owned();
        let hand = |side: usize| {
            let grasp = &self.hands[side].grasp;
            grasp.pose.map(|_| either(grasp.fingers.is_some(), "tracked", tracking.controllers[side].kind))
        };
        let facts = [
            ("worn", Some(self.present.to_string())),
            ("handedness", Some(either(self.fit.left_handed, "left", "right"))),
            ("posture", Some(either(self.fit.seated, "seated", "standing"))),
            ("lift_m", Some(format!("{:.2}", self.origin().position.y - self.feet.room.start.position.y))),
            ("pointer", Some(either(self.fit.point_with_gaze, "gaze", "ray"))),
            ("gaze_source", Some(either(self.fit.eye_gaze, "eye", "head"))),
            ("refresh_hz", (tracking.refresh_hz > 0.0).then(|| format!("{:.0}", tracking.refresh_hz))),
            ("left_hand", hand(0)),
            ("right_hand", hand(1)),
        ];
        for fact in facts.into_iter().filter_map(|(what, value)| Some((what, value?))) {
            if !self.told.contains(&fact) {
                reports.push(report(fact.0, &fact.1));
                self.told.retain(|(what, _)| *what != fact.0);
                self.told.push(fact);
            }
        }
    }
}

fn hovered(panel: &Panel) -> Option<u32> {
    panel.widgets.iter().find_map(|widget| match widget.kind {
        WidgetKind::Button { id, hovered: true, .. } => Some(id),
        _ => None,
    })
}

fn report(what: &str, value: &str) -> Report {
    Report::Device { what: what.into(), value: value.into() }
}

fn facing(at: Vec3, direction: Vec3) -> Pose {
    Pose::upright(at, bevy_math::ops::atan2(-direction.x, -direction.z))
}
