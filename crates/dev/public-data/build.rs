//! Names the folder of the public data, and has the tests built again when it comes or goes.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it") + "/../../../../shared/data";
    // While the folder is absent, cargo runs this at every build of the tests, and so notices when it arrives.
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rustc-env=PUBLIC_DATA={folder}");
}
