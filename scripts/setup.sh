# shellcheck shell=bash
# Sourced by run and test: finds the checkout, Rust and the system packages. Writes to standard error only.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# shellcheck disable=SC2034 # The scripts that source this file use it.
run_packages=(build-essential cmake libclang-dev pkg-config libasound2-dev libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
    libx11-xcb1 libvulkan1 mesa-vulkan-drivers libopenxr-dev espeak-ng ca-certificates)

# Cargo runs in the checkout, but a relative CARGO_TARGET_DIR means the caller's folder.
case ${CARGO_TARGET_DIR:-} in
    '') unset CARGO_TARGET_DIR ;;
    /* | ?:*) ;;
    *) export CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR ;;
esac

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

need_rust() {
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    # rustup's folder is not on the PATH of the shell that installed it.
    command -v cargo >/dev/null || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    found=$(cargo --version 2>/dev/null) ||
        fail "Sightline needs Rust $needed or newer, and none was found." \
            "Install it from https://rustup.rs, then run this again."
    read -r _ found _ <<<"$found"
    printf '%s\n' "$needed" "$found" | sort --version-sort --check=quiet ||
        fail "Sightline needs Rust $needed or newer, but this is $found." \
            "Run 'rustup update stable', or install Rust from https://rustup.rs, then run this again."
}

# Installs those of the given packages that are missing.
need_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. On Linux, install your system's equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "$package" 2>/dev/null) == *'<installed>'* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One stale third-party source fails the update, yet the packages may still install.
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "The packages could not be installed. Check the network, or ask an administrator to run:" \
            "    apt-get install ${missing[*]}"
}

# Others' readers, with which the tests open what Sightline writes. Exports their interpreter as SIGHTLINE_PYTHON.
# Given a name and a file of requirements, it makes a separate environment of those instead.
need_python() {
    local venv=$HOME/.cache/sightline/${1:-python} wanted=$root/${2:-tests/requirements.txt}
    export SIGHTLINE_PYTHON=$venv/bin/python
    cmp --silent "$wanted" "$venv/requirements.txt" && return
    echo "Installing the Python packages in $wanted" >&2
    { python3 -m venv --clear "$venv" && "$SIGHTLINE_PYTHON" -m pip install --quiet --requirement "$wanted"; } >&2 ||
        fail "The Python packages could not be installed. Check the network, and that Python is 3.10 or newer."
    cp "$wanted" "$venv/requirements.txt"
}

# Left to itself, whisper.cpp takes every instruction of the processor that builds it.
whisper_for_any_avx2() {
    export GGML_NATIVE=OFF GGML_SSE42=ON GGML_AVX=ON GGML_AVX2=ON GGML_BMI2=ON GGML_FMA=ON GGML_F16C=ON
}

windows_tools=$HOME/.cache/sightline/windows

# Installs packages from conda-forge into the folder of that name, once.
need_conda() {
    local folder=$windows_tools/$1
    [[ -f $folder/installed ]] && return
    command -v micromamba >/dev/null ||
        fail "Building for Windows needs micromamba. Install it from https://mamba.readthedocs.io, then run this again."
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:2}" >&2 ||
        fail "${*:2} could not be installed. Check the network."
    touch "$folder/installed"
}

# The C compiler for Windows. Its programs are `$mingw-gcc` and so on.
need_mingw() {
    # tools/notices/mingw-w64 has the notices of this version of the runtime.
    need_conda mingw gxx_impl_win-64=15.2.0 m2w64-sysroot_win-64=12
    PATH=$PATH:$windows_tools/mingw/bin
    # shellcheck disable=SC2034 # The scripts that source this file use it.
    mingw=x86_64-w64-mingw32
}
