//! `sightline replay`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: Args) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
