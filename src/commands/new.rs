//! `sightline new`: an editable copy of a built-in study, questionnaire or language.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use sightline_files::{Shelf, Source, Spanned, suggest};

use crate::{launch, print};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder; its name becomes the study's. For a questionnaire or a language, the folder of your study
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The built-in study, questionnaire or language to copy
    #[arg(long, value_name = "STUDY", default_value = "cooking")]
    from: String,
}

pub fn run(Args { folder, from }: Args) -> Result<()> {
    let library = launch::library();
    // Following a name from nowhere finds what is built in, whatever the working folder holds.
    let built_in = |shelf| library.follow(shelf, &Spanned::new(0..0, from.clone()), &Source::new("", ""));
    let Ok(study) = built_in(Shelf::Studies) else {
        let others = [(Shelf::Questionnaires, "toml"), (Shelf::Languages, "ftl")];
        if let Some((source, ending)) =
            others.into_iter().find_map(|(shelf, ending)| Some((built_in(shelf).ok()?, ending)))
        {
            return copy_one(&source, &folder, &from.to_lowercase(), ending);
        }
        let known =
            [Shelf::Studies, Shelf::Questionnaires, Shelf::Languages].into_iter().flat_map(|it| library.names(it));
        bail!("`{from}` is not a built-in study, questionnaire or language\n    {}", suggest(&from, known));
    };
    let absolute = std::path::absolute(&folder)?;
    let name = absolute.file_name().and_then(|name| name.to_str()).filter(|name| !name.starts_with('.'));
    let name = name.with_context(|| format!("{} cannot name a study\n    Name a new folder.", folder.display()))?;
    if folder.is_file() || fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        bail!(
            "{} exists and is not an empty folder, so nothing was changed\n    Name a new or empty folder.",
            folder.display()
        );
    }

    let (schemas, mut files) = (sightline_design::schemas(), BTreeMap::new());
    for source in launch::protocol(&study, library)?.library().opened() {
        // A scene is large and seldom changed. One's own can include it.
        let Some((_, own_name)) = source.name().split_once("assets/").and_then(|(_, path)| path.split_once('/')) else {
            continue;
        };
        let kind = source.format().ok().map(|format| format.into_inner().0);
        let schema = schemas.iter().find(|(known, _)| kind.as_deref() == Some(known));
        let first_line = schema.map(|(kind, _)| format!("#:schema ./{kind}.schema.json\n")).unwrap_or_default();
        let file = if source == study { format!("{name}.toml") } else { own_name.to_owned() };
        if files.insert(file.to_lowercase(), (file, first_line + source.text())).is_some() {
            bail!("the study uses a file that is called `{name}` too\n    Choose another name for the folder.");
        }
    }
    let schemas = schemas.map(|(kind, schema)| (format!("{kind}.schema.json"), format!("{schema:#}\n")));
    fs::create_dir_all(&folder).with_context(|| format!("{} cannot be made", folder.display()))?;
    for (file, text) in files.into_values().chain(schemas) {
        let path = folder.join(file);
        fs::write(&path, text).with_context(|| format!("{} cannot be written", path.display()))?;
    }
    let path = folder.join(format!("{name}.toml"));
    Ok(print(format_args!(
        "Edit {}. Beside it are the files that the study uses, and schemas that help your editor check them.\n\
         Then try it with `sightline check` and `sightline pilot`.",
        path.display()
    ))?)
}

/// Puts it where a study that names it finds it before the built-in one.
fn copy_one(source: &Source, folder: &Path, name: &str, ending: &str) -> Result<()> {
    let path = folder.join(format!("{name}.{ending}"));
    if path.exists() {
        bail!("{} is there already, and nothing was changed\n    Edit that file, or remove it first.", path.display());
    }
    fs::create_dir_all(folder).with_context(|| format!("{} cannot be made", folder.display()))?;
    fs::write(&path, source.text()).with_context(|| format!("{} cannot be written", path.display()))?;
    Ok(print(format_args!("Edit {}. A study in that folder that names `{name}` now uses it.", path.display()))?)
}
