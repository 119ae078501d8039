"""Running cells so that one that hangs, kills the kernel or fills the memory costs only what depends on it."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, replace

from .inert_outputs import inert_outputs, size_of
from .kernels.client import Reply, Stopped
from .kernels.launch import Launcher
from .kernels.limits import OUTPUT_PER_NOTEBOOK, Limits
from .kernels.protocol import Request
from .submitted import Ungradable


@dataclass(frozen=True)
class Outcome:
    reply: Reply | None  # None if the cell never reached its end
    stops: tuple[str, ...] = ()  # why it was stopped: once for each statement that was then left out
    in_the_open: Reply | None = None  # a failed test's visible part, from a kernel that was sent no hidden test

    @property
    def passed(self) -> bool:
        return self.reply is not None and not self.reply.errors and not self.stops

    @property
    def why(self) -> str:
        """Why it did not pass, on one line. This may quote a hidden test, so it is for the instructor only."""
        errors = [error.message for error in self.reply.errors] if self.reply else []
        return " ".join(" ".join([*self.stops, *errors]).split())


class Session:
    """One submission's state, which outlasts any kernel: a new one is given again all that has run to its end."""

    def __init__(self, stack: ExitStack, launcher: Launcher, limits: Limits) -> None:
        self.stack, self.launcher, self.limits = stack, launcher, limits
        self.deadline = time.monotonic() + limits.notebook_seconds
        self.room = OUTPUT_PER_NOTEBOOK
        self.patched: list[str] = []
        self.start_afresh()

    def start_afresh(self) -> None:
        self.history: list[Request] = []
        self._restart()

    def run(self, request: Request) -> Outcome:
        stops: tuple[str, ...] = ()
        while True:
            try:
                reply = self._send(request)
            except Stopped as stop:
                stops += (str(stop),)
                self._restart()  # even after the last cell: if kernels can't be had, the stop was not the cell's fault
                if (rest := _without(request, stop)) is None:
                    return Outcome(None, stops)
                request = rest
            else:
                self.history.append(request)
                self.patched += reply.patched
                outputs = inert_outputs(reply.outputs, self.room)
                self.room -= size_of(outputs)
                return Outcome(replace(reply, outputs=outputs), stops)

    def _send(self, request: Request) -> Reply:
        if time.monotonic() > self.deadline:
            raise Ungradable(f"it was still running after {self.limits.notebook_seconds:g} s")
        return self.kernel.run(request)

    def _restart(self) -> None:
        while True:
            self.stack.close()
            self.kernel = self.stack.enter_context(self.launcher.kernel(self.limits))
            for position, request in enumerate(self.history):
                try:
                    self._send(request)
                except Stopped as stop:
                    self.history[position : position + 1] = filter(None, [_without(request, stop)])
                    break
            else:
                return


def _without(request: Request, stop: Stopped) -> Request | None:
    """The cell less the statement that was stopped; None for a test, which is whole or nothing."""
    if request.test or stop.line is None or stop.line in request.skip:
        return None
    return replace(request, skip=(*request.skip, stop.line))
