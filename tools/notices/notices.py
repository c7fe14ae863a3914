"""Prints THIRD-PARTY-NOTICES for one target: `notices.py x86_64-unknown-linux-gnu`. scripts/release runs it.

It fails if a linked crate has no licence under which it can be shipped with Sightline, or has C code that `PARTS` does
not describe.
"""

import json
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# These ask for no notice beside a program.
UNCONDITIONAL = ["0BSD", "BSL-1.0", "CC0-1.0", "MIT-0", "Unlicense"]
# Where a crate offers a choice, the earliest is taken. Read a licence before you add it.
ACCEPTED = [
    *["Apache-2.0", "MIT", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "ISC", "Zlib"],
    *UNCONDITIONAL,
    *["IJG", "Unicode-3.0", "Unicode-DFS-2016", "OFL-1.1", "Ubuntu-font-1.0", "MPL-2.0"],
]
NOTICE = re.compile(r"(?!.*\.(rs|py|toml)$).*(licen[cs]e|copying|copyright|notice)", re.IGNORECASE)
NOT_LINKED = {
    "benches",
    "contrib",
    "examples",
    "fuzz",
    "go-kodama",
    "programs",
    "test",
    "test_data",
    "testing-tools",
    "tests",
}


@dataclass(frozen=True)
class Part:
    """What a crate holds besides its own Rust."""

    note: str
    # Notices that their names do not give away: whole files, and source files that begin with one.
    files: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    # Paths that are in the crate and not in the program.
    unused: tuple[str, ...] = ()
    # A folder beside this script, with notices that the crate is published without.
    stored: str = ""


PARTS = {
    "bevy_core_pipeline": Part(
        "Includes the tone-mapping tables AgX, Tony McMapface and Blender's Filmic. The crate names their sources, "
        "and states no separate licence for them.",
        files=("src/tonemapping/luts/info.txt",),
    ),
    "blake3": Part("Includes BLAKE3's own C and assembly, under the same licence."),
    "cosmic-text": Part("", unused=("fonts",)),
    "earshot": Part("Includes the weights of its voice detector."),
    "epaint_default_fonts": Part(
        "Includes the fonts Hack, Noto Emoji, Ubuntu Light and emoji-icon-font.",
        files=("fonts/Hack-Regular.txt", "fonts/OFL.txt", "fonts/UFL.txt"),
    ),
    "hayro-cmap": Part("Includes Adobe's CMap resources."),
    "hayro-font": Part("Includes the Foxit fonts of PDFium."),
    "hayro-interpret": Part("Includes colour profiles under CC0-1.0."),
    "hayro-jpeg2000": Part("Includes colour profiles under CC0-1.0."),
    "hypher": Part(
        "Includes TeX hyphenation patterns, each under its own licence. The Hungarian ones are used under MPL-1.1. "
        "You can get the source of all of them from the folder patterns of the crate's repository.",
        stored="hyphenation",
    ),
    "jpeg-encoder": Part("This software is based in part on the work of the Independent JPEG Group."),
    "libsqlite3-sys": Part("Includes SQLite, which is in the public domain."),
    "lz4-sys": Part("Includes the LZ4 library, under BSD-2-Clause.", unused=("liblz4/LICENSE",)),
    "notosans": Part("Includes the font Noto Sans, under OFL-1.1."),
    "openxr-sys": Part(
        "Generated from Khronos's OpenXR registry. Its loader is not linked in.", unused=("OpenXR-SDK",)
    ),
    "opusic-sys": Part("Includes the Opus codec, under BSD-3-Clause."),
    "ring": Part("Includes C and assembly from BoringSSL and fiat-crypto."),
    "rust-stemmers": Part("Includes the Snowball stemmers, under BSD-3-Clause."),
    "whisper-rs-sys": Part(
        "Includes whisper.cpp and ggml, llamafile's matrix kernels, and YaRN (Copyright (c) 2023 Jeffrey Quesnelle and "
        "Bowen Peng), all under MIT.",
        headers=("whisper.cpp/ggml/src/ggml-cpu/llamafile/sgemm.cpp",),
    ),
    "zstd-sys": Part(
        "Includes Zstandard, under BSD-3-Clause, with libdivsufsort-lite, under MIT.",
        headers=("zstd/lib/dictBuilder/divsufsort.c",),
        unused=("zstd/COPYING",),
    ),
}

