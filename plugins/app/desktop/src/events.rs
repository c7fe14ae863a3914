//! What the window's events mean. Keys go by their place on the keyboard, whatever its layout.

use bevy::{input::mouse::MouseScrollUnit, prelude::*, window::WindowEvent};

/// A drag across half the window's height turns the head this far.
const DRAG_RAD: f32 = 0.9;

/// A touchpad's scrolling that counts as one notch of a wheel.
const NOTCH_PIXELS: f32 = 50.0;

/// A key that acts for as long as it is down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Crouch,
    Use,
    /// The thumb on the ring.
    Touch,
    /// The left button, for as long as its press is the button for asking.
    Mouse,
    Space,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Act {
    /// As `DesktopInput::pointer`.
    Point(Option<Vec2>),
    /// Radians to the left and up.
    Turn(Vec2),
    Down(Key),
    Up(Key),
    ReleaseAll,
    Click,
    /// A key that a presenter's clicker sends.
    Clicker,
    /// Touches the ring until it is pressed again, since a presenter's clicker cannot hold a key.
    Latch,
    Drop,
    Wheel(i32),
    Switch(u8),
    Type(char),
    Escape,
}

impl Act {
    /// Whether a locked desktop ignores it.
    pub(crate) fn is_participants(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Up(_) | Self::ReleaseAll | Self::Escape)
    }
}

/// The mouse as of the latest event.
#[derive(Default)]
pub(crate) struct Reader {
    /// Keys give their letters, and no longer walk.
    pub(crate) typing: bool,
    pixel: Option<Vec2>,
    dragging: bool,
    notches: f32,
}

impl Reader {
    pub(crate) fn read(&mut self, event: &WindowEvent, size: Vec2, covered: &[Rect]) -> Vec<Act> {
        let free = !self.pixel.is_some_and(|pixel| covered.iter().any(|rect| rect.contains(pixel)));
        match event {
            WindowEvent::CursorMoved(moved) => {
                let (pixel, half_height) = (moved.position, size.y.max(1.0) / 2.0);
                let dragged = self.pixel.replace(pixel).filter(|_| self.dragging);
                let turn = dragged.map(|before| Act::Turn((before - pixel) / half_height * DRAG_RAD));
                // While a button is down, the window hears of the pointer beyond its edges too.
                let inside = Rect::from_corners(Vec2::ZERO, size).contains(pixel);
                let point = Act::Point(inside.then(|| (pixel - size / 2.0) * Vec2::new(1.0, -1.0) / half_height));
                turn.into_iter().chain([point]).collect()
            }
            WindowEvent::CursorLeft(_) => vec![Act::Point(None)],
            WindowEvent::MouseButtonInput(input) => match (input.button, input.state.is_pressed()) {
                (MouseButton::Left, true) if free => vec![Act::Click],
                (MouseButton::Left, false) => vec![Act::Up(Key::Mouse)],
                (MouseButton::Right, pressed) => {
                    self.dragging = pressed;
                    Vec::new()
                }
                _ => Vec::new(),
            },
            WindowEvent::MouseWheel(wheel) if free => {
                self.notches += if wheel.unit == MouseScrollUnit::Pixel { wheel.y / NOTCH_PIXELS } else { wheel.y };
                let whole = self.notches.trunc();
                self.notches -= whole;
                Vec::from_iter((whole != 0.0).then_some(Act::Wheel(whole as i32)))
            }
            WindowEvent::KeyboardInput(input)
                if self.typing
                    && input.state.is_pressed()
                    && !matches!(input.key_code, KeyCode::Escape | KeyCode::Enter | KeyCode::NumpadEnter) =>
            {
                let letters = input.text.iter().flat_map(|text| text.chars());
                letters.filter(|&letter| !letter.is_control() || letter == '\u{8}').map(Act::Type).collect()
            }
            WindowEvent::KeyboardInput(input) if !input.repeat => {
                Vec::from_iter(key(input.key_code, input.state.is_pressed()))
            }
            WindowEvent::KeyboardFocusLost(_) => {
                self.dragging = false;
                vec![Act::ReleaseAll]
            }
            _ => Vec::new(),
        }
    }
}

fn key(code: KeyCode, pressed: bool) -> Option<Act> {
    use KeyCode::*;
    let key = match code {
        KeyW => Key::Forward,
        KeyS => Key::Back,
        KeyA => Key::Left,
        KeyD => Key::Right,
        KeyQ | ArrowLeft => Key::TurnLeft,
        KeyE | ArrowRight => Key::TurnRight,
        ArrowUp => Key::LookUp,
        ArrowDown => Key::LookDown,
        KeyC => Key::Crouch,
        KeyF => Key::Use,
        ShiftLeft | ShiftRight => Key::Touch,
        KeyT | PageUp => return pressed.then_some(Act::Latch),
        Space => Key::Space,
        Enter | NumpadEnter => return pressed.then_some(Act::Type('\n')),
        PageDown => return pressed.then_some(Act::Clicker),
        KeyG => return pressed.then_some(Act::Drop),
        Escape => return pressed.then_some(Act::Escape),
        _ => {
            let row = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
            let pad = [Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
            let number = row.into_iter().zip(pad).position(|keys| code == keys.0 || code == keys.1)?;
            return pressed.then_some(Act::Switch(number as u8));
        }
    };
    Some(if pressed { Act::Down(key) } else { Act::Up(key) })
}
