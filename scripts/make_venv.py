"""Build .venv afresh from the pinned versions. The Makefile runs this in the checkout's root."""

import fcntl
import signal
import subprocess
import sys
import venv
from pathlib import Path

PINS = "requirements.txt"


def run(*command: str) -> None:
    if subprocess.call([".venv/bin/python", "-m", *command]):
        sys.exit("Setting up .venv failed, for the reason above. Run make again to retry.")


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("misclass needs Python 3.15 or newer. Name one with: make PYTHON=python3.15")
    with Path(".venv.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("Another run is live here, setting up .venv; wait for it to end.")
        print("Installing the pinned dependencies into .venv", flush=True)
        venv.create(".venv", clear=True, symlinks=True, with_pip=True)
        # uv installs five times as fast as pip. Without bytecode, each run would compile SciPy.
        run("pip", "install", "--quiet", "--constraint", PINS, "uv")
        options = "--quiet", "--python", ".venv", "--compile-bytecode"
        pins = "--requirements", PINS, "--build-constraints", PINS
        run("uv", "pip", "install", *options, *pins, "--editable", ".")


if __name__ == "__main__":
    # Ctrl-C needs no traceback: the next run starts afresh.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    main()