OPENING = """\
Third-party notices for Sightline, built for {target}

Sightline is under MIT OR Apache-2.0: see LICENSE-MIT and LICENSE-APACHE. The program also holds the work of others, \
which is listed here. A number in brackets refers to a text at the end of this file.

Voices, speech models, language models and espeak-ng are not part of the program. They are downloaded or installed \
separately, and have their own licences."""


class Refusal(Exception):
    """Why a crate cannot be shipped."""


@dataclass
class Entry:
    title: str
    lines: list[str]
    # By the file's name.
    texts: dict[str, str] = field(default_factory=dict)


def choose(expression: str) -> list[str] | None:
    """The accepted licences that satisfy an SPDX expression, if any do. An old crate writes `/` for OR."""
    tokens = re.findall(r"[()]|[^\s()]+(?: WITH [^\s()]+)?", expression.replace("/", " OR "))

    def take(token: str) -> bool:
        return tokens[:1] == [token] and bool(tokens.pop(0))

    def one() -> list[str] | None:
        if take("("):
            inner = either()
            return inner if take(")") else None
        name = tokens.pop(0) if tokens else ""
        return [name] if name in ACCEPTED else None

    def both() -> list[str] | None:
        left = one()
        while take("AND"):
            right = one()
            left = left + right if left and right else None
        return left

    def either() -> list[str] | None:
        options = [both()]
        while take("OR"):
            options.append(both())
        return min(filter(None, options), key=lambda names: max(map(ACCEPTED.index, names)), default=None)

    chosen = either()
    return None if tokens else chosen


def read(path: Path) -> str:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def first_comment(path: Path) -> str:
    found = re.match(r"/\*.*?\*/|(//[^\n]*\n)+", read(path), re.DOTALL)
    if not found or "Copyright" not in found[0]:
        raise Refusal(f"{path.name} no longer begins with its notice")
    return found[0].rstrip()


def stored_notices(folder: str) -> dict[str, str]:
    return {path.name: read(path) for path in sorted((HERE / folder).iterdir())}


