"""Notebooks to hand in, and the real command to run on them."""

import csv
import json
import os
import re
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

from mastermind import course

ROOT = Path(__file__).resolve().parent.parent
MASTERMIND = [sys.executable, "-m", "mastermind"]
PATIENCE = int(
    os.environ.get("PATIENCE", 300)
)  # Seconds. Only a test that is going to fail waits this long, so a slow machine fails none.
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def code(source, **fields):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None, **fields}


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def notebook(*cells, **metadata):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}, **metadata}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}, ensure_ascii=False)


def cells_of(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def project(*sources):
    """The handout, with the student's cells typed in above its last code cell."""
    cells = [{k: v for k, v in cell.items() if k != "id"} for cell in cells_of(course.NOTEBOOKS / course.PROJECT)]
    return notebook(*cells[:-2], *sources, *cells[-2:])


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    return folder


def save_zip(path, files, date=None):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, date) if date else name, content)
    return path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marks(out):
    return {row["student"]: row for row in rows(out / "marks.csv")}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace", **options)


def nbval(*arguments):
    """Whether each test passed, by notebook, and all that pytest printed."""
    # The first line spares pytest two seconds of importing a grammar that no notebook needs.
    start = "import sys; sys.modules['rfc3987_syntax'] = None; import pytest; sys.exit(pytest.main())"
    plugins = ["-p", "no:cacheprovider", "-p", "no:schemathesis", "-p", "no:hypothesispytest"]
    done = run(sys.executable, "-c", start, "-v", *plugins, *arguments)
    verdicts = {}
    for path, test, verdict in re.findall(r"(?m)^(.+?)::(?:ipynb::)?(.+) (PASSED|FAILED) +\[", done.stdout):
        verdicts.setdefault(Path(path).stem, {})[test] = verdict == "PASSED"
    return verdicts, done.stdout


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(db, *options, port=0, command=MASTERMIND):
    """A real server process. It has `address`, and after it has stopped, `printed`."""
    arguments = [*map(str, command), "serve", "--port", str(port), "--db", str(db), *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            server.printed = server.stdout.readline()
            assert server.printed.startswith("Address: "), server.printed + server.stdout.read()
            server.address = server.printed.split()[1]
            yield server
        finally:
            server.terminate()
            server.printed += server.stdout.read()
