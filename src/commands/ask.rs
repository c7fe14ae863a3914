//! `sightline ask`: one question about a photo, or free play with questions.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, ensure};
use bevy::math::Vec2;
use sightline_asking::free_play;
use sightline_camera::{DEFAULT_CAMERA_DEG, DEFAULT_FIELDS_DEG, Photo};
use sightline_llm::{Jobs, Settings};
use sightline_session::PendingSession;
use sightline_tick::{Fault, Footage, Reply};

use super::{Play, Store};
use crate::{launch, print, tell};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: World,
    /// Print the answer to this question about --image, and open no window
    #[arg(long, value_name = "TEXT", requires_all = ["image", "gaze"], conflicts_with = "Play")]
    question: Option<String>,
    /// What is asked about, in pixels from the top left of the upright picture
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, requires = "question")]
    gaze: Option<Vec2>,
    /// Also write the crops there, from 0.png, the narrowest
    #[arg(long, value_name = "DIR", requires = "question")]
    save_crops: Option<PathBuf>,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    play: Play,
}

/// What is asked about, and how.
#[derive(clap::Args)]
pub struct World {
    /// Ask about a JPEG or PNG photo, instead of the things on a desk
    #[arg(long, value_name = "FILE", conflicts_with_all = ["video", "webcam"])]
    image: Option<String>,
    /// Ask about a video, through ffmpeg
    #[arg(long, value_name = "FILE", conflicts_with = "webcam")]
    video: Option<String>,
    /// Ask about what a webcam sees, through ffmpeg [default: the first]
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, default_missing_value = "")]
    webcam: Option<String>,
    /// The angle across each crop, one for each [default: 12,26,52]
    #[arg(long, value_name = "DEGREES", value_parser = fields)]
    fields: Option<std::vec::Vec<f32>>,
    /// The angle across the diagonal of the photo, video or webcam [default: 78]
    #[arg(long, value_name = "DEGREES", value_parser = camera)]
    camera: Option<f32>,
    /// Type every question, and do not listen
    #[arg(long)]
    no_microphone: bool,
}

pub fn run(Args { world, question, gaze, save_crops, store, play }: Args) -> Result<()> {
    if let (Some(image), Some(question), Some(gaze)) = (&world.image, question, gaze) {
        return answer(&world, image, gaze, &question, save_crops);
    }
    let headset = play.check(&[])?;
    play.play(headset, world.open(&store.data, play.simulate, store.seed)?)
}

fn answer(world: &World, image: &str, gaze: Vec2, question: &str, save_crops: Option<PathBuf>) -> Result<()> {
    ensure!(!question.trim().is_empty(), "the question is empty\n    Give one, such as --question \"What is this?\"");
    let photo = Photo::open(Path::new(image))?;
    let size = photo.size();
    ensure!(
        gaze.cmpge(Vec2::ZERO).all() && gaze.cmplt(size.as_vec2()).all(),
        "the gaze point {},{} is outside {image}, which is {} by {} pixels when upright\n    Give an X from 0 to {} and a \
         Y from 0 to {}, counted from the top left.",
        gaze.x,
        gaze.y,
        size.x,
        size.y,
        size.x - 1,
        size.y - 1
    );
    // A pixel's number stands for its middle.
    let crops = photo.crops(gaze + 0.5, world.camera.unwrap_or(DEFAULT_CAMERA_DEG), &world.fields_deg());
    if let Some(folder) = save_crops {
        fs::create_dir_all(&folder).with_context(|| format!("{} cannot be made", folder.display()))?;
        let save = |(at, crop): (usize, &Photo)| crop.save(&folder.join(format!("{at}.png")));
        crops.iter().enumerate().try_for_each(save)?;
    }
    let crops = crops.iter().map(Photo::still).collect::<Result<Vec<_>, _>>()?;
    let mut jobs = Jobs::new(&sightline_llm::with_sight(Settings::load().map_err(Error::msg)?)?);
    jobs.ask(0, sightline_asking::question_about(question, &crops, &launch::library())?);
    let Some(Reply::Done(_, answer)) = std::iter::from_fn(|| jobs.wait()).last() else {
        anyhow::bail!("there was no answer");
    };
    let text = answer.result.or_else(|failure| match failure.fault {
        Fault::Cut if answer.cost.reply_tokens.is_some() => {
            tell("The answer was cut at the length that the prompt allows.");
            Ok(failure.text)
        }
        _ => Err(failure),
    })?;
    Ok(print(text.trim())?)
}

impl World {
    fn fields_deg(&self) -> Vec<f32> {
        self.fields.clone().unwrap_or(DEFAULT_FIELDS_DEG.into())
    }

    /// Under a new id in `data/ask`.
    fn open(self, data: &Path, simulated: bool, seed: u64) -> Result<PendingSession> {
        let (fields_deg, camera_deg) = (self.fields_deg(), self.camera.unwrap_or(DEFAULT_CAMERA_DEG));
        let mut settings = toml::toml! {
            fields_deg = fields_deg
            camera_deg = camera_deg
        };
        let kinds: [(_, _, fn(String) -> Footage); 3] = [
            ("photo", self.image, Footage::Photo),
            ("video", self.video, Footage::Video),
            ("webcam", self.webcam, Footage::Webcam),
        ];
        if let Some((key, Some(name), kind)) = kinds.into_iter().find(|(_, name, _)| name.is_some()) {
            sightline_camera::check_footage(&kind(name.clone()), Path::new("")).map_err(Error::msg)?;
            settings.insert(key.into(), name.into());
        }
        let study = free_play::study(settings, !self.no_microphone);
        launch::free_play(free_play::FOLDER, &study.to_string(), data, simulated, seed)
    }
}

fn numbers(text: &str) -> Vec<f32> {
    text.split(',').map(|part| part.trim().parse().unwrap_or(f32::NAN)).collect()
}

fn point(text: &str) -> Result<Vec2, String> {
    let point = numbers(text).try_into().ok().map(Vec2::from_array).filter(|point| point.is_finite());
    point.ok_or("give two numbers of pixels, such as 640,360".into())
}

fn fields(text: &str) -> Result<Vec<f32>, String> {
    sightline_camera::check_fields(numbers(text))
}

fn camera(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|deg| (5.0..=170.0).contains(deg)).ok_or("give an angle from 5 to 170".into())
}
