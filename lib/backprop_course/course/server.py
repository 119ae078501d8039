"""A Jupyter Server extension that sends a kernel's messages to the browser without delay.

By default TCP holds a small message back until the one before is acknowledged (Nagle's algorithm), and the browser's
side waits 40 ms to acknowledge. A widget's frame ends in small messages, so each frame would take 40 ms longer.
"""

from typing import Any

SETTING = "kernel_websocket_connection_class"


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    connection: Any = settings[SETTING]

    class Undelayed(connection):  # type: ignore[misc]
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings[SETTING] = Undelayed


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
