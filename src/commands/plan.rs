//! `sightline plan`: when to do each step, as a Gantt chart or as JSON.

use std::{fs, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use sightline_guidance::{Activity, Plan, World};

use crate::{launch, print};

#[derive(clap::Args)]
pub struct Args {
    /// Activity files, recipes, task graphs or built-in names, planned together
    #[arg(value_name = "ACTIVITY", required = true)]
    activities: Vec<String>,
    /// Print the plan as JSON, in place of the chart
    #[arg(long)]
    json: bool,
    /// Also draw the chart into this file
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
}

pub fn run(Args { activities, json, svg }: Args) -> Result<()> {
    let mut activity = open(&activities)?;
    // A task graph's steps hold no pans, and reading the kitchen takes longer than planning.
    let is_sensed = activity.steps().iter().any(|step| activity.is_sensed(step));
    let kitchen =
        is_sensed.then(|| sightline_kitchen::built_in_kitchen(&mut activity, &launch::library())).transpose()?;
    let plan = Plan::new(&Arc::new(activity), |kind| kitchen.as_ref()?.count(kind));
    if let Some(path) = svg {
        let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        ensure!(is_svg, "--svg needs a file name that ends in .svg, which {} does not", path.display());
        fs::write(&path, plan.to_svg()).with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(print(if json { serde_json::to_string_pretty(&plan)? } else { plan.to_text() })?)
}

/// Files and built-in names as one activity, which need not be for the kitchen.
pub fn open(names: &[String]) -> Result<Activity> {
    let activity = sightline_recipes::open(names, &launch::library())?;
    ensure!(!activity.steps().is_empty(), "{} has no steps; name a dish, a menu or a recipe", names.join(", "));
    Ok(activity)
}
