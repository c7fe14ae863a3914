//! `sightline social`: suggestions for a live conversation or those in a file, and what prepares and evaluates them.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Error, Result, bail, ensure};
use serde_json::json;
use sightline_conversation::{
    Adviser, Briefing, Evaluation, Factors, Formality, LanguageModel, Location, Memory, Norm, Opening, Options,
    Outlets, Places, Plan, Recogniser, Relation, Script, Server, Usage,
    cues::{FRAMES_PER_S, Frames},
    speaker::spans_of_file,
};
use sightline_llm::Settings;
use sightline_theme::progress_bar;

use super::{Play, Store, converse::Live};
use crate::{launch, print, tell};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").conflicts_with_all(["Live", "Play"]))]
pub struct Args {
    /// Print a suggestion for each of the partner's turns in this file of conversations, in JSON Lines
    #[arg(long, value_name = "FILE.jsonl", group = "work")]
    script: Option<PathBuf>,
    /// Also ask about unfinished speech every 2 s, as a live conversation does
    #[arg(long, requires = "script")]
    partial_speech: bool,
    /// Fill the cache of suggestions beforehand, with this many role-played conversations for each social situation
    #[arg(long, value_name = "N", group = "work", value_parser = clap::value_parser!(u16).range(1..))]
    warm: Option<u16>,
    /// Have the model judge suggestions in role-play with the people of this file, and print one JSON document
    #[arg(long, value_name = "FILE.jsonl", group = "work")]
    evaluate: Option<PathBuf>,
    /// How many of its conversations
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    conversations: u16,
    /// How many turns the partner has in each role-play
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=20))]
    turns: u16,
    /// Another model of the same server as the judge [default: the chat model]
    #[arg(long, value_name = "MODEL", requires = "evaluate", conflicts_with_all = ["script", "warm"])]
    judge: Option<String>,
    /// Where the partner's first words in a role-play come from: model or script [default: model]
    #[arg(long, value_name = "FROM", requires = "evaluate", conflicts_with_all = ["script", "warm"])]
    opening: Option<Opening>,
    /// Print who is speaking when, by the vibration in this table of t_s,ax,ay,az
    #[arg(long, value_name = "IMU.csv", group = "work", requires_all = ["speaking", "silent"])]
    speakers: Option<PathBuf>,
    /// Seconds of that table, or of --imu, in which the wearer speaks, as in 0-6
    #[arg(long, value_name = "FROM-TO", requires = "silent", value_parser = seconds)]
    speaking: Option<RangeInclusive<f64>>,
    /// Seconds in which they do not
    #[arg(long, value_name = "FROM-TO", requires = "speaking", value_parser = seconds)]
    silent: Option<RangeInclusive<f64>>,
    #[command(flatten)]
    occasion: Occasion,
    #[command(flatten)]
    live: Live,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    play: Play,
}

/// Who is talking, and in what setting.
#[derive(clap::Args)]
struct Occasion {
    /// The wearer's name among the personas [default: me]
    #[arg(long, value_name = "NAME")]
    wearer: Option<String>,
    /// The partner's name [default: the conversation's id]
    #[arg(long, value_name = "NAME")]
    partner: Option<String>,
    /// Recognise the partner in this picture, if they are enrolled
    #[arg(long, value_name = "PICTURE", conflicts_with = "partner", requires = "face_model")]
    face: Option<PathBuf>,
    /// The face-embedding model that they were enrolled with. Without --face, it looks through --webcam or --video
    #[arg(long, value_name = "ONNX", conflicts_with = "partner")]
    face_model: Option<PathBuf>,
    /// The meeting in your own words, from which the model takes the factors that are not picked
    #[arg(long, value_name = "TEXT")]
    describe: Option<String>,
    /// greeting, request, apology, persuasion or criticism
    #[arg(long)]
    norm: Option<Norm>,
    /// Such as peer, mentor_mentee or customer_server
    #[arg(long)]
    relation: Option<Relation>,
    /// formal or informal
    #[arg(long)]
    formality: Option<Formality>,
    /// Such as office, home or open_area
    #[arg(long)]
    location: Option<Location>,
    /// Find the location by comparing this picture with those in DIR/places
    #[arg(long, value_name = "PICTURE", conflicts_with = "location")]
    surroundings: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    if let Args { speakers: Some(file), speaking: Some(speaking), silent: Some(silent), .. } = args {
        let (calibration, spans) = spans_of_file(&file, speaking, silent).map_err(Error::msg)?;
        return Ok(print(json!({ "calibration": calibration, "spans": spans }))?);
    }
    let (settings, Store { data, seed }) = (Settings::load().map_err(Error::msg)?, &args.store);
    if args.script.is_none() && args.evaluate.is_none() && args.warm.is_none() {
        let headset = args.play.check(args.live.requires())?;
        let mut options = args.occasion.options(&Memory::open_if_there(data)?, data, &args.live)?;
        if let Some(description) = &options.description {
            let mut adviser = Adviser::open(Memory::transient()?, data, &settings, &launch::library())?;
            options.factors = options.factors.or(adviser.parse_factors(description)?);
        }
        let live = Live { calibration: args.speaking.zip(args.silent), ..args.live };
        return args.play.play(headset, live.open(options, data, args.play.simulate, *seed)?);
    }
    let script = args.script.as_deref().or(args.evaluate.as_deref()).map(Script::open).transpose()?;
    let memory = if args.evaluate.is_some() { Memory::transient()? } else { Memory::open(data)? };
    let options = Options { partial_speech: args.partial_speech, ..args.occasion.options(&memory, data, &args.live)? };
    let mut adviser = Adviser::open(memory, data, &settings, &launch::library())?;
    match script {
        Some(script) if args.evaluate.is_some() => {
            let plan = Plan {
                conversations: args.conversations.into(),
                turns: args.turns.into(),
                seed: *seed,
                factors: factors(&options, &mut adviser)?,
                goal: options.description.unwrap_or_default(),
                opening: args.opening.unwrap_or_default(),
            };
            let judge = args.judge.clone().map(|name| -> Box<dyn LanguageModel> {
                Box::new(Server::new(&Settings { chat_model: Some(name), ..settings.clone() }))
            });
            let bar = progress_bar("Role-play", args.conversations.into(), false);
            let evaluation = Evaluation::run(&mut adviser, &script, &plan, judge, || bar.inc(1))?;
            let model = settings.chat_model.unwrap_or_default();
            print(evaluation.to_json(&plan, &model, args.judge.as_deref().unwrap_or(&model)))?;
            report(&evaluation.failures)
        }
        Some(script) => {
            let (briefing, notices) = Briefing::fetch(&Outlets::of(&settings));
            notices.iter().for_each(tell);
            adviser.briefing = briefing;
            let failures = script.run(&mut adviser, &options, |line| Ok::<_, Error>(print(json!(line))?))?;
            tell_usage(adviser.usage());
            report(&failures)
        }
        None => {
            let picked = [factors(&options, &mut adviser)?];
            let groups = if picked == [Factors::default()] { &Factors::SCENARIOS[..] } else { &picked };
            let each = usize::from(args.warm.unwrap_or_default());
            let bar = progress_bar("Role-play", (each * groups.len()) as u64, false);
            let added = adviser.warm(groups, each, *seed, || bar.inc(1))?;
            Ok(print(format_args!(
                "Suggestions added: {added}. The cache now has {}.",
                adviser.memory().cache_size()?
            ))?)
        }
    }
}

