//! Passes a trial's orders to its script, or to the operator who stands in for one, and brings back the answers.

use serde_json::{Value, json};
use sightline_python::Runner;
use sightline_session::Session;
use sightline_tick::{Command, InputFrame, Script, WIZARD};

pub(crate) struct Scripts {
    runners: Vec<Runner>,
    /// What the wizard was last asked, and what they have answered since the last tick.
    pub question: Option<Value>,
    pub choices: Vec<Value>,
}

impl Scripts {
    pub fn new(session: &Session) -> Self {
        let runners = session.protocol().scripts().into_iter().map(Runner::new).collect();
        Self { runners, question: None, choices: Vec::new() }
    }

    /// A simulated participant's session waits here for the script, so that it takes the same course on any machine.
    pub fn add_to(&mut self, frame: &mut InputFrame, session: &Session) {
        for runner in &mut self.runners {
            let will_run = session.progress().paused.is_none() || frame.commands.contains(&Command::Resume);
            let answers = runner.answers(session.participant().simulated);
            // A paused trial takes in nothing, so what came with the fault gets a tick first.
            let fault = runner.fault().filter(|_| answers.is_empty() && will_run && session.trial().is_some());
            let is_left = frame.commands.iter().any(|it| matches!(it, Command::Redo | Command::Skip | Command::Abort));
            // The remedy is for an operator.
            let cause = |fault: String| match session.participant().simulated {
                true => fault.lines().next().unwrap_or_default().into(),
                false => fault,
            };
            frame.commands.extend(fault.filter(|_| !is_left).map(cause).map(Command::Pause));
            frame.news.extend(answers.into_iter().map(Script::news));
        }
        frame.news.extend(self.choices.drain(..).map(|choice| Script::news(json!({ "choice": choice }))));
    }

    /// Says whether it was for a script.
    pub fn obey(&mut self, told: &Value, session: &Session) -> bool {
        let Some((name, order)) = Script::addressed(told) else { return false };
        let (participant, progress) = (session.participant(), session.progress());
        if name == WIZARD {
            let (situation, reason) = (&order["choose"], "a simulated wizard follows AMMA");
            self.choices
                .extend(participant.simulated.then(|| json!({ "step": situation["amma"]["step"], "reason": reason })));
            self.question = Some(situation.clone());
            return true;
        }
        let Some(runner) = self.runners.iter_mut().find(|runner| runner.name() == name) else { return false };
        let mut order = order.clone();
        // A trial knows none of these.
        if let Some(start) = order.get_mut("start") {
            (start["participant"], start["simulated"]) = (json!(participant.id.as_str()), json!(participant.simulated));
            (start["number"], start["condition"]) = (json!(progress.trial), json!(progress.condition));
            start["person"] = json!(format!("{} {}", participant.seed, participant.id));
        }
        runner.obey(order);
        true
    }

    /// The trial is over.
    pub fn rest(&mut self) {
        self.runners.iter_mut().for_each(Runner::rest);
        (self.question, self.choices) = Default::default();
    }
}
