"""A script's files, as the engine has handed them over, and the way from a fault to its line in them."""

from __future__ import annotations

import linecache
import random
import sys
import traceback
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from .declaring import Role


class Script(MetaPathFinder, Loader):
    """Runs from the texts that are recorded, so an edit during a run changes nothing."""

    def __init__(self, files: list[list[str]]) -> None:
        self.name = files[0][0]
        self.texts = {name: text for name, text in files}
        self.module = ModuleType("")
        for name, text in self.texts.items():
            linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        for file in (name.replace(".", "/") + ending for ending in ("/__init__.py", ".py")):
            if file in self.texts and file != self.name:
                spec = ModuleSpec(name, self, origin=file, is_package=file.endswith("/__init__.py"))
                spec.has_location = True
                return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = str(module.__file__)
        exec(compile(self.texts[file], file, "exec", dont_inherit=True), vars(module))  # noqa: S102 - that is its job

    def load(self) -> None:
        """Afresh. A trial then cannot lean on an earlier one's variables, which a resumed run would not have."""
        for name in [name for name, module in sys.modules.items() if getattr(module, "__loader__", None) is self]:
            del sys.modules[name]
        seed_all(0)
        self.module = sys.modules["__script__"] = ModuleType("__script__")
        self.module.__file__ = self.name
        self.exec_module(self.module)

    def marked(self, kind: str) -> list[tuple[Callable[..., Any], Role]]:
        """The functions that have that role."""
        roles = ((it, getattr(it, "__dict__", {}).get("_sightline")) for it in vars(self.module).values())
        return [(it, role) for it, role in roles if isinstance(role, Role) and role.kind == kind]

    def line_of(self, frame: FrameType | None) -> str | None:
        """The innermost place in the script's own files."""
        while frame and frame.f_code.co_filename not in self.texts:
            frame = frame.f_back
        return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else None

    def locate(self, error: BaseException, otherwise: int | None = None) -> tuple[str, int | None, str]:
        """The file, the line and the message of an exception."""
        if isinstance(error, SyntaxError) and error.filename in self.texts:
            return str(error.filename), error.lineno, f"{type(error).__name__}: {error.msg}"
        own = [it for it in traceback.extract_tb(error.__traceback__) if it.filename in self.texts]
        file, line = (own[-1].filename, own[-1].lineno) if own else (self.name, otherwise)
        return file, line, f"{type(error).__name__}: {error}"[:2000]


def seed_all(seed: int) -> None:
    """So that a script which uses the usual generators can be repeated too."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
