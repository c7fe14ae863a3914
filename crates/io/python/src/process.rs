//! One Python process, and the threads that keep its pipes from ever holding up a frame.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    thread,
};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use serde::Deserialize;
use serde_json::{Value, json};
use sightline_tick::Script;

use crate::interpreter;

/// A longer line from a script ends its process.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// Reads the opening line, and makes the package of its texts. It is found before any that is installed.
const BOOTSTRAP: &str = "
import importlib.util, json, sys
opening = json.loads(sys.stdin.buffer.readline())
texts = {('sightline.' + name).removesuffix('.__init__'): text for name, text in opening['package'].items()}
class Carried:
    def find_spec(name, *_):
        return importlib.util.spec_from_loader(name, Carried, is_package='.' not in name) if name in texts else None
    def create_module(_): pass
    def exec_module(module): exec(compile(texts[module.__name__], '<' + module.__name__ + '>', 'exec'), vars(module))
sys.meta_path.insert(0, Carried)
folder = sys.path.pop(0) if sys.path[0] == '' else ''
import sightline._host
sys.path.insert(0, folder) if opening['has_folder'] else None
sightline._host.main(opening)
";

macro_rules! package {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../../python/sightline/", $name, ".py")))),*]
    };
}

const PACKAGE: [(&str, &str); 15] = package!(
    "__init__" "_describing" "_host" "_reading" "_script" "_simulating" "_values"
    "declaring" "guidance" "streams" "tables" "things" "trial" "vector" "waiting"
);

/// A line from the script's side.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Line {
    /// It has loaded the script, for the next trial.
    pub ready: bool,
    /// To the oldest order that has none.
    pub answer: Option<Value>,
    /// The file, line and message of an exception, after which the process ends.
    pub fault: Option<String>,
    /// The file and line that it has been at for a while.
    pub at: Option<String>,
}

/// Dropping it ends the process.
pub(crate) struct Process {
    child: Option<Child>,
    orders: Sender<String>,
    /// Disconnected once the process has ended.
    pub lines: Receiver<Line>,
}

impl Process {
    /// Fails with a message and a remedy. It reads no order until it has sent a line.
    pub fn start(script: &Script, only_describes: bool) -> Result<Self, (String, String)> {
        let (python, has_folder) = (interpreter::find(&script.folder)?, !script.folder.as_os_str().is_empty());
        let mut command = Command::new(&python);
        // A fixed hash keeps the order of sets, and so a pilot, the same from run to run.
        command.args(["-B", "-X", "utf8", "-c", BOOTSTRAP]).env("PYTHONHASHSEED", "0");
        if has_folder {
            command.current_dir(&script.folder);
        }
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| {
            (format!("{} cannot be started: {error}", python.display()), "Install Python again.".to_owned())
        })?;
        let ((orders, waiting), (found, lines)) = (unbounded::<String>(), bounded(64));
        if let Some((mut input, output)) = child.stdin.take().zip(child.stdout.take()) {
            thread::spawn(move || waiting.iter().try_for_each(|line| input.write_all(line.as_bytes())));
            thread::spawn(move || {
                let (mut output, mut line) = (BufReader::new(output), Vec::new());
                while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n")
                {
                    // What Python's start-up files print is no line of ours.
                    if serde_json::from_slice(&std::mem::take(&mut line)).is_ok_and(|line| found.send(line).is_err()) {
                        return;
                    }
                }
            });
        }
        let (process, package) = (Self { child: Some(child), orders, lines }, BTreeMap::from(PACKAGE));
        process.send(
            &json!({ "package": package, "files": script.files, "describe": only_describes, "has_folder": has_folder }),
        );
        Ok(process)
    }

    pub fn send(&self, order: &Value) {
        // That it has ended shows in its lines.
        drop(self.orders.send(format!("{order}\n")));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            drop(child.kill());
            thread::spawn(move || child.wait());
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_whole_package_is_carried() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../python/sightline")).unwrap();
        let files = folder.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut modules = Vec::from_iter(files.filter_map(|file| Some(file.strip_suffix(".py")?.to_owned())));
        modules.sort();
        assert_eq!(modules, super::PACKAGE.map(|(name, _)| name));
    }
}