impl Occasion {
    fn options(self, memory: &Memory, data: &Path, live: &Live) -> Result<Options> {
        let Self { wearer, mut partner, describe: description, norm, relation, formality, mut location, .. } = self;
        let places = data.join("places");
        let seeks_face = self.face_model.is_some() && self.face.is_none();
        let seeks_place = location.is_none() && self.surroundings.is_none() && places.is_dir();
        let frames = if seeks_face || seeks_place { live.frames()? } else { None };
        // A webcam's first frames are dark, so this is the last of the first second.
        let seen = frames.and_then(|frames| frames.take(FRAMES_PER_S as usize).last()).transpose()?;
        if let Some(model) = self.face_model {
            let store = sightline_model_store::Store::locate(None)?;
            let face = match (&self.face, &seen) {
                (Some(picture), _) => Some(Recogniser::open(&model)?.of_file(picture, &store)?),
                (None, Some(seen)) => Recogniser::open(&model)?.of_picture(seen, &store)?,
                (None, None) => bail!("--face-model has no picture to look at\n    Add --face, --webcam or --video."),
            };
            partner = face.map(|face| memory.recognise(&face)).transpose()?.flatten();
            tell(format_args!("The partner is {}.", partner.as_deref().unwrap_or("nobody who is enrolled")));
        }
        let surroundings = self.surroundings.as_deref().map(Frames::first_of).transpose()?;
        if let Some(picture) = surroundings.or(seen.filter(|_| seeks_place)) {
            location = Places::open(&places)?.locate(&picture);
            tell(format_args!("The location is {}.", location.map_or("unknown", Location::name)));
        }
        let factors = Factors { norm, relation, formality, location };
        Ok(Options { wearer, partner, factors, description, ..Options::default() })
    }
}

/// Those that were picked, and the rest from the description.
fn factors(options: &Options, adviser: &mut Adviser) -> Result<Factors> {
    let described = options.description.as_deref().map(|text| adviser.parse_factors(text)).transpose()?;
    Ok(options.factors.or(described.unwrap_or_default()))
}

fn tell_usage(Usage { requests, uncounted, prompt_tokens, reply_tokens }: Usage) {
    tell(format_args!(
        "Requests to the model: {requests}. Tokens: {prompt_tokens} in prompts, {reply_tokens} in replies."
    ));
    if uncounted > 0 {
        tell(format_args!("Requests whose tokens the server did not count: {uncounted}."));
    }
}

/// The results are printed by now, but a script must not take them for complete.
fn report(failures: &[String]) -> Result<()> {
    failures.iter().for_each(tell);
    ensure!(failures.is_empty(), "requests to the model that failed: {}", failures.len());
    Ok(())
}

fn seconds(text: &str) -> Result<RangeInclusive<f64>, String> {
    let range = text.split_once('-').and_then(|(from, to)| Some(from.trim().parse().ok()?..=to.trim().parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("give the first and the last second, as in 0-6".into())
}
