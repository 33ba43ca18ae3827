"""A teacher types marks and gives files to other students, in any order. The names are made up."""

import csv
import os
import random
import shutil

import pytest
from helpers import notebook, rows, save
from teacher import RIGHT, enter, type_in

from mastermind.marking import Desk, mark

NAMES = ["Ana Ruiz", "Bo Day", "Cy Fox", "Di Wu"]
ACTIONS = ["hand in", "mark", "mark", "paper", "owner", "owner", "desk"]
SEEDS = range(150 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 4)
PROGRAMS = [notebook(f"{RIGHT}version = {number}") for number in range(5)]


@pytest.fixture(scope="module")
def examined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    mark(save(folder / "in", {f"{number}.ipynb": one for number, one in enumerate(PROGRAMS)}), out=folder / "out")
    return folder / "out" / ".marking-cache"


def add_row(out, name, points):
    with (out / "overrides.csv").open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow([name, "", points])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_settled_mark_was_typed_for_its_student_or_for_work_that_is_theirs(tmp_path, out, examined, seed):
    chance = random.Random(seed)
    shutil.copytree(examined, out / examined.name, dirs_exist_ok=True)
    roster = save(tmp_path, {"roster.csv": "\n".join(["Name", *NAMES])}) / "roster.csv"
    owners, typed_for = {}, {}  # By file, whose it is. By mark, a name or a file.
    for step in range(1, 13):
        name, given = chance.choice(NAMES), []
        action = chance.choice(ACTIONS) if step > 2 else "hand in"
        action = "mark" if action == "hand in" and len(owners) == len(PROGRAMS) else action
        listed = [row["file"] for row in rows(out / "overrides.csv") if row["file"]] if owners else []
        if action == "hand in":
            file = f"{name} ({step}).ipynb"
            given = [save(tmp_path / str(step), {file: PROGRAMS[len(owners)]}) / file]
            owners[file] = name
        elif action == "paper":
            add_row(out, name, step)
            typed_for[str(step)] = name
        elif action == "mark":
            type_in(out, file := chance.choice(listed), mark=str(step))
            typed_for[str(step)] = file
        elif action == "owner":
            file = chance.choice(listed)
            if name not in [row["owner"] for row in rows(out / "overrides.csv") if row["file"] == file]:
                type_in(out, file, owner=name)
                owners[file] = name
        else:
            row = chance.choice([row for row in rows(out / "marks.csv") if row["file"]])
            assert not enter(Desk(out), row["name"], owner=name)
            owners[row["file"]] = name
        mark(*given, out=out, gradebook=roster)
        marks = rows(out / "marks.csv")
        found = {file: row["name"] for row in marks for file in [row["file"], *row["other files"].split("; ")] if file}
        assert found == owners, (step, action)
        for row in marks:
            if row["status"] == "marked" and row["mark"] != "100":
                meant = typed_for[row["mark"]]
                assert owners.get(meant, meant) == row["name"], (step, action)
