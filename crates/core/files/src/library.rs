//! Finds files by path or by built-in name.

use std::{
    any::Any,
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use toml::Spanned;

use crate::{Problem, Problems, Source, suggest};

/// A kind of file with built-in examples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shelf {
    /// `assets/activities`
    Activities,
    /// `assets/languages`
    Languages,
    /// `assets/layouts`
    Layouts,
    /// Trial lists in CSV. None is built in.
    Lists,
    /// `assets/partners`
    Partners,
    /// `assets/prompts`
    Prompts,
    /// `assets/questionnaires`
    Questionnaires,
    /// `scenes`
    Scenes,
    /// `assets/scripts`
    Scripts,
    /// `assets/studies`
    Studies,
    /// `assets/talks`
    Talks,
}

impl Shelf {
    /// What a built-in name leaves out.
    fn ending(self) -> &'static str {
        match self {
            Self::Languages => ".ftl",
            Self::Scripts => "",
            _ => ".toml",
        }
    }

    fn folder_and_noun(self) -> (&'static str, &'static str) {
        match self {
            Self::Activities => ("assets/activities/", "activity"),
            Self::Languages => ("assets/languages/", "language"),
            Self::Layouts => ("assets/layouts/", "layout"),
            Self::Lists => ("assets/lists/", "trial list"),
            Self::Partners => ("assets/partners/", "partner"),
            Self::Prompts => ("assets/prompts/", "prompt"),
            Self::Questionnaires => ("assets/questionnaires/", "questionnaire"),
            Self::Scenes => ("scenes/", "scene"),
            Self::Scripts => ("assets/scripts/", "script"),
            Self::Studies => ("assets/studies/", "study"),
            Self::Talks => ("assets/talks/", "talk"),
        }
    }
}

/// The built-in files, and the way to a researcher's own. It remembers what it handed out, for the recording.
#[derive(Debug, Default)]
pub struct Library {
    built_in: BTreeMap<String, Source>,
    opened: Mutex<Vec<Source>>,
    links: Mutex<BTreeMap<Link, Source>>,
    made: Mutex<BTreeMap<String, Arc<dyn Any + Send + Sync>>>,
    is_recorded: bool,
}

/// One file naming another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The [`Source::name`] of the file that does the naming.
    pub by: String,
    /// What it wants, such as `scene`.
    pub kind: String,
    /// The name as it is written there.
    pub name: String,
}

