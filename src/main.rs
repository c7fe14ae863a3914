//! The `sightline` program.

fn main() -> std::process::ExitCode {
    sightline::Sightline::default().run()
}
