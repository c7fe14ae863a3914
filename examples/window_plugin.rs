//! Shows the trial's time in the title of the operator's window. See `docs/reference/plugins.md`.

use bevy::window::Window;
use sightline::prelude::*;

fn main() -> std::process::ExitCode {
    Sightline::default().add_window_plugin(time_in_title).run()
}

fn time_in_title(app: &mut App) {
    app.add_systems(Update, |trial: RunningTrial, mut window: Single<&mut Window>| {
        let time = trial.world().map(|world| format!(", {:.0} s", world.resource::<Clock>().seconds()));
        window.title = format!("Sightline{}", time.unwrap_or_default());
    });
}
