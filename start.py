"""Set up the kit in .venv, then open the lessons or run the tests.

python start.py [JupyterLab options]
python start.py test [pytest options]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def run(*command: str) -> int:
    process = subprocess.Popen(command, cwd=ROOT)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The program got the Ctrl-C too, and may be asking whether to stop.


def install(extra: str) -> None:
    # The folder's path is part of the stamp because an editable install stops working when the folder moves.
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extra}.txt"
    if Path(PYTHON).exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Setting up in .venv. This takes a few minutes, the first time only.", flush=True)
    if run(sys.executable, "-m", "venv", str(VENV)):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install the python3-venv package and try again.")
    if run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"):
        sys.exit("Could not install the kit: pip's reason is above. Check the connection and try again.")
    stamp.write_text(wanted, encoding="ascii")


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"The kit needs Python 3.11 or later. This is Python {sys.version.split()[0]}.")
    if sys.argv[1:2] == ["test"]:
        install("[test]")
        return run(PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *sys.argv[2:])
    install("")
    return run(PYTHON, "-m", "mastermind", "lab", "my-notebooks", *sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
