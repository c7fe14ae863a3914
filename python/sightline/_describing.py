"""Tells the engine what a script measures, takes and needs, and what is wrong with it, before any trial runs."""

from __future__ import annotations

import ast
import inspect
import os
import sys
import typing
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ._reading import Reading, problem
from ._script import Script
from .trial import FILE_ENDINGS

MOST_FILES = 2000
MOST_MODULES = 100


def describe(script: Script, has_folder: bool) -> dict[str, Any]:
    """A built-in script has no folder."""
    try:
        if has_folder:
            _add_imports(script)
        script.load()
    except BaseException as error:  # noqa: BLE001 - any is the script's problem
        file, line, message = script.locate(error)
        install = f'Install it with: "{sys.executable}" -m pip install {getattr(error, "name", "")}'
        return {
            "problems": [
                problem(
                    file, line, message, install if isinstance(error, ModuleNotFoundError) else "Correct this line."
                )
            ]
        }
    marked = script.marked("task") + script.marked("policy")
    if len(marked) != 1:
        message = f"it has {len(marked)} functions that are marked as a task or a policy"
        return {"problems": [problem(script.name, None, message, "Put @task(...) or @policy above exactly one.")]}
    function, role = marked[0]
    reading, line = Reading(script, [it.name for it in role.measures]), function.__code__.co_firstlineno
    parameters = list(inspect.signature(function).parameters.values())
    is_plain = not (inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function))
    if not parameters or not is_plain or role.kind == "policy" and len(parameters) > 1:
        shape = "def run(trial, ...)" if role.kind == "task" else "def choose(state)"
        reading.problems.append(
            problem(script.name, line, "this function cannot be called", f"Write `{shape}:`, with no `yield`.")
        )
    data = reading.data() if has_folder else []
    for pattern in role.files:
        found = sorted(it.as_posix() for it in Path().glob(pattern) if it.is_file()) if has_folder else []
        if not 1 <= len(found) <= MOST_FILES:
            remedy = f"Give a pattern, from the script's folder, for 1 to {MOST_FILES} files."
            reading.problems.append(problem(script.name, line, f"`{pattern}` matches {len(found)} files", remedy))
        for name in found:
            (reading.files if name.lower().endswith(FILE_ENDINGS) else data).append({"name": name, "line": line})
    return {
        "kind": role.kind,
        "line": line,
        "measures": [asdict(it) for it in role.measures],
        "settings": [
            _setting(function, it) for it in parameters[1:] if it.kind not in (it.VAR_KEYWORD, it.VAR_POSITIONAL)
        ],
        "takes_any_setting": any(it.kind is it.VAR_KEYWORD for it in parameters),
        "patience_s": role.patience_s,
        "imports": [name for name in script.texts if name != script.name],
        "files": reading.files,
        "data": data,
        "memory": reading.memory,
        "models": reading.models,
        "speaks": "say" in reading.used,
        "asks": "ask" in reading.used,
        "points_by_gaze": reading.points_by_gaze,
        "problems": reading.problems,
    }


def _add_imports(script: Script) -> None:
    """Finds the files beside it that it imports anywhere, even within a function."""
    left = [script.name]
    while left and len(script.texts) <= MOST_MODULES:
        file, names = left.pop(), []
        for node in ast.walk(ast.parse(script.texts[file], file)):
            if isinstance(node, ast.Import):
                names += [it.name.split(".") for it in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = (file.split("/")[: -node.level] if node.level else []) + (node.module or "").split(".")
                names += [[part for part in base if part] + [it.name] for it in node.names]
        stems = {
            "/".join(name[:depth]) for name in names if name[0] != "sightline" for depth in range(1, len(name) + 1)
        }
        for found in sorted(stem + ending for stem in stems for ending in (".py", "/__init__.py")):
            if found not in script.texts and os.path.isfile(found):
                script.texts[found] = Path(found).read_text(encoding="utf-8-sig")
                left.append(found)


def _setting(function: Callable[..., Any], parameter: inspect.Parameter) -> dict[str, Any]:
    """Its type is that of its annotation, or else that of its default. A whole number as a default takes any."""
    is_required = parameter.default is parameter.empty
    try:
        hint = typing.get_type_hints(function).get(parameter.name)
    except (NameError, TypeError):
        hint = None
    arguments = [it for it in typing.get_args(hint) if it is not type(None)]
    choices = (
        arguments if typing.get_origin(hint) is typing.Literal and all(isinstance(it, str) for it in arguments) else []
    )
    if type(None) in typing.get_args(hint) and len(arguments) == 1:
        hint = arguments[0]
    kinds: dict[object, str] = {bool: "bool", int: "int", float: "float", str: "str"}
    by_default = kinds.get(type(parameter.default), "any").replace("int", "number")
    kind = "str" if choices else by_default if hint is None else kinds.get(hint, "any")
    return {"name": parameter.name, "kind": kind, "choices": choices, "is_required": is_required}
