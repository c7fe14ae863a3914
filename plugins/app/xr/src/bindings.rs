//! Sightline's actions, and the controls of each kind of controller that they are bound to.

use openxr::{Action, ActionSet, ActionTy, Binding, Haptic, Instance, Path, Posef, Vector2f};
use sightline_headset::Controller;

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
const CHEST_TRACKER: &str = "/user/vive_tracker_htcx/role/chest/input/grip/pose";

/// Paths below a hand's `input`; empty for a control that it lacks.
pub(crate) struct Profile {
    pub kind: &'static str,
    pub path: &'static str,
    trigger: &'static str,
    squeeze: &'static str,
    stick: &'static str,
    /// A pad is touched all the time, so it counts as a stick only while this is pressed.
    pub press: &'static str,
    /// For the left and the right hand.
    buttons: [[&'static str; 2]; 2],
    /// What senses a resting thumb, likewise.
    touch: [&'static str; 2],
}

pub(crate) const PROFILES: [Profile; 4] = [
    Profile {
        kind: "Touch",
        path: "/interaction_profiles/oculus/touch_controller",
        trigger: "trigger/value",
        squeeze: "squeeze/value",
        stick: "thumbstick",
        press: "",
        buttons: [["x/click", "y/click"], ["a/click", "b/click"]],
        touch: ["x/touch", "a/touch"],
    },
    Profile {
        kind: Controller::INDEX,
        path: "/interaction_profiles/valve/index_controller",
        trigger: "trigger/value",
        // Its `value` is full as soon as the fingers touch the handle.
        squeeze: "squeeze/force",
        stick: "thumbstick",
        press: "",
        buttons: [["a/click", "b/click"]; 2],
        touch: ["a/touch"; 2],
    },
    Profile {
        kind: Controller::VIVE,
        path: "/interaction_profiles/htc/vive_controller",
        trigger: "trigger/value",
        squeeze: "squeeze/click",
        stick: "trackpad",
        press: "trackpad/click",
        buttons: [["", "menu/click"]; 2],
        touch: ["trackpad/touch"; 2],
    },
    Profile {
        kind: Controller::SIMPLE,
        path: "/interaction_profiles/khr/simple_controller",
        trigger: "select/click",
        squeeze: "",
        stick: "",
        press: "menu/click",
        buttons: [["", ""]; 2],
        touch: [""; 2],
    },
];

/// A controller's pose to bind the gaze action to, such as `/user/hand/left/input/aim/pose`.
pub(crate) fn gaze_stand_in() -> Option<String> {
    stand_in("SIGHTLINE_GAZE_STAND_IN")
}

fn stand_in(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|path| !path.is_empty())
}

pub(crate) struct Actions {
    pub set: ActionSet,
    /// The subaction paths, left and right.
    pub hands: [Path; 2],
    pub grip: Action<Posef>,
    pub aim: Action<Posef>,
    pub trigger: Action<f32>,
    pub squeeze: Action<f32>,
    pub stick: Action<Vector2f>,
    pub press: Action<bool>,
    pub buttons: [Action<bool>; 2],
    pub touch: Action<bool>,
    pub haptic: Action<Haptic>,
    pub gaze: Action<Posef>,
    pub chest: Action<Posef>,
}

impl Actions {
    /// Makes them and suggests their bindings. Fails if the runtime refuses any, so that no control is silently dead.
    pub fn new(instance: &Instance, eye_gaze: bool) -> openxr::Result<Self> {
        let set = instance.create_action_set("sightline", "Sightline", 0)?;
        let hands = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        let actions = Self {
            grip: set.create_action("hand", "Hand", &hands)?,
            aim: set.create_action("aim", "Point", &hands)?,
            trigger: set.create_action("trigger", "Choose or grab", &hands)?,
            squeeze: set.create_action("squeeze", "Grab", &hands)?,
            stick: set.create_action("stick", "Teleport and turn", &hands)?,
            press: set.create_action("press", "Press the pad", &hands)?,
            buttons: [
                set.create_action("lower", "Lower button", &hands)?,
                set.create_action("upper", "Upper button", &hands)?,
            ],
            touch: set.create_action("touch", "Show the notes", &hands)?,
            haptic: set.create_action("tick", "Confirmation", &hands)?,
            gaze: set.create_action("gaze", "Gaze", &[])?,
            chest: set.create_action("chest", "Chest", &[])?,
            set,
            hands,
        };
        let (chest_stand_in, stand_in) = (stand_in("SIGHTLINE_CHEST_STAND_IN"), gaze_stand_in());
        for profile in &PROFILES {
            let mut bindings = Vec::new();
            for ((hand, buttons), touch) in HANDS.into_iter().zip(profile.buttons).zip(profile.touch) {
                let input = |path: &str| (!path.is_empty()).then(|| format!("{hand}/input/{path}"));
                bindings.extend([
                    bind(instance, &actions.grip, input("grip/pose"))?,
                    bind(instance, &actions.aim, input("aim/pose"))?,
                    bind(instance, &actions.trigger, input(profile.trigger))?,
                    bind(instance, &actions.squeeze, input(profile.squeeze))?,
                    bind(instance, &actions.stick, input(profile.stick))?,
                    bind(instance, &actions.press, input(profile.press))?,
                    bind(instance, &actions.buttons[0], input(buttons[0]))?,
                    bind(instance, &actions.buttons[1], input(buttons[1]))?,
                    bind(instance, &actions.touch, input(touch))?,
                    bind(instance, &actions.haptic, Some(format!("{hand}/output/haptic")))?,
                ]);
            }
            bindings.push(bind(instance, &actions.gaze, stand_in.clone())?);
            bindings.push(bind(instance, &actions.chest, chest_stand_in.clone())?);
            suggest(instance, profile.path, bindings)?;
        }
        if eye_gaze && stand_in.is_none() {
            let gaze = bind(instance, &actions.gaze, Some("/user/eyes_ext/input/gaze_ext/pose".into()))?;
            // A runtime that refuses this sends no gaze, and that is caught and announced.
            _ = suggest(instance, "/interaction_profiles/ext/eye_gaze_interaction", vec![gaze]);
        }
        if instance.exts().htcx_vive_tracker_interaction.is_some() && chest_stand_in.is_none() {
            let chest = bind(instance, &actions.chest, Some(CHEST_TRACKER.into()))?;
            // Without it the chest is estimated, and each trial says so.
            _ = suggest(instance, "/interaction_profiles/htc/vive_tracker_htcx", vec![chest]);
        }
        Ok(actions)
    }
}

fn bind<'a, T: ActionTy>(
    instance: &Instance,
    action: &'a Action<T>,
    path: Option<String>,
) -> openxr::Result<Option<Binding<'a>>> {
    path.map(|path| Ok(Binding::new(action, instance.string_to_path(&path)?))).transpose()
}

fn suggest(instance: &Instance, profile: &str, bindings: Vec<Option<Binding>>) -> openxr::Result<()> {
    let bindings: Vec<_> = bindings.into_iter().flatten().collect();
    instance.suggest_interaction_profile_bindings(instance.string_to_path(profile)?, &bindings)
}
