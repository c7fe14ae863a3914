"""Reads a script's text for faults that would otherwise show only when a participant reaches their line."""

from __future__ import annotations

import ast
import builtins
import inspect
import os
import symtable
from collections.abc import Callable
from typing import Any

from . import _values, waiting
from ._script import Script
from .trial import FILE_ENDINGS, Trial

FIELDS = [
    "settings",
    "participant",
    "number",
    "condition",
    "simulated",
    "random",
    "memory",
    "files",
    "time",
    "head",
    "facing",
    "looking_at",
    "streams",
]
SOUNDS = ["chime", "chop", "click", "clink", "shake", "thud"]
WRITERS = ("to_csv", "to_excel", "to_json", "save", "savetxt", "savefig", "write_text", "write_bytes", "connect")


def problem(file: str, line: int | None, message: str, remedy: str) -> dict[str, Any]:
    return {"file": file, "line": line, "message": message, "remedy": remedy}


class Reading:
    """It goes by the name `trial`, so a script that calls it something else is checked less."""

    def __init__(self, script: Script, measures: list[str]) -> None:
        self.script, self.measures = script, measures
        self.problems: list[dict[str, Any]] = []
        self.files: list[dict[str, Any]] = []
        self.models: list[dict[str, Any]] = []
        self.used: set[str] = set()
        self.points_by_gaze = False
        self.memory: dict[str, Any] | None = None
        self._data: dict[str, dict[str, Any]] = {}
        self._written: set[object] = set()
        trees = {file: ast.parse(text) for file, text in script.texts.items()}
        stored = (it for tree in trees.values() for it in ast.walk(tree) if isinstance(it, ast.Attribute))
        self._stored = [it.attr for it in stored if isinstance(it.ctx, ast.Store)]
        for self.file, tree in trees.items():
            text = script.texts[self.file]
            for node in ast.walk(tree):
                self._read(node)
            if self.file == script.name:
                self._find_unknown_names(tree, symtable.symtable(text, self.file, "exec"))

    def data(self) -> list[dict[str, Any]]:
        """The files beside it that it names and does not write, besides its stimuli."""
        return [mention for name, mention in self._data.items() if name not in self._written]

    def _fault(self, node: ast.expr, message: str, remedy: str) -> None:
        self.problems.append(problem(self.file, node.lineno, message, remedy))

    def _named(self, node: ast.expr, name: str) -> dict[str, Any]:
        return {"name": name, "line": node.lineno if self.file == self.script.name else None}

    def _read(self, node: ast.AST) -> None:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if node.value.lower().endswith(FILE_ENDINGS) and os.path.isfile(node.value):
                self.files.append(self._named(node, node.value))
            elif len(node.value) < 200 and node.value not in self.script.texts and os.path.isfile(node.value):
                self._data[node.value] = self._named(node, node.value)
        elif isinstance(node, ast.Attribute):
            self.used.add(node.attr)
            if _is_trial(node.value) and node.attr == "memory":
                self.memory = self.memory or self._named(node, "")
            known = FIELDS + [name for name in vars(Trial) if not name.startswith("_")]
            if _is_trial(node.value) and isinstance(node.ctx, ast.Load) and node.attr not in known + self._stored:
                self._fault(node, f"a trial has no `{node.attr}`", _values.suggest(node.attr, known))
        elif isinstance(node, ast.Call):
            self._read_call(node)

    def _read_call(self, call: ast.Call) -> None:
        name = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        if isinstance(call.func, ast.Attribute) and _is_trial(call.func.value) and name in vars(Trial):
            given = self._bind(call, vars(Trial)[name], [None])
            if name == "measure":
                for unknown in (it.arg for it in call.keywords if it.arg and it.arg not in self.measures):
                    self._fault(call, f"the measure `{unknown}` is not declared", f'Add Measure("{unknown}") to @task.')
            elif isinstance(what := _literal(given.get("what") or given.get("sound")), str):
                if what.lower().endswith(FILE_ENDINGS) and not os.path.isfile(what):
                    self._fault(call, f"there is no file `{what}`", "Give its path from the script's folder.")
                elif name == "show":
                    self.models.append(self._named(call, what))
                elif what not in SOUNDS and not what.lower().endswith(".wav"):
                    self._fault(
                        call, f"`{what}` cannot be played", f"Name a .wav file, or one of: {', '.join(SOUNDS)}."
                    )
        elif name == "sleep" and self.script.marked("task"):
            self._fault(call, "nothing is shown or timed while a script sleeps", "Use trial.wait(seconds).")
        elif (
            name in WRITERS
            or name == "open"
            and any(map(_is_write_mode, [*call.args, *(it.value for it in call.keywords)]))
        ):
            parts = list(ast.walk(call))
            self._written |= {_literal(it) for it in parts}
            self._written |= {str(vars(self.script.module).get(it.id)) for it in parts if isinstance(it, ast.Name)}
        elif name in ("Select", "Dwell", "Press", "Grab", "Release", "Click"):
            by = self._bind(call, vars(waiting)[name], []).get("by")
            self.points_by_gaze |= name in ("Select", "Dwell") and _literal(by) not in ("hand", "head")

    def _bind(self, call: ast.Call, function: Callable[..., Any], first: list[None]) -> dict[str, Any]:
        """Its arguments by name, unless some are unpacked."""
        if any(isinstance(it, ast.Starred) for it in call.args) or any(it.arg is None for it in call.keywords):
            return {}
        signature = inspect.signature(function)
        try:
            return signature.bind(*first, *call.args, **{str(it.arg): it.value for it in call.keywords}).arguments
        except TypeError as error:
            names = ", ".join(name for name in signature.parameters if name != "self")
            self._fault(call, f"{function.__name__}: {error}", f"It takes: {names or 'nothing'}.")
            return {}

    def _find_unknown_names(self, tree: ast.AST, top: symtable.SymbolTable) -> None:
        known, used, scopes = {*vars(self.script.module), *vars(builtins)}, set(), top.get_children()
        while scopes:
            scope = scopes.pop()
            scopes += scope.get_children()
            known |= {it.get_name() for it in scope.get_symbols() if it.is_global() and it.is_assigned()}
            used |= {it.get_name() for it in scope.get_symbols() if it.is_global() and it.is_referenced()}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in used - known:
                used.remove(node.id)
                self._fault(node, f"`{node.id}` is not defined", "Import it, or correct its spelling.")


def _is_trial(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "trial"


def _is_write_mode(node: ast.expr) -> bool:
    return str(_literal(node)).strip("bt") in ("w", "a", "x", "w+", "a+", "r+")


def _literal(node: object) -> object:
    return node.value if isinstance(node, ast.Constant) else None