impl Library {
    /// From pairs of a path in the repository, such as `scenes/kitchen.toml`, and its text.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let source = |(path, text): (&str, &str)| (path.to_owned(), Source::new(&format!("built-in {path}"), text));
        Self { built_in: files.into_iter().map(source).collect(), ..Self::default() }
    }

    /// The files of a recording, each found by the [`Library::links`] that it had then.
    #[doc(hidden)]
    pub fn recorded(links: impl IntoIterator<Item = (Link, Source)>) -> Self {
        Self { links: Mutex::new(links.into_iter().collect()), is_recorded: true, ..Self::default() }
    }

    /// Takes the built-in files from a checkout, for tests and tools that do not embed them.
    #[doc(hidden)]
    pub fn from_checkout(root: impl AsRef<Path>) -> io::Result<Self> {
        let mut files = Vec::new();
        let mut paths = vec!["assets".to_owned(), "scenes".to_owned()];
        while let Some(path) = paths.pop() {
            let on_disk = root.as_ref().join(&path);
            if on_disk.is_dir() {
                for entry in fs::read_dir(on_disk)? {
                    paths.push(format!("{path}/{}", entry?.file_name().to_string_lossy()));
                }
            } else if crate::has_ending(&path, &["toml", "py", "ftl"]) {
                files.push((path, fs::read_to_string(on_disk)?));
            }
        }
        Ok(Self::new(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
    }

    /// The built-in names on a shelf. Those with a `/` are parts of others.
    pub fn names(&self, shelf: Shelf) -> impl Iterator<Item = &str> {
        let (folder, _) = shelf.folder_and_noun();
        self.built_in.keys().filter_map(move |path| path.strip_prefix(folder)?.strip_suffix(shelf.ending()))
    }

    /// Opens what was named on the command line: a file, a folder with a file of its own name in it, or else a
    /// built-in name.
    pub fn open(&self, shelf: Shelf, name: &str) -> Result<Source, Problem> {
        let found = match Self::file(name) {
            Some(path) => Some(Source::open(&path)?),
            None => Source::open_if_any(Path::new(name))?.or_else(|| self.built_in(shelf, name)),
        };
        self.remember(shelf, name, found).map_err(|(message, remedy)| {
            Problem::of_file(name, message.trim_start_matches(&format!("`{name}` ")), remedy)
        })
    }

    /// The file that a name on the command line stands for, if it stands for one.
    #[doc(hidden)]
    pub fn file(name: &str) -> Option<PathBuf> {
        let path = Path::new(name);
        let inside = path.file_name().map(|own| path.join(format!("{}.toml", own.to_string_lossy())));
        [path.to_owned()].into_iter().chain(inside).find(|path| path.is_file())
    }

    /// Opens what the file `from` names: a file beside it (`.toml` may be left out), or else a built-in name.
    pub fn follow(&self, shelf: Shelf, name: &Spanned<String>, from: &Source) -> Result<Source, Problem> {
        self.linked(shelf.folder_and_noun().1, name, from, || self.find(shelf, name, from))
    }

    /// Opens the built-in file of that name and then the one beside `from`, of which either may be missing.
    #[doc(hidden)]
    pub fn layers(&self, shelf: Shelf, name: &str, from: &Source) -> Result<Vec<Source>, Problem> {
        let file = &format!("{name}{}", shelf.ending());
        let is_it = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(file));
        let folder = from.path().and_then(|path| std::path::absolute(path).ok()?.parent()?.read_dir().ok());
        let beside = folder.into_iter().flatten().flatten().map(|entry| entry.path()).find(is_it);
        let beside = beside.or_else(|| Some(from.path()?.with_file_name(file)));
        let beside = beside.map(|path| Source::open_if_any(&path)).transpose()?.flatten();
        let layers = [(format!("built-in {file}"), self.built_in(shelf, name)), (file.into(), beside)];
        let link = |(name, found): (String, Option<Source>)| {
            let keep = || found.map(|source| self.keep(source)).ok_or(());
            self.linked(shelf.folder_and_noun().1, &Spanned::new(0..0, name), from, keep).ok()
        };
        Ok(layers.into_iter().filter_map(link).collect())
    }

    /// Opens a file of another `kind` than text, at a path from the folder of `from`. `read` makes text of it, so
    /// that it can be recorded, or gives a message and a remedy.
    pub fn embed(
        &self,
        kind: &str,
        name: &Spanned<String>,
        from: &Source,
        read: impl FnOnce(&Path) -> Result<String, (String, String)>,
    ) -> Result<Source, Problem> {
        self.linked(kind, name, from, || {
            let spelled = name.get_ref().replace('\\', "/");
            let beside = from.path().and_then(Path::parent).map(|folder| folder.join(spelled));
            let Some(path) = beside.and_then(|path| std::path::absolute(path).ok()).filter(|path| path.is_file())
            else {
                let message = format!("there is no {kind} file `{}`", name.get_ref());
                return Err(from.problem(name.span(), message, "Give its path, starting from this file's folder."));
            };
            let text = read(&path).map_err(|(message, remedy)| from.problem(name.span(), message, remedy))?;
            Ok(self.keep(Source::in_folder(&path.to_string_lossy(), &text, Path::new(""))))
        })
    }

    /// A text that is worked out from the file `of`, and is recorded as a file is. A recording's library only looks
    /// it up, and never calls `make`, which may run a program.
    #[doc(hidden)]
    pub fn derive(
        &self,
        kind: &str,
        of: &Source,
        make: impl FnOnce() -> Result<String, Problems>,
    ) -> Result<Source, Problems> {
        let own = of.name().rsplit(['/', '\\']).next().unwrap_or_default();
        self.linked(kind, &Spanned::new(0..0, own.into()), of, || match self.is_recorded {
            true => Err(Problem::of_file(own, format!("its {kind} is not in the recording"), "Restore it.").into()),
            false => Ok(self.keep(Source::new(&format!("{kind} of {own}"), &make()?))),
        })
    }

    /// What is costly to make of its files, made once for each `key`.
    #[doc(hidden)]
    pub fn once<T: Any + Send + Sync>(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let known = made().get(key).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let new = Arc::new(make());
            made().insert(key.into(), new.clone());
            new
        })
    }

    /// As [`Library::once`] for `what` is made of some files, giving a copy.
    #[doc(hidden)]
    pub fn copy_of<'a, T: Any + Clone + Send + Sync>(
        &self,
        what: &str,
        files: impl IntoIterator<Item = &'a Source>,
        make: impl FnOnce() -> T,
    ) -> T {
        let names = Vec::from_iter(files.into_iter().map(|file| (file.name(), file.path())));
        T::clone(&self.once(&format!("{what} of {names:?}"), make))
    }

    /// The files that have been named as that kind, each with the name as it was written.
    #[doc(hidden)]
    pub fn named_as(&self, kind: &str) -> Vec<(String, Source)> {
        let links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        let of_kind = links.iter().filter(|(link, _)| link.kind == kind);
        of_kind.map(|(link, found)| (link.name.clone(), found.clone())).collect()
    }

    /// Each place where a file was named.
    #[doc(hidden)]
    pub fn links(&self, source: &Source) -> Vec<Link> {
        let links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        links.iter().filter(|(_, found)| found.name() == source.name()).map(|(link, _)| link.clone()).collect()
    }

    /// A name keeps the meaning that it first had.
    fn linked<E>(
        &self,
        kind: &str,
        name: &Spanned<String>,
        from: &Source,
        find: impl FnOnce() -> Result<Source, E>,
    ) -> Result<Source, E> {
        let link = Link { by: from.name().into(), kind: kind.into(), name: name.get_ref().clone() };
        let links = || self.links.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = links().get(&link) {
            return Ok(known.clone());
        }
        find().inspect(|found| drop(links().insert(link, found.clone())))
    }

    fn find(&self, shelf: Shelf, name: &Spanned<String>, from: &Source) -> Result<Source, Problem> {
        let spelled = name.get_ref().replace('\\', "/");
        let folder = from.path().and_then(Path::parent);
        let paths = folder.into_iter().flat_map(|it| [it.join(&spelled), it.join(format!("{spelled}.toml"))]);
        // A copy named like the built-in file that it extends must not find itself.
        let mut paths = paths.filter(|path| Some(path.as_path()) != from.path());
        let beside = paths.find_map(|path| Source::open_if_any(&path).transpose()).transpose()?;
        let found = beside.or_else(|| self.built_in(shelf, &spelled));
        self.remember(shelf, &spelled, found).map_err(|(message, remedy)| from.problem(name.span(), message, remedy))
    }

    /// Every file handed out so far, once each, in order.
    #[doc(hidden)]
    pub fn opened(&self) -> Vec<Source> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn built_in(&self, shelf: Shelf, name: &str) -> Option<Source> {
        let (folder, _) = shelf.folder_and_noun();
        self.built_in.get(&format!("{folder}{}{}", name.to_lowercase(), shelf.ending())).cloned()
    }

    fn remember(&self, shelf: Shelf, name: &str, found: Option<Source>) -> Result<Source, (String, String)> {
        let Some(source) = found else {
            if matches!(shelf, Shelf::Lists | Shelf::Scripts) {
                return Err((format!("there is no file `{name}`"), "Give its path from this file's folder.".into()));
            }
            let message = format!("`{name}` is neither a file nor a built-in {}", shelf.folder_and_noun().1);
            return Err((message, Self::remedy(name, self.names(shelf))));
        };
        Ok(self.keep(source))
    }

    /// For a name that is neither a file nor one of the `built_in` names.
    #[doc(hidden)]
    pub fn remedy<'a>(name: &str, built_in: impl IntoIterator<Item = &'a str>) -> String {
        let remedy = suggest(name.trim_end_matches(".toml"), built_in);
        let is_path = name.contains(['/', '\\']) && !remedy.starts_with("Did you mean");
        if is_path { "Check the path.".into() } else { remedy }
    }

    fn keep(&self, source: Source) -> Source {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains(&source) {
            opened.push(source.clone());
        }
        source
    }
}
