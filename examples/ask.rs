//! A Bevy system asks a model, and another receives the answer as a component. See `docs/reference/models.md`.
//!
//!     scripts/local-llm run cargo run --example ask -- "Why does bread rise?"

use std::{io::Write, time::Duration};

use bevy::{app::ScheduleRunnerPlugin, diagnostic::FrameCount, prelude::*};
use sightline::{
    jobs::{Answered, Ask, Draft, JobsPlugin, Prompt, Settings},
    source::Source,
};

fn main() -> Result<AppExit> {
    let question = std::env::args().nth(1).unwrap_or("Why does bread rise?".into());
    let prompt = Prompt::read(&Source::new("answer", include_str!("../assets/prompts/answer.toml")))?;
    let request =
        prompt.request(&serde_json::json!({ "question": question })).map_err(|problem| problem.to_string())?;
    let settings = Settings::load().map_err(|problem| problem.to_string())?;
    let at_90_hz = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 90);
    Ok(App::new()
        .add_plugins((MinimalPlugins.set(at_90_hz), JobsPlugin(settings)))
        .add_systems(Startup, move |mut commands: Commands| _ = commands.spawn(Ask(request.clone())))
        .add_systems(Update, (show_draft, receive).chain())
        .run())
}

fn show_draft(draft: Single<&Draft, Changed<Draft>>, mut shown: Local<usize>) -> Result {
    print!("{}", &draft.0[std::mem::replace(&mut *shown, draft.0.len())..]);
    Ok(std::io::stdout().flush()?)
}

fn receive(answered: Single<&Answered>, frames: Res<FrameCount>, mut exit: MessageWriter<AppExit>) {
    let Answered(answer) = *answered;
    println!();
    match &answer.result {
        Ok(_) => eprintln!(
            "{} took {} ms, and {} frames went by.",
            answer.cost.model,
            answer.cost.latency_us / 1000,
            frames.0
        ),
        Err(failure) => eprintln!("error: {failure}"),
    }
    exit.write(if answer.result.is_ok() { AppExit::Success } else { AppExit::error() });
}
