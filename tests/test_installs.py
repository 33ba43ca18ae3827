"""The kit as a wheel and from a git URL, outside the checkout. It borrows this environment's other packages."""

import sys

import httpx
import pytest
from helpers import MASTERMIND, ROOT, marks, run, serving


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_every_command_works_from_an_installed_copy(source, tmp_path, monkeypatch):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("This copy of the kit is not a git checkout.")
    monkeypatch.chdir(tmp_path)
    # Given a folder, pip builds a wheel and installs that.
    location = f"git+{ROOT.as_uri()}" if source == "git" else ROOT
    done = run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", location)
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert str(tmp_path) in run(sys.executable, "-c", "from mastermind import course; print(course.NOTEBOOKS)").stdout

    assert "green, green, green" in run(*MASTERMIND, "play", "--secret", "007", input="007\n").stdout
    assert run(*MASTERMIND, "lab", "work", "--solutions", "--instructor", "--version").returncode == 0
    assert (tmp_path / "work" / "solutions" / "00_play.ipynb").exists()
    run(*MASTERMIND, "mark", "work/instructor/sample-class/Example A.py", "--out", "out")
    assert marks(tmp_path / "out")["Example A"]["mark"] == "100"
    with serving("m.db") as server:
        assert httpx.get(f"{server.address}/games", trust_env=False).json() == []
