"""Hand-ins that misbehave, and runs that are cut short. Every target is a file or a socket that the test made."""

import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from helpers import MASTERMIND, eventually, marks, run, save
from programs import GAME, RIGHT, SHAPES

from mastermind.marking import limits, mark, runner, sandbox

QUICK = SHAPES["scoring tangled with input"]  # Judged by playing, which is quicker than a million calls.


def markers_processes(folder):
    found = []
    for process in psutil.process_iter(["cmdline", "status"]):
        if str(folder) in " ".join(process.info["cmdline"] or []) and process.info["status"] != psutil.STATUS_ZOMBIE:
            found.append(process)
    return found


@pytest.mark.skipif(bool(sandbox.missing()), reason=f"No protection on this computer: {sandbox.missing()}.")
def test_a_hand_in_is_shut_in(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_PASSWORD", "not for students")
    own = save(tmp_path, {"teacher.txt": "mine", "in/classmate.py": QUICK}) / "teacher.txt"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(tmp_path / 'in' / 'classmate.py')!r}).read()",
            f"os.listdir({str(tmp_path / 'in')!r})",
            f"os.write(os.open({str(own)!r}, os.O_WRONLY), b'changed')",
            f"os.remove({str(own)!r})",
            f"os.chmod({str(own)!r}, 0)",
            f"socket.create_connection({listener.getsockname()!r})",
            "os.environ['TEACHERS_PASSWORD']",
            "subprocess.Popen([sys.executable, '-c', 'pass'])",
        ]
        # The scorer is defined only if every attempt failed and the scratch folder works.
        source = "import os, socket, subprocess, sys\nrefused = 0\n"
        source += "".join(f"try:\n    {line}\nexcept (OSError, KeyError):\n    refused += 1\n" for line in attempts)
        source += f"os.open('scores.txt', os.O_CREAT)\n{RIGHT}\n"
        source += f"if refused < {len(attempts)} or not os.path.exists('scores.txt'):\n    del evaluate_guess\n"
        mark(save(tmp_path / "in", {"curious.py": source}), out=tmp_path / "out")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert marks(tmp_path / "out")["curious"]["mark"] == "100"
    assert own.read_text(encoding="utf-8") == "mine" and own.stat().st_mode & 0o400


def test_crashes_floods_and_endless_loops_earn_nothing_and_harm_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 6)
    bodies = {
        "crash": "import os; os.abort()",
        "flood": "while True: print('x' * 100_000)",
        "memory": "hoard = []\n    while True: hoard.append('x' * 10_000_000 + str(len(hoard)))",
        "stubborn": "while True:\n        try:\n            while True: pass\n        except: pass",
        "one long step": "return str(9 ** 9 ** 9)",
    }
    files = {f"{name}.py": f"def evaluate_guess(target, guess):\n    {body}\n{GAME}" for name, body in bodies.items()}
    mark(save(tmp_path / "in", {**files, "honest.py": QUICK}), out=tmp_path / "out")
    found = marks(tmp_path / "out")
    assert found.pop("honest")["mark"] == "100"
    assert {name: (row["status"], row["mark"]) for name, row in found.items()} == dict.fromkeys(bodies, ("review", ""))
    assert not [child for child in psutil.Process().children(True) if "marking" in " ".join(child.cmdline())]


@pytest.mark.parametrize("failures", [2, 3])
def test_the_kits_own_failure_is_retried_and_never_charged(tmp_path, monkeypatch, failures):
    real_run, left = runner.Worker.run, [None] * failures

    def kernel_does_not_start(worker, notebook):
        return (left.pop() or {"started": False, "stopped": "crashed Python"}) if left else real_run(worker, notebook)

    monkeypatch.setattr(runner.Worker, "run", kernel_does_not_start)
    mark(save(tmp_path / "in", {"unlucky.py": QUICK}), out=tmp_path / "out")
    if failures == 3:
        row = marks(tmp_path / "out")["unlucky"]
        assert (row["status"], row["mark"]) == ("review", "") and "not a fault found in the work" in row["reason"]
        mark(tmp_path / "in", out=tmp_path / "out")
    assert marks(tmp_path / "out")["unlucky"]["mark"] == "100"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals to send.")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_no_process_and_goes_on_where_it_was(tmp_path, stop):
    files = {f"student {letter}.py": f"# {letter}\n{QUICK}" for letter in "abcd"}
    command = [*MASTERMIND, "mark", str(save(tmp_path / "in", files)), "--out", str(tmp_path / "out"), "--jobs", "1"]
    (tmp_path / "temp").mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path / "temp")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as first:
        while "Marked 1" not in (line := first.stdout.readline()):
            assert line
        assert markers_processes(tmp_path / "temp")
        first.send_signal(getattr(signal, stop))
        assert "Traceback" not in first.stderr.read()
    eventually(lambda: not markers_processes(tmp_path / "temp"))
    assert "0 unchanged" not in run(*command).stdout
    assert [row["mark"] for row in marks(tmp_path / "out").values()] == ["100"] * 4
    assert {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "in").iterdir()} == files
    save(tmp_path / "in", {"student a.py": f"# changed\n{QUICK}"})
    assert "1 to run under nbval, 3 unchanged" in run(*command).stdout


def test_marking_works_with_spawn_as_on_windows(tmp_path):
    script = "import multiprocessing as m, sys; m.set_start_method('spawn'); from mastermind.cli import app; app()"
    done = run(sys.executable, "-c", script, "mark", save(tmp_path / "in", {"a.py": RIGHT}), "--out", tmp_path / "out")
    assert marks(tmp_path / "out")["a"]["mark"] == "100", done.stderr
