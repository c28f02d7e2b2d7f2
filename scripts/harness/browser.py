"""Opens a local page in headless Chromium."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

# Without these it calls on the network each time that it starts.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def open_page(page: Path, size: tuple[int, int], options: list[str], fragment: str = "") -> str:
    """Returns what Chromium prints, which `options` decide."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("chromium is not on the PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium, "--headless", "--disable-gpu", f"--user-data-dir={profile}", *QUIET]
        if os.geteuid() == 0:  # It refuses to start as root otherwise.
            command.append("--no-sandbox")
        command += [f"--window-size={size[0]},{size[1]}", *options]
        command.append(f"{page.resolve().as_uri()}#{fragment}")
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    if result.returncode != 0:
        raise SystemExit(f"chromium failed:\n{result.stderr}")
    return result.stdout
