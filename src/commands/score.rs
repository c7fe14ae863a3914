//! `sightline score`: has a vision model name what participants pointed at.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Error, Result, ensure};
use indicatif::ProgressBar;
use sightline_files::Shelf;
use sightline_llm::Settings;
use sightline_selection::{Progress, Scorer};

use crate::{launch, print, tell};

const PROMPT: &str = "identify";

#[derive(clap::Args)]
pub struct Args {
    /// A recording of the task `identification`, or a folder with some under it
    data: PathBuf,
    /// The vision model [default: SIGHTLINE_VISION_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// A prompt file
    #[arg(long, value_name = "FILE", default_value = PROMPT)]
    prompt: String,
    /// Ask anew what this model and prompt have answered before
    #[arg(long)]
    again: bool,
    /// Also ask about crops at the very middle of each target, which doubles the requests
    #[arg(long)]
    aimed: bool,
    /// Also write the pictures that the model is shown there
    #[arg(long, value_name = "DIR")]
    save_crops: Option<PathBuf>,
}

pub fn run(Args { data, model, prompt, again, aimed, save_crops }: Args) -> Result<()> {
    let mut settings = Settings::load().map_err(Error::msg)?;
    settings.vision_model = model.or(settings.vision_model);
    let settings = sightline_llm::with_sight(settings)?;
    let mut scorer = Scorer::new(&settings, &launch::library().open(Shelf::Prompts, &prompt).map_err(Error::msg)?)?;
    (scorer.again, scorer.aimed, scorer.crops_folder) = (again, aimed, save_crops.clone());
    let crops = || {
        let entries = save_crops.iter().flat_map(fs::read_dir).flatten().flatten();
        BTreeSet::from_iter(entries.map(|entry| (entry.path(), entry.metadata().and_then(|it| it.modified()).ok())))
    };
    let (recordings, remarks) = sightline_results::recordings(&data)?;
    remarks.faults.iter().for_each(tell);
    let (mut trials, mut failed) = (0, 0);
    for recording in recordings {
        let mut bar = None::<ProgressBar>;
        let before = crops();
        let done = scorer.score(&recording, |now: Progress| {
            let new = || sightline_theme::progress_bar(&format!("Scoring {}", recording.display()), now.trials, false);
            bar.get_or_insert_with(new).set_position(now.kept + now.scored + now.failed);
        });
        bar.inspect(ProgressBar::finish_and_clear);
        if let written @ [_, ..] = &Vec::from_iter(crops().difference(&before).map(|(path, _)| path.clone()))[..] {
            super::note_made_of(&recording, written);
        }
        let done = done.map_err(Error::msg)?;
        if done.trials > 0 {
            let Progress { kept, scored, failed, .. } = done;
            print(format_args!("{}: {scored} scored, {kept} scored before, {failed} failed", recording.display()))?;
        }
        (trials, failed) = (trials + done.trials, failed + done.failed);
    }
    ensure!(trials > 0, "{} has no trial to score\n    Only the task `identification` has them.", data.display());
    ensure!(
        failed == 0,
        "the model failed at {failed} of {trials} trials, which are missing data\n    Run the same command again to \
         retry them."
    );
    ensure!(
        remarks.faults.iter().all(|fault| fault.contains("mixes the scores")),
        "some recordings could not be read in full"
    );
    Ok(print(format_args!("Tables and the report now use the answers of {}.", scorer.name()))?)
}

/// Once the participant has gone. A failure loses nothing, and so is no failure of the run.
pub fn after_run(folder: &Path, study_folder: &Path) {
    let own = study_folder.join(format!("{PROMPT}.toml"));
    let prompt = if own.is_file() { own.display().to_string() } else { PROMPT.into() };
    let scored = match Settings::load().is_ok_and(|settings| settings.vision_model.is_some()) {
        true => run(Args { data: folder.into(), model: None, prompt, again: false, aimed: false, save_crops: None }),
        false => Err(Error::msg("no vision model is set")),
    };
    if let Err(error) = scored {
        tell(format_args!(
            "The run is recorded, but not all of it is scored: {error:#}\n    Run `sightline score` later to score \
             the rest."
        ));
    }
}
