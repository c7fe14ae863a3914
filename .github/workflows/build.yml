name: Build and test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The oldest that Cargo.toml allows. A newer clippy brings new lints.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - uses: Swatinem/rust-cache@v2
      - name: Allow the user namespaces in which Monado runs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # With CI set, the tests insist on public data sets that a clone does not have.
      - run: env --unset CI scripts/test

  windows:
    runs-on: windows-2025
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --workspace
      # The tests that need no program of Linux. The golden recordings among them were made there.
      - run: >-
          env --unset CI cargo test --locked --workspace --no-fail-fast
          --test design --test headset --test headset_check --test kitchen --test runtimes --test selection
          --test session --test settings
      - run: "cargo test --locked --workspace --test cli -- golden:: cooking::"

  windows-zip:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-gnu
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/release --windows
      - uses: actions/upload-artifact@v4
        with:
          name: sightline-windows
          path: dist/*.zip
          if-no-files-found: error
