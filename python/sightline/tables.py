"""Sightline's tables as pandas data frames, with the types that the codebook gives."""

from __future__ import annotations

import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

TYPES = {"text": "string", "integer": "Int64", "number": "float64", "boolean": "boolean"}
# The mark that keeps a spreadsheet from running a cell as a formula.
GUARD = re.compile(r"^'(?=\s*(?:[=@]|[+-](?![\d.,]*$)))")


class Tables(Mapping[str, "DataFrame"]):
    """Each is read when it is first asked for, as `tables.trials` or `tables["trials"]`."""

    def __init__(self, folder: Path, keep: object = None) -> None:
        self.folder, self._keep = folder, keep
        self._files: dict[str, str] = {"codebook": "codebook.csv"}
        self._types: dict[str, dict[str, Any]] = {}
        self._read: dict[str, DataFrame] = {}
        with open(folder / "codebook.csv", encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                if row.get("type") in TYPES:
                    name = Path(row["table"]).stem
                    self._files[name] = row["table"]
                    self._types.setdefault(name, {})[row["column"]] = TYPES[row["type"]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __repr__(self) -> str:
        return f"Tables({', '.join(self)})"

    def __getitem__(self, name: str) -> DataFrame:
        if name not in self._files:
            hint = (
                "A pilot's tables leave out gaze, poses, fixations, saccades and dwell: load the data folder for those."
            )
            raise KeyError(f"there is no table `{name}` among {', '.join(self)}. {hint}")
        if name not in self._read:
            self._read[name] = self._frame(self.folder / self._files[name], self._types.get(name))
        return self._read[name]

    def __getattr__(self, name: str) -> DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def events_of(self, kind: str) -> DataFrame:
        """The events of one kind, with a column for each field of their `data`. One whose name is taken gets `data_`."""
        import pandas

        events = self["events"]
        rows = events[events["kind"].isin([kind, f"task_{kind}"])].reset_index(drop=True)
        fields = pandas.DataFrame([json.loads(data) for data in rows["data"]], index=rows.index)
        fields = fields.rename(columns=lambda field: f"data_{field}" if field in rows else field)
        return rows.drop(columns="data").join(fields)

    @staticmethod
    def _frame(path: Path, types: dict[str, Any] | None) -> DataFrame:
        import pandas

        if path.suffix == ".parquet":
            return pandas.read_parquet(path).astype(types or {})
        frame: DataFrame = pandas.read_csv(
            path, dtype=types or "string", keep_default_na=False, na_values=[""], float_precision="round_trip"
        )
        for column in (name for name in frame.columns if frame[name].dtype == "string"):
            if frame[column].str.startswith("'").any():
                frame[column] = frame[column].str.replace(GUARD, "", regex=True)
        return frame


def load(path: str | os.PathLike[str], program: str | os.PathLike[str] | None = None) -> Tables:
    """Reads the folder that `sightline export` wrote. Ids and other text stay text, so `001` is not `1`.

    A data folder or a recording is exported first, into a temporary folder. That takes the `sightline` program, which
    is looked for on the path unless it is given.
    """
    path = Path(path)
    if (path / "codebook.csv").is_file():
        return Tables(path)
    if not path.exists():
        raise FileNotFoundError(f"there is no {path}. Give the folder of an export, a data folder or a recording.")
    found = shutil.which(os.fspath(program or "sightline"))
    if not found:
        raise FileNotFoundError(
            f"{path} is no export, and the sightline program was not found. "
            f'Pass it as program=..., or run: sightline export "{path}" --out tables'
        )
    folder = tempfile.TemporaryDirectory(prefix="sightline-")
    command = [found, "export", str(path.absolute()), "--out", folder.name]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise RuntimeError(f"{path} could not be exported whole:\n{done.stderr.strip()}")
    return Tables(Path(folder.name), folder)
