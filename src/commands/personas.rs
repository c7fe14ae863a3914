//! `sightline personas`: lists, edits and erases what conversations have taught.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sightline_conversation::{Erased, Memory, Recogniser};
use sightline_model_store::Store;

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// Only this person
    name: Option<String>,
    /// The folder that holds social.sqlite
    #[arg(long, value_name = "DIR", default_value_os_t = sightline_settings::data_folder())]
    data: PathBuf,
    /// Print one JSON document
    #[arg(long, conflicts_with = "change")]
    json: bool,
    /// Add a fact about the person
    #[arg(long, value_name = "TEXT", group = "change", requires = "name")]
    add: Option<String>,
    /// Rewrite the fact of this number as --text, and erase the cached suggestions made from it
    #[arg(long, value_name = "N", group = "change", requires = "text", conflicts_with = "name")]
    edit: Option<i64>,
    /// The fact's new words
    #[arg(long, requires = "edit")]
    text: Option<String>,
    /// Erase the fact of this number, and the cached suggestions made from it
    #[arg(long, value_name = "N", group = "change", conflicts_with = "name")]
    erase_fact: Option<i64>,
    /// Erase a person: their facts, their face, and the cached suggestions from their conversations
    #[arg(long, value_name = "NAME", group = "change", conflicts_with = "name")]
    erase: Option<String>,
    /// Erase everyone, and leave only the warmed cache
    #[arg(long, group = "change", conflicts_with = "name")]
    erase_all: bool,
    /// Erase all that is cached from conversations, with unnamed partners too, and keep the personas
    #[arg(long, group = "change", conflicts_with = "name")]
    erase_cache: bool,
    /// Enrol the person's face from a picture, so that `social --face` recognises them
    #[arg(long, value_name = "PICTURE", group = "change", requires_all = ["name", "consent", "face_model"])]
    enrol: Option<PathBuf>,
    /// How and when they agreed to that
    #[arg(long, value_name = "TEXT", requires = "enrol")]
    consent: Option<String>,
    /// A face-embedding model of your own
    #[arg(long, value_name = "ONNX", requires = "enrol")]
    face_model: Option<PathBuf>,
    /// Erase the person's face, and keep their facts
    #[arg(long, group = "change", requires = "name")]
    erase_face: bool,
}

pub fn run(args: Args) -> Result<()> {
    let adds = args.add.is_some() || args.enrol.is_some();
    let memory = if adds { Memory::open(&args.data)? } else { Memory::open_if_there(&args.data)? };
    let name = args.name.as_deref().unwrap_or_default();
    let erased =
        |Erased { facts, cache_entries }| format!("Facts erased: {facts}. Cached suggestions erased: {cache_entries}.");
    let done = match &args {
        Args { add: Some(text), .. } => format!("Added as fact {}.", memory.add_fact(name, text)?),
        Args { edit: Some(id), text: Some(text), .. } => {
            format!("Rewritten. Cached suggestions erased: {}.", memory.edit_fact(*id, text)?.cache_entries)
        }
        Args { erase_fact: Some(id), .. } => erased(memory.erase_fact(*id)?),
        Args { erase: Some(name), .. } => erased(memory.erase_person(name)?),
        Args { erase_all: true, .. } => erased(memory.erase_everyone()?),
        Args { erase_cache: true, .. } => erased(memory.erase_cache()?),
        Args { erase_face: true, .. } => format!("Faces erased: {}.", memory.erase_faces(name)?),
        Args { enrol: Some(picture), consent: Some(consent), face_model: Some(model), .. } => {
            memory.enrol(name, &Recogniser::open(model)?.of_file(picture, &Store::locate(None)?)?, consent)?;
            "Enrolled. The picture is not kept.".into()
        }
        _ => return list(&memory, &args),
    };
    Ok(print(done)?)
}

fn list(memory: &Memory, Args { name, json, data, .. }: &Args) -> Result<()> {
    let (personas, cached) = (memory.personas(name.as_deref())?, memory.cache_size()?);
    if *json {
        return Ok(print(json!({ "personas": personas, "cache_entries": cached }))?);
    }
    for persona in personas {
        let face = persona.face_consent.map(|consent| format!("; face enrolled, consent: {consent}"));
        print(format_args!(
            "{} (cached suggestions: {}{})",
            persona.name,
            persona.cache_entries,
            face.unwrap_or_default()
        ))?;
        persona.facts.iter().try_for_each(|fact| print(format_args!("{:>6}  {}", fact.id, fact.text)))?;
    }
    Ok(print(format_args!("Cached suggestions in {}: {cached}", data.display()))?)
}
