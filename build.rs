//! Embeds the built-in studies, questionnaires, activities and scenes, and names the build. Dresses it for Windows.

use std::{env, fmt::Write, fs, io, path::Path, process::Command};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut files = Vec::new();
    for folder in ["assets", "scenes"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(folder, &mut files)?;
    }
    files.sort();
    let mut list = String::new();
    for file in files {
        writeln!(list, "({file:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))),")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("built_in.rs"), format!("&[\n{list}]"))?;

    // The name must follow the code that decides a trial, and each commit. A path that is missing, as `.git` is in
    // an archive, would make cargo run this every time.
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists());
    for path in ["crates", "plugins", "src"].into_iter().chain(log.as_deref()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let commit = git(&["describe", "--always", "--abbrev=12", "--exclude=*"]).unwrap_or("unknown".into());
    let changes = git(&["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"]).unwrap_or_default();
    let mark = if changes.is_empty() { "" } else { ".modified" };
    println!("cargo::rustc-env=SIGHTLINE_BUILD={}+{commit}{mark}", env::var("CARGO_PKG_VERSION")?);
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        for_windows()?;
    }
    Ok(())
}

fn for_windows() -> Result<(), Box<dyn std::error::Error>> {
    // The main thread gets 1 MB of stack there, and 8 MB on Linux, where the limits of nesting were tested.
    let option = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg={option}{}", 8 << 20);
    println!("cargo::rerun-if-changed=packaging/windows");
    let mut resource = winresource::WindowsResource::new();
    resource.set("ProductName", "Sightline").set("FileDescription", "Sightline");
    resource.set_icon("packaging/windows/sightline.ico").set_manifest_file("packaging/windows/manifest.xml");
    Ok(resource.compile()?)
}

fn collect(path: &str, files: &mut Vec<String>) -> io::Result<()> {
    if Path::new(path).is_dir() {
        for entry in fs::read_dir(path)? {
            collect(&format!("{path}/{}", entry?.file_name().to_string_lossy()), files)?;
        }
    } else if [".toml", ".py", ".ftl"].iter().any(|ending| path.ends_with(ending)) {
        files.push(path.into());
    }
    Ok(())
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}
