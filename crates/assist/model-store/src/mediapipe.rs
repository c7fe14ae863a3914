//! Google's mediapipe package, in a Python environment of its own in the models folder.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::{
    Error, Store,
    store::{make_folder, write_whole},
};

const REQUIREMENTS: &str = include_str!("../../../../tools/landmarks/requirements.txt");
const SCRIPT: &str = include_str!("../../../../tools/landmarks/landmarks.py");
/// Each a program and its arguments.
const PYTHONS: [&str; 8] =
    ["python3", "python", "python3.12", "python3.11", "python3.10", "py -3.12", "py -3.11", "py -3.10"];
const VERSION_CHECK: &str = "import sys; sys.exit(not (3, 9) <= sys.version_info[:2] <= (3, 12))";

/// The side process that finds the landmarks of faces and hands. `tools/landmarks/landmarks.py` has its protocol.
#[derive(Debug, Clone)]
pub struct Mediapipe {
    folder: PathBuf,
}

impl Mediapipe {
    /// Also its folder in the store.
    pub const NAME: &str = "mediapipe";
    /// About how much is downloaded.
    pub const BYTES: u64 = 55_000_000;

    /// The one in `store`, which may not be set up yet.
    pub fn of(store: &Store) -> Self {
        Self { folder: store.folder().join(Self::NAME) }
    }

    /// Whether the pinned packages are installed.
    pub fn is_ready(&self) -> bool {
        self.python().exists()
            && fs::read_to_string(self.folder.join("installed.txt")).is_ok_and(|it| it == REQUIREMENTS)
    }

    /// Installs the packages with pip, unless they are there.
    pub fn set_up(&self) -> Result<(), Error> {
        if self.is_ready() {
            return Ok(());
        }
        make_folder(&self.folder)?;
        let path = self.folder.join("lock");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|cause| Error::Disk { path, cause })?;
        // Another process may have held the lock to do the same.
        if self.is_ready() {
            return Ok(());
        }
        let python = PYTHONS.into_iter().find(|python| run(command(python).args(["-c", VERSION_CHECK])).is_ok());
        let python = python.ok_or_else(|| Error::Mediapipe("no suitable Python was found".into()))?;
        run(command(python).args(["-m", "venv", "--clear"]).arg(self.folder.join("python")))?;
        let packages = REQUIREMENTS.lines().filter(|line| !line.starts_with('#'));
        let options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile", "--only-binary=:all:"];
        run(Command::new(self.python()).args(["-m", "pip", "install"]).args(options).args(packages))?;
        write_whole(&self.folder.join("installed.txt"), REQUIREMENTS.as_bytes())
    }

    /// What starts the side process. Isolated, so that no file in the working folder is imported.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.python());
        command.args(["-I", "-c", SCRIPT]);
        command
    }

    fn python(&self) -> PathBuf {
        self.folder.join("python").join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
    }
}

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

fn run(command: &mut Command) -> Result<(), Error> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| Error::Mediapipe(error.to_string()))?;
    let said = String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
    let last = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("Python failed");
    if output.status.success() { Ok(()) } else { Err(Error::Mediapipe(last.trim().into())) }
}
