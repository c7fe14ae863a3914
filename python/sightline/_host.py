"""Runs a script for the engine, which sends an order a line and gets one answer to each, all as JSON."""

from __future__ import annotations

import inspect
import json
import os
import signal
import sys
import threading
import time
import traceback
from random import Random
from typing import Any, BinaryIO

from . import _describing, _values, guidance
from ._script import Script, seed_all
from .trial import Message, Trial

WATCH_S = 0.2


class TrialOver(BaseException):
    """Unwinds a task whose trial has been ended by the clock or the operator."""


class Host:
    """The script's side of the pipes."""

    def __init__(self, orders: BinaryIO, answers: BinaryIO, script: Script) -> None:
        self.orders, self.answers, self.script = orders, answers, script
        self.lock = threading.Lock()
        self.order: Message = {}
        self.busy_since: float | None = time.monotonic()

    def send(self, **message: object) -> None:
        # A lone surrogate would make the whole line unreadable.
        line = json.dumps(message, ensure_ascii=False, allow_nan=False).encode(errors="replace") + b"\n"
        try:
            with self.lock:
                self.answers.write(line)
                self.answers.flush()
        except OSError:
            os._exit(0)

    def receive(self) -> Message:
        self.busy_since = None
        line = self.orders.readline()
        if not line:
            os._exit(0)
        order: Message = json.loads(line)
        self.busy_since, self.order = time.monotonic(), order
        if "end" in order:
            raise TrialOver
        return order

    def answer(self, **fields: object) -> Message:
        return {"tick": self.order["tick"], **fields}

    def watch(self) -> None:
        """Tells where a script is that takes long. It also ends one that loops after the engine has gone."""
        while True:
            time.sleep(WATCH_S)
            since = self.busy_since
            if since is not None and time.monotonic() - since > WATCH_S:
                self.send(at=self.script.line_of(sys._current_frames().get(threading.main_thread().ident or 0)))

    def fail(self, error: BaseException, line: int | None = None, **answer: object) -> None:
        traceback.print_exception(error)
        file, line, message = self.script.locate(error, line)
        self.send(fault=f"{file}:{line}: {message}" if line else f"{file}: {message}", answer=answer or None)
        os._exit(1)

    def serve(self) -> None:
        threading.Thread(target=self.watch, daemon=True).start()
        while True:
            try:
                self.script.load()
                self.send(ready=True)
                start = self.receive()["start"]
                seed_all(start["seed"])
                self.run_task(start) if self.script.marked("task") else self.run_policy(start)
            except TrialOver:
                pass
            except BaseException as error:  # noqa: BLE001 - the operator must hear of any
                self.fail(error)

    def run_task(self, start: Message) -> None:
        function, role = self.script.marked("task")[0]

        def exchange() -> Message:
            if "end" in self.order:
                raise TrialOver
            self.send(
                answer=self.answer(commands=trial._take_commands(), memory=_values.plain(_values.pack(trial.memory)))
            )
            woken: Message = self.receive()["wake"]
            return woken

        simulate = next((function for function, _ in self.script.marked("participant")), None)
        trial = Trial(start, exchange, [it.name for it in role.measures], simulate)
        taken = inspect.signature(function).parameters
        takes_all = any(it.kind is it.VAR_KEYWORD for it in taken.values())
        try:
            function(trial, **{key: value for key, value in trial.settings.items() if takes_all or key in taken})
            trial._finish()
            exchange()
        except (Exception, SystemExit) as error:
            if "end" in self.order:
                raise TrialOver from error
            # What it had recorded is kept, and what it was about to show is not shown.
            kept = [it for it in trial._take_commands() if it["do"] in ("event", "measure")]
            self.fail(error, function.__code__.co_firstlineno, **self.answer(commands=kept))

    def run_policy(self, start: Message) -> None:
        function, random = self.script.marked("policy")[0][0], Random(start["seed"])
        while True:
            state = guidance.read_state(self.order, random)
            try:
                choice = guidance.ask(function, state)
            except Exception as error:  # noqa: BLE001 - the operator must hear of any
                return self.fail(error, function.__code__.co_firstlineno)
            self.send(answer=self.answer(choice=choice))
            self.receive()


def main(opening: dict[str, Any]) -> None:
    """The pipes are taken from under the script, whose `print` goes to the terminal."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.stdin = sys.stderr, open(os.devnull, encoding="utf-8")  # noqa: SIM115 - for good
    # Ctrl+C is for the engine, which then closes the pipes.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    host = Host(orders, answers, Script(opening["files"]))
    if opening["describe"]:
        threading.Thread(target=host.watch, daemon=True).start()
        host.send(answer=_describing.describe(host.script, opening["has_folder"]))
        os._exit(0)
    host.serve()
