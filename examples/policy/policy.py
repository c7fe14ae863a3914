"""A policy to set against AMMA: rescue what is about to spoil, and otherwise take the quickest step."""

from sightline import Choice, State, policy

# Speech is added once a step has taken this many times as long as predicted.
PATIENCE = 1.5


@policy
def choose(state: State) -> Choice:
    by_hand = [step for step in state.possible if not step.is_wait]
    urgent = [step for step in by_hand if step.spoils_in_s is not None]
    if urgent:
        step = min(urgent, key=lambda step: step.spoils_in_s or 0)
        return Choice(step, state.modalities, f"Quickly! {step.text}", reason="it is about to spoil")

    if state.cue and state.cue.step in by_hand:
        step, since, reason = state.cue.step, state.cue.since, "it is under way"
    elif by_hand:
        step, since, reason = min(by_hand, key=lambda step: step.predicted_s), state.time, "it is the quickest"
    else:
        return Choice(state.amma.step, reason="there is only waiting to do")

    left_s = since + PATIENCE * step.predicted_s - state.time
    if left_s <= 0:
        return Choice(step, state.modalities, reason="the cook seems stuck")
    quiet = [modality for modality in state.modalities if modality != "speech"]
    return Choice(step, quiet, reason=reason, again_in_s=left_s)
