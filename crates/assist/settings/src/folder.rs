//! Where the settings file and the data folder are, unless a flag says otherwise.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// The folder of recordings, for a command without `--data`.
pub fn data_folder() -> PathBuf {
    working_folder().join("data")
}

/// The settings file, which need not exist.
pub fn settings_file() -> PathBuf {
    working_folder().join("sightline.toml")
}

/// Usually the current folder, as an empty path.
///
/// A double click on Windows starts a program in its own folder, which an upgrade replaces, or in one of the system's.
/// Then it is `Sightline` in the user's folder. Documents would not do, since OneDrive uploads that.
fn working_folder() -> PathBuf {
    let instead = || {
        let (program, system) = (env::current_exe().ok()?, env::var_os("SystemRoot")?);
        is_unfit(Path::new("."), program.parent()?, system.as_ref()).then_some(dirs::home_dir()?.join("Sightline"))
    };
    cfg!(windows).then(instead).flatten().unwrap_or_default()
}

/// Whether `current` is the program's folder, or lies in the system's, however each is spelt.
fn is_unfit(current: &Path, program: &Path, system: &Path) -> bool {
    let [current, program, system] = [current, program, system].map(|path| fs::canonicalize(path).ok());
    current.is_some_and(|it| program.as_ref() == Some(&it) || system.is_some_and(|system| it.starts_with(system)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_programs_own_folder_and_the_systems_are_unfit_for_data() {
        let root = tempfile::tempdir().unwrap();
        let folder = |name: &str| {
            fs::create_dir_all(root.path().join(name)).unwrap();
            root.path().join(name)
        };
        let is_unfit = |current| is_unfit(&folder(current), &folder("Downloads/sightline"), &folder("Windows"));
        assert!(is_unfit("Downloads/sightline") && is_unfit("Windows/System32") && is_unfit("Downloads/../Windows"));
        assert!(!is_unfit("Downloads") && !is_unfit("Downloads/sightline/my-study") && !is_unfit("Windows-studies"));
    }
}
