"""A real JupyterLab server with a real Chromium page on it, for tests, benchmarks and screenshots."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright

PATIENCE = 120  # seconds; only a hang should ever use it up
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",  # nothing outside is reachable
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
}


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


class JupyterLab:
    """`with JupyterLab(folder) as lab: lab.open("a.ipynb"); lab.run_all(); lab.page.screenshot(...)`.

    `command` replaces `jupyter lab` with another launcher that passes the server's options on.
    `outside` lists the addresses on other hosts that the page asked for.
    """

    def __init__(self, folder, width=1280, height=720, command=None, options=()):
        self.folder, self.viewport = Path(folder), {"width": width, "height": height}
        self.command, self.options = command or [sys.executable, "-m", "jupyterlab"], options
        self.outside = []

    def __enter__(self):
        with ExitStack() as stack:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            self._start_server(home, stack)
            playwright = stack.enter_context(sync_playwright())
            self.browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
            stack.callback(self.browser.close)
            self.page = self.browser.new_page(viewport=self.viewport)
            self.page.set_default_timeout(PATIENCE * 1000)
            self.page.on("request", self._note_if_outside)
            self.page.on("dialog", lambda dialog: dialog.accept())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _start_server(self, home, stack):
        for name, values in SETTINGS.items():
            path = home / "config" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        self.token, self.log = secrets.token_hex(16), home / "server.log"
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "JUPYTER_RUNTIME_DIR": "runtime"}
        environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
        self.server = subprocess.Popen(
            [*self.command, *options, *self.options],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context(self.log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(self.server.wait, PATIENCE)
        stack.callback(self.server.terminate)
        deadline = time.monotonic() + 5 * PATIENCE  # a launcher may have to install first
        while not list(home.glob("runtime/jpserver-*-open.html")):  # written once the server listens
            assert self.server.poll() is None, self.log.read_text(encoding="utf-8")
            assert time.monotonic() < deadline, self.log.read_text(encoding="utf-8")
            time.sleep(0.05)
        self.url = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text(encoding="utf-8"))["url"]

    def _note_if_outside(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.url):
            self.outside.append(request.url)

    def open(self, notebook):
        """Show this notebook alone, with its kernel ready. The path is relative to the folder."""
        self.page.goto(f"{self.url}lab/tree/{quote(Path(notebook).as_posix())}?reset&token={self.token}")
        self.wait_for_kernel()
        self.page.evaluate("() => window.jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        """Wait until the notebook in front has an idle kernel."""
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
        self.page.wait_for_function(
            """() => {
                const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )

    def execute(self, command, arguments=None):
        """Run one of JupyterLab's commands, and wait for it to finish."""
        self.page.evaluate(
            "async ([id, args]) => { await window.jupyterapp.commands.execute(id, args); }", [command, arguments or {}]
        )

    def run_all(self):
        self.execute("notebook:run-all-cells")

    def set_theme(self, theme):
        """Switch to "light" or "dark"."""
        name = f"JupyterLab {theme.title()}"
        self.execute("apputils:change-theme", {"theme": name})
        self.page.wait_for_selector(f'body[data-jp-theme-name="{name}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def cell(self, index):
        return self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell").nth(index)
