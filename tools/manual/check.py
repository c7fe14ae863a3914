"""Tests the manual: its links, the paths that name its pages, its commands, its TOML examples and its length."""

import argparse
import posixpath
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from program import ROOT, Program

MOST_WORDS = 9000
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# What stands for the reader's own files, where an example names one.
STAND_INS = {"glb": "crates/core/scene/tests/scene/blender/flat.glb", "jpg": "docs/images/kitchen.jpg"}


@dataclass
class Page:
    name: str
    text: str

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{self.name}:{line}"

    def prose(self) -> str:
        """The text with its code blocks blanked, so that offsets stay the same."""
        return FENCED.sub(lambda block: re.sub(r"[^\n]", " ", block[0]), self.text)

    def blocks(self, *languages: str) -> Iterator[tuple[int, str]]:
        return ((block.start(2), block[2]) for block in FENCED.finditer(self.text) if block[1] in languages)

    def anchors(self) -> set[str]:
        """The anchors that GitHub gives the headings."""
        headings = re.findall(r"^#+ (.*)", self.prose(), re.MULTILINE)
        counts = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
        return {f"{slug}-{repeat}" if repeat else slug for slug, count in counts.items() for repeat in range(count)}


def repository_files() -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout.split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def links(pages: list[Page]) -> Iterator[str]:
    anchors = {page.name: page.anchors() for page in pages}
    indexed = {"docs/README.md"}
    for page in pages:
        for link in re.finditer(r"\]\((?!\w+:)([^)\s]+)\)", page.prose()):
            path, _, anchor = unquote(link[1]).partition("#")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(page.name), path)) if path else page.name
            if not (ROOT / target).exists():
                yield f"{page.place(link.start())}: the link {link[1]} leads to no file"
            elif anchor and target in anchors and anchor not in anchors[target]:
                yield f"{page.place(link.start())}: the link {link[1]} leads to no heading"
            if page.name.endswith("/README.md"):
                indexed.add(target)
    for page in pages:
        if page.name.startswith("docs/") and page.name not in indexed:
            yield f"{page.name}: no index of the manual links to this page"


def named_pages(files: list[str]) -> Iterator[str]:
    # Stored files keep the words that they were made with.
    for name in (name for name in files if not re.search(r"tests/(.*/)?(fixtures|golden)/", name)):
        page = Page(name, (ROOT / name).read_text("utf-8", errors="replace"))
        for path in re.finditer(r"(https?://\S*)?\b(docs/[\w/-]+\.md)", page.text):
            if not path[1] and not (ROOT / path[2]).exists():
                yield f"{page.place(path.start())}: there is no page {path[2]}"


def command_lines(page: Page) -> Iterator[tuple[int, str]]:
    """What follows the program's name, in each code block and each span of code."""
    program = r"(?:sightline|scripts/run|cargo run --example \w+ --) ([a-z][\w-]*(?: [^\n`]*)?)"
    for start, block in page.blocks("sh", "bat"):
        for line in re.finditer(rf"^ *(?:scripts/local-llm run )?{program}$", block, re.MULTILINE):
            yield start + line.start(), line[1]
    for span in re.finditer(rf"`{program}`", page.prose()):
        yield span.start(), span[1]


def commands(pages: list[Page], program: Program) -> Iterator[str]:
    for page in pages:
        for offset, line in command_lines(page):
            name, *words = [word.strip("[]") for word in shlex.split(line, comments=True)]
            if name not in program.helps:
                yield f"{page.place(offset)}: there is no command `{name}`"
                continue
            options = dict(re.findall(r"^ +(?:-\w, )?(--[\w-]+)(.*)", program.helps[name], re.MULTILINE))
            for word, following in zip(words, [*words[1:], ""], strict=False):
                option, _, value = word.partition("=")
                if not option.startswith("--"):
                    continue
                if option not in options:
                    yield f"{page.place(offset)}: `{name}` has no option `{option}`"
                choices = re.search(r"\[possible values: (.*?)\]", options.get(option, ""))
                if choices and not set((value or following).split(",")) <= set(choices[1].split(", ")):
                    yield f"{page.place(offset)}: `{option}` takes one of {choices[1]}"


def examples(pages: list[Page], program: Program) -> Iterator[str]:
    """An example is a whole file if it has a `format` line."""
    found = [
        (page, offset, text, line[1])
        for page in pages
        for offset, text in page.blocks("toml")
        if (line := re.search(r'^format = "(\w+)/\d+"', text, re.MULTILINE))
    ]
    scenes = [text for _, _, text, kind in found if kind == "scene" and "[task" in text]
    for page, offset, text, kind in found:
        with TemporaryDirectory() as name:
            folder = Path(name)
            for file, ending in re.findall(rf'"([\w/-]+\.({"|".join(STAND_INS)}))"', text):
                (folder / file).parent.mkdir(exist_ok=True)
                shutil.copy(ROOT / STAND_INS[ending], folder / file)
            for _, script in page.blocks("python"):
                if script_name := re.match(r"# \S*?(\w+\.py)\n", script):
                    (folder / script_name[1]).write_text(script, "utf-8")
            if kind == "settings":
                (folder / "sightline.toml").write_text(text, "utf-8")
                done = program.attempt(folder, "models", "--list")
            else:
                (folder / "example.toml").write_text(text, "utf-8")
                done = program.attempt(folder, "check", "example.toml")
            # An activity may need things that one of the manual's own scenes adds.
            if done.returncode != 0 and not (kind == "activity" and any(fits(it, folder, program) for it in scenes)):
                yield f"{page.place(offset)}: Sightline refuses this example:\n{done.stdout}{done.stderr}"


def fits(scene: str, folder: Path, program: Program) -> bool:
    (folder / "scene.toml").write_text(scene, "utf-8")
    return program.attempt(folder, "check", "example.toml", "--scene", "scene.toml").returncode == 0


def settings() -> Iterator[str]:
    """The program cannot list its settings, so their page is written by hand, and held against the source."""
    source = (ROOT / "crates/assist/settings/src/lib.rs").read_text("utf-8")
    page = (ROOT / "docs/reference/settings.md").read_text("utf-8")
    pairs = re.findall(r'\("([a-z_]+)", "([A-Z][A-Z0-9_]+)"\)', source)
    if not pairs:
        yield "tools/manual/check.py: it no longer finds the names of the settings in the source"
    for name in (name for pair in pairs for name in pair if f"`{name}`" not in page):
        yield f"docs/reference/settings.md: it lacks the setting `{name}`"


def length(pages: list[Page]) -> Iterator[str]:
    words = sum(len(page.text.split()) for page in pages if page.name.startswith(("docs/start/", "docs/guides/")))
    if words >= MOST_WORDS:
        yield f"docs/start and docs/guides have {words} words, and must stay under {MOST_WORDS}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the program, such as target/debug/sightline")
    program, files = Program(parser.parse_args().binary), repository_files()
    pages = [Page(name, (ROOT / name).read_text("utf-8")) for name in files if name.endswith(".md")]
    # The changelog also tells of commands and files as they used to be.
    current = [page for page in pages if page.name != "CHANGELOG.md"]
    problems = [
        *links(pages),
        *named_pages(files),
        *commands(current, program),
        *examples(current, program),
        *settings(),
        *length(pages),
    ]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
