"""Writes the manual's pages of commands, keys and columns from what a Sightline binary says about itself."""

import argparse
import csv
import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from program import ROOT, Program

NOTICE = "<!-- Written by tools/manual/generate.py. Change the words in the program, and run that again. -->"
Schema = dict[str, Any]
Column = tuple[str, str, str, str]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    names = list(header)
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in [names, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(names), *lines[1:]])


def commands(program: Program, _: Path) -> Iterator[str]:
    yield "# Commands"
    yield (
        "This is what `sightline COMMAND --help` prints for each command. With no command, `sightline` opens the\n"
        "launcher. [The command line](command-line.md) explains what the commands have in common."
    )
    links = {group: ", ".join(f"[`{name}`](#{name})" for name in names) for group, names in program.groups.items()}
    yield table(["Subject", "Commands"], links.items())
    for name, text in program.helps.items():
        about, usage = text.split("\n\n", 1)
        usage = re.sub(r"^ *-h, --help .*\n", "", usage, flags=re.MULTILINE).replace("sightline.exe", "sightline")
        usage = re.sub(r"^Options:\n(\n|\Z)", "", usage, flags=re.MULTILINE)
        yield from [f"## {name}", f"{about}.", f"```text\n{usage.strip()}\n```"]


def inner(schema: Schema) -> list[Schema]:
    """The schemas of a list's items, of a table's values, and of a value's alternatives."""
    parts = [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", [])]
    return [part for part in parts if isinstance(part, dict)]


def takes(schema: Schema) -> str:
    choices = [schema["const"]] if "const" in schema else schema.get("enum", [])
    if choices:
        return ", ".join(f"`{json.dumps(choice)}`" for choice in choices)
    if "anyOf" in schema:
        return ", ".join(filter(None, map(takes, schema["anyOf"])))
    words = {
        "string": "text",
        "integer": "whole number",
        "boolean": "true or false",
        "array": "list",
        "object": "table",
    }
    kinds = schema.get("type", [])
    return ", ".join(words.get(kind, kind) for kind in ([kinds] if isinstance(kinds, str) else kinds) if kind != "null")


def key_tables(schema: Schema, path: str) -> Iterator[str]:
    properties: dict[str, Schema] = schema.get("properties", {})
    if properties:
        if path:
            yield f"### In `{path}`"
        needed = schema.get("required", [])
        rows = [
            [f"`{key}`", takes(it), "yes" if key in needed else "", " ".join(it.get("description", "").split())]
            for key, it in sorted(properties.items(), key=lambda item: (item[0] not in needed, item[0]))
        ]
        yield table(["Key", "Takes", "Needed", "Meaning"], rows)
    for key, value in properties.items():
        yield from key_tables(value, f"{path}.{key}".lstrip("."))
    for part in inner(schema):
        yield from key_tables(part, f"{path}.NAME" if part is schema.get("additionalProperties") else path)


def keys(program: Program, folder: Path) -> Iterator[str]:
    yield "# Keys of study and questionnaire files"
    yield (
        "These are all the keys that the two kinds of file may have. They come from the schemas that `sightline new`\n"
        "writes for your editor. [Study files](studies.md) and [questionnaires](questionnaires.md) explain them with\n"
        "examples. The settings that a task takes are on that task's page."
    )
    program.run(folder, "new", "copy")
    for kind in ["study", "questionnaire"]:
        yield f"## A {kind}"
        yield from key_tables(json.loads((folder / "copy" / f"{kind}.schema.json").read_text("utf-8")), "")


def codebook(export: Path) -> dict[str, list[Column]]:
    """Each table's columns. The rows about single questions and events are left out: they have no type."""
    tables: dict[str, list[Column]] = {}
    with (export / "codebook.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["type"]:
                column = (f"`{row['column']}`", row["type"], row["unit"], row["meaning"])
                tables.setdefault(row["table"], []).append(column)
    return tables


def a_study_of_each_task() -> list[str]:
    studies: dict[str, str] = {}
    for path in sorted((ROOT / "assets/studies").glob("*.toml"), key=lambda path: path.stem):
        studies.setdefault(re.findall(r'^task = "(.*)"', path.read_text("utf-8"), re.MULTILINE)[0], path.stem)
    return list(studies.values())


def columns(program: Program, folder: Path) -> Iterator[str]:
    yield "# Columns of the tables"
    yield (
        "These are the columns that `sightline export` writes. Your own export's `codebook.csv` has them too, together\n"
        "with your study's factors, settings, questions, events, streams and transcripts. [Tables](tables.md) explains\n"
        "which rows to use."
    )
    studies = {}
    for study in a_study_of_each_task():
        program.run(folder, "pilot", study, "--participants", "1")
        studies[study] = codebook(folder / "data" / study / "export")
    # A pilot's own export has no samples.
    program.run(folder, "export", "data/viewing", "--out", "samples")
    shared = {
        name: [it for it in found if all(it in tables.get(name, found) for tables in studies.values())]
        for name, found in codebook(folder / "samples").items()
    }
    header = ["Column", "Type", "Unit", "Meaning"]
    # Answers are columns of this table, but they belong to the built-in studies' questionnaires.
    asked = tuple(f"`{when}_" for when in ["before", "after", "demographics"])
    shared["participants.csv"] = [it for it in shared["participants.csv"] if not it[0].startswith(asked)]
    leading = [it for it in shared["trials.csv"] if it in shared["events.csv"] and it in shared["responses.csv"]]
    yield from ["## In most tables", table(header, leading)]
    for name, found in shared.items():
        yield f"## {name}"
        if all(it in found for it in leading):
            yield "It has [the columns of most tables](#in-most-tables), and these:"
            found = [it for it in found if it not in leading]
        yield table(header, found)
    yield "## Measures of the built-in studies"
    yield "Each study adds its task's measures and its questionnaires' scores to `trials.csv`."
    designed = ("A setting of the task", "The level of this factor")
    for study, tables in studies.items():
        own = [it for it in tables["trials.csv"] if it not in shared["trials.csv"] and not it[3].startswith(designed)]
        yield from [f"### {study}", table(header, own)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the program, such as target/debug/sightline")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    arguments = parser.parse_args()
    program, status = Program(arguments.binary), 0
    for page in [commands, keys, columns]:
        with TemporaryDirectory() as folder:
            text = "\n\n".join([NOTICE, *page(program, Path(folder))]) + "\n"
        name = f"docs/reference/{page.__name__}.md"
        if not arguments.check:
            (ROOT / name).write_text(text, "utf-8", newline="\n")
        elif not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text:
            print(f"{name} is out of date. Run: python3 tools/manual/generate.py {arguments.binary}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
