"""An IPython shell that collects a cell's output, up to a limit, in place of sending it to a browser."""

import base64
import io
import sys
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ....checks import REPORT_MIME
from .limits import IMAGES_PER_CELL, OUTPUTS_PER_CELL, TEXT_PER_CELL
from .protocol import CUT_SHORT


class Outputs:
    """One cell's outputs in nbformat's form, and the checker's last report, which is never cut."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.report: Any = None
        self._text_room, self._image_room = TEXT_PER_CELL, IMAGES_PER_CELL

    def write(self, text: str) -> None:
        if text := self._fitted(text):
            if self.items and self.items[-1]["output_type"] == "stream":
                self.items[-1]["text"] += text
            else:
                self.items.append({"output_type": "stream", "text": text})

    def show(self, bundle: dict[str, Any]) -> None:
        self.report = bundle.get(REPORT_MIME, self.report)
        if len(self.items) >= OUTPUTS_PER_CELL:
            return
        image = bundle.get("image/png")
        if isinstance(image, bytes):
            image = base64.b64encode(image).decode()
        if isinstance(image, str) and len(image) <= self._image_room:
            self._image_room -= len(image)
            self.items.append({"output_type": "display_data", "data": {"image/png": image}})
        elif text := self._fitted(str(bundle.get("text/plain", ""))):
            self.items.append({"output_type": "display_data", "data": {"text/plain": text}})

    def _fitted(self, text: str) -> str:
        room = self._text_room
        if room < 0:
            return ""
        self._text_room -= len(text)
        return text if len(text) <= room else text[:room] + CUT_SHORT


class Stream(io.TextIOBase):
    """Stands in for both stdout and stderr: nbgrader reads anything on stderr, even a warning, as a failed test."""

    encoding = "utf-8"

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs

    def write(self, text: str) -> int:
        self._outputs.write(text)
        return len(text)

    def writable(self) -> bool:
        return True


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class Shell(InteractiveShell):
    """Magics and `display` work as in a notebook. What would wait for a person or the network does not run."""

    outputs = Outputs()

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to drive."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # type: ignore[no-untyped-call]

    def ask_exit(self) -> None:
        sys.exit()

    def system(self, cmd: str) -> None:
        """`!command`, `%pip` and `%conda` all come here."""
        print("[Shell commands and installations are skipped in this run.]")


def make_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    shell: Shell = Shell.instance(config=config, display_pub_class=_Publisher, colors="nocolor")
    return shell
