//! `sightline doctor --model`: whether the language model will do for a study.

use anyhow::{Result, ensure};
use sightline_llm::{Score, Settings};

use crate::{launch, print, tell};

/// Between them, these have the prompts that a participant waits for.
const BUILT_IN: [&str; 3] = ["notes-talk", "conversation", "preference"];

pub fn run(study: Option<&str>, as_json: bool) -> Result<()> {
    let mut scores = Vec::new();
    for name in study.as_ref().map_or(&BUILT_IN[..], std::slice::from_ref) {
        let protocol = launch::study(name)?;
        let probes = protocol.probes();
        ensure!(!probes.is_empty(), "{name} has no prompts to try\n    Leave the study out to try Sightline's own.");
        let settings = sightline_dispatch::settings_for(&protocol).map_err(anyhow::Error::msg)?;
        let seeing = protocol.needs().vision.then(|| sightline_llm::with_sight(settings.clone()));
        let settings: Settings = match seeing.unwrap_or(Ok(settings)) {
            Err(blind) if study.is_none() => {
                tell(format_args!("Questions about pictures are left out: {blind}"));
                continue;
            }
            settings => settings?,
        };
        for probes in probes.chunk_by(|one, next| one.request.purpose == next.request.purpose) {
            tell(format_args!("Asking {} times with the prompt {}…", probes.len(), probes[0].request.purpose));
            scores.push(sightline_llm::score(&settings, probes)?);
        }
    }
    if as_json {
        return Ok(print(serde_json::json!({ "scores": scores }))?);
    }
    print(format_args!("{:<17}{:<12}{:<8}{:<14}Verdict", "Prompt", "Rules kept", "Wait", "Whole answer"))?;
    for Score { prompt, model, wanted, kept, wait_s, whole_s, faults, .. } in scores {
        let verdict = if faults.is_empty() { "will do".into() } else { faults.join(", and ") };
        let [kept, wait, whole] = [format!("{kept} of {wanted}"), format!("{wait_s:.1} s"), format!("{whole_s:.1} s")];
        print(format_args!("{prompt:<17}{kept:<12}{wait:<8}{whole:<14}{model} {verdict}"))?;
    }
    let limits = "A model will do if two thirds of its answers keep the rules, and the median wait is at most 3 s.";
    Ok(print(format_args!(
        "\n{limits}\nThis does not tell whether its answers are good, so try the study yourself too."
    ))?)
}
