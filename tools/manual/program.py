"""Runs a Sightline binary, apart from the settings of whoever runs this tool."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Program:
    path: Path

    def attempt(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        # With a server set, a pilot would ask it, and its columns would depend on the answers.
        kept = ("SIGHTLINE_PYTHON", "SIGHTLINE_MODELS_DIR")
        environment = {
            name: value
            for name, value in os.environ.items()
            if name in kept or not name.startswith(("SIGHTLINE_", "OPENAI_"))
        }
        command = [str(self.path.resolve()), *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)

    def run(self, folder: Path, *arguments: str) -> str:
        done = self.attempt(folder, *arguments)
        if done.returncode != 0:
            raise SystemExit(f"`sightline {' '.join(arguments)}` failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The commands under each heading of `sightline --help`."""
        sections = re.findall(r"^(\w.*):\n((?:  [a-z].*\n)+)", self.run(ROOT, "--help"), re.MULTILINE)
        return {heading: [line.split()[0] for line in lines.splitlines()] for heading, lines in sections}

    @cached_property
    def helps(self) -> dict[str, str]:
        """What `--help` prints for each command."""
        return {name: self.run(ROOT, name, "--help") for names in self.groups.values() for name in names}