def standard_text(licence: str) -> str:
    """Without a holder of the copyright."""
    if licence == "Apache-2.0":
        return read(ROOT / "LICENSE-APACHE")
    if licence == "MIT":
        return re.sub(r"Copyright \(c\).*\n\n", "", read(ROOT / "LICENSE-MIT"))
    raise Refusal(f"comes without the text of {licence}")


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def linked_crates(target: str) -> list[dict[str, Any]]:
    """Only `cargo tree` resolves features as the build does, and only `cargo metadata` tells where the sources are."""
    tree = cargo("tree", "--package=sightline", f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    known: dict[tuple[str, ...], Any] = {(it["name"], f"v{it['version']}"): it for it in metadata["packages"]}
    return [known[key] for key in sorted(linked) if known[key]["id"] not in metadata["workspace_members"]]


def own_notices(crate: dict[str, Any]) -> dict[str, str]:
    """Those at the top of a crate."""
    paths = sorted(Path(crate["manifest_path"]).parent.iterdir())
    return {path.name: read(path) for path in paths if path.is_file() and NOTICE.match(path.name)}


def inner_notices(crate: dict[str, Any]) -> dict[str, str]:
    """Those of what it includes."""
    folder, part = Path(crate["manifest_path"]).parent, PARTS.get(crate["name"], Part(""))
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = [it for it in paths if NOT_LINKED.isdisjoint(it.parts) and not any(map(it.is_relative_to, part.unused))]
    if crate["name"] not in PARTS and any(path.suffix in (".c", ".cc", ".cpp") for path in paths):
        raise Refusal("has C or C++ code: describe it in PARTS")
    names = [path.as_posix() for path in paths if len(path.parts) > 1 and NOTICE.match(path.name)]
    texts = {name: read(folder / name) for name in [*names, *part.files]}
    texts |= stored_notices(part.stored) if part.stored else {}
    return texts | {name: first_comment(folder / name) for name in part.headers}


def describe(crate: dict[str, Any], crates: list[dict[str, Any]]) -> Entry:
    licence, repository = crate["license"], crate["repository"]
    chosen = choose(licence or "")
    if not chosen:
        raise Refusal(f"its licence, {licence}, is not among those accepted" if licence else "states no licence")
    entry = Entry(f"{crate['name']} {crate['version']}", [f"Licence: {licence}"], own_notices(crate))
    entry.lines += [f"Repository: {repository}"] if repository else []
    if "MPL-2.0" in chosen:
        if not repository:
            raise Refusal("is under MPL-2.0, and does not say where its source is")
        entry.lines.append(f"It is used unchanged. You can get its source code, under MPL-2.0, from {repository}")
    if crate["name"] in PARTS:
        entry.lines.append(PARTS[crate["name"]].note)
    if not entry.texts:
        # A repository of several crates often publishes its licence with only one of them.
        kin = [it for it in crates if repository and (it["repository"], it["license"]) == (repository, licence)]
        entry.texts = {f"{name} of {it['name']}": text for it in kin for name, text in own_notices(it).items()}
    inner = inner_notices(crate)
    if not entry.texts:
        authors = ", ".join(re.sub(r"\s*<.*>", "", author) for author in crate["authors"])
        entry.lines.append(f"It comes without a licence file of its own. Authors: {authors or 'see its repository'}.")
        # The licences of fonts are among the inner notices.
        needed = [
            it for it in chosen if it not in UNCONDITIONAL and not (inner and it in ("OFL-1.1", "Ubuntu-font-1.0"))
        ]
        entry.texts = {f"The standard text of {name}": standard_text(name) for name in needed}
    entry.texts |= inner
    return entry


def other_entries(target: str) -> list[Entry]:
    """What is in the program without being a crate."""
    rust = ["Licence: MIT OR Apache-2.0", "Copyright: The Rust Project Contributors"]
    entries = [Entry("The Rust standard library", rust, {"Apache-2.0": standard_text("Apache-2.0")})]
    if target.endswith("-windows-gnu"):
        entries.append(Entry("The MinGW-w64 runtime and winpthreads", [], stored_notices("mingw-w64")))
        entries.append(Entry("libgcc and libstdc++", ["Licence: GPL-3.0-or-later WITH GCC-exception-3.1"]))
    for path in sorted((ROOT / "assets/questionnaires").glob("*.toml")):
        fields = dict(re.findall(r'^(credit|wording_from) = "(.*)"$', read(path), re.MULTILINE))
        if "credit" in fields and "Sightline's own" not in fields["credit"]:
            held = (
                "Only the scoring key is included" if "wording_from" in fields else "The items and scoring are included"
            )
            rights = f"{held}. Sightline's licence gives no rights to the questionnaire."
            entries.append(Entry(f"The questionnaire {path.stem}", [fields["credit"], rights]))
    return entries


def render(target: str, entries: list[Entry]) -> str:
    """Texts that differ only in their spacing are given once."""

    def wrap(text: str, indent: str = "") -> str:
        return textwrap.fill(
            text, 100, initial_indent=indent, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    blocks = [wrap(paragraph) for paragraph in OPENING.format(target=target).split("\n\n")]
    texts: dict[str, tuple[int, str]] = {}
    for entry in entries:
        lines = [entry.title, *(wrap(line, "    ") for line in entry.lines if line)]
        for name, text in entry.texts.items():
            number, _ = texts.setdefault(" ".join(text.split()), (len(texts) + 1, text))
            lines.append(f"    {name} [{number}]")
        blocks.append("\n".join(lines))
    blocks += [f"{f' [{number}] ':=^100}\n\n{text}" for number, text in texts.values()]
    return "\n\n".join(blocks) + "\n"


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("Usage: notices.py TARGET")
    target = sys.argv[1]
    try:
        crates = linked_crates(target)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    entries, faults = other_entries(target), []
    for crate in crates:
        try:
            entries.append(describe(crate, crates))
        except (Refusal, OSError) as fault:
            faults.append(f"    {crate['name']} {crate['version']}: {fault}")
    if faults:
        sys.exit("\n".join(["These crates cannot be shipped as they are. See tools/notices/notices.py.", *faults]))
    sys.stdout.buffer.write(render(target, entries).encode())


if __name__ == "__main__":
    main()
