"""Made-up students hand in again and again, while the teacher gives zips and worksheets in any order."""

import os
import random
from datetime import datetime, timedelta

import pytest
from helpers import marks, rows, save, save_zip
from teacher import FULL, SIXTY

from mastermind.marking import mark

MONDAY = datetime(2023, 12, 11, 8)
DEADLINE = MONDAY + timedelta(hours=25)
HEADINGS = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
WORTH = {FULL: 20, SIXTY: 10}
NAMES = "ABCDEFGH"
SEEDS = range(300 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 8)
RUBRIC = "late = 2\n[points]\ngreens = 10\nyellows = 10"


def worksheet(sent):
    lines = []
    for number, name in enumerate(NAMES, 1):
        status, date = "No submission", "-"
        for _, when in sent[name][-1:]:
            status = "Submitted - 1 day late" if when > DEADLINE else "Submitted"
            date = f"{when:%A, %d %B %Y, %I:%M %p}"
        lines.append(f'Participant {number},{name},{status},,20,"{date}"\n')
    return HEADINGS + "".join(lines)


def fair_grades(sent, downloaded):
    """The penalty is due unless the same program came on time. That can only be known if it was downloaded then."""
    work, when = sent[-1]
    on_time = [one for one in sent if one[0] == work and one[1] <= DEADLINE]
    if when <= DEADLINE or set(on_time) & downloaded:
        return {WORTH[work]}
    return {WORTH[work] - 2, WORTH[work]} if on_time else {WORTH[work] - 2}


@pytest.mark.parametrize("seed", SEEDS)
def test_in_moodle_an_uploaded_grade_is_for_the_latest_work_and_is_late_only_if_that_was(tmp_path, out, seed):
    chance, now = random.Random(seed), MONDAY
    rubric = save(tmp_path, {"r.toml": RUBRIC}) / "r.toml"
    sent, downloaded = {name: [] for name in NAMES}, {name: set() for name in NAMES}
    sent["A"].append((FULL, now))
    old_sheets, zips = [], []
    for run in range(6):
        old_sheets.append((worksheet(sent), now))
        now += timedelta(hours=1)
        for name in chance.sample(NAMES, 4):
            now += timedelta(minutes=chance.randint(1, 300))
            sent[name].append((chance.choice([FULL, SIXTY]), now))
        now += timedelta(minutes=1)
        gives = chance.choice(["zip", "zip and sheet", "zip and old sheet", "sheet"][: 4 if run else 3])
        if run == 5:
            gives = "zip and sheet"
        given, options = [], {}
        latest = {name: own[-1] for name, own in sent.items() if own}
        zips.append((latest, now))
        for held, date in [zips[-1], chance.choice(zips)][: chance.randint(1, 2)] if "zip" in gives else []:
            files = {f"{one}_{NAMES.index(one) + 1}_assignsubmission_file/a.ipynb": held[one][0] for one in held}
            given.append(save_zip(tmp_path / f"{date:%d %H%M}.zip", files, date.timetuple()[:6]))
            for name, submission in held.items():
                downloaded[name].add(submission)
        if "sheet" in gives:
            sheet, exported = chance.choice(old_sheets) if "old" in gives else (worksheet(sent), now)
            options["gradebook"] = save(tmp_path, {"w.csv": sheet}) / "w.csv"
            os.utime(options["gradebook"], (exported.timestamp(),) * 2)
        mark(*given, out=out, scheme=rubric, **options)
        uploaded = rows(out / "gradebook-upload.csv") if (out / "gradebook-upload.csv").exists() else []
        grades = {row["Full name"]: float(row["Grade"]) for row in uploaded if row["Grade"]}
        for name, grade in grades.items():
            assert grade in fair_grades(sent[name], downloaded[name]), (run, gives, name)
    sent_once = {name for name, own in sent.items() if len(own) == 1}
    assert sent_once <= grades.keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_in_canvas_a_mark_is_for_the_latest_work_in_whatever_order_the_zips_are_given(tmp_path, out, seed):
    chance, now, upload = random.Random(seed), MONDAY, 9000
    rubric = save(tmp_path, {"r.toml": RUBRIC}) / "r.toml"
    current, zips, given = {}, [], {name: set() for name in NAMES}
    for _ in range(6):
        for name in chance.sample(NAMES, 4):
            now, upload = now + timedelta(minutes=chance.randint(1, 300)), upload + 1
            current[name] = upload, chance.choice([FULL, SIXTY]), now > DEADLINE
        files = {
            f"example{name.lower()}{'_LATE' * late}_{101 + NAMES.index(name)}_{number}_a.ipynb": work
            for name, (number, work, late) in current.items()
        }
        zips.append((save_zip(tmp_path / f"{upload}.zip", files, now.timetuple()[:6]), dict(current)))
        chosen = [chance.choice(zips) for _ in range(chance.randint(1, 2))]
        mark(*(path for path, _ in chosen), out=out, scheme=rubric)
        for name, submission in (item for _, held in chosen for item in held.items()):
            given[name].add(submission)
        for name, own in given.items():
            if own:
                _, work, _ = max(own)
                is_late = all(late for _, other, late in own if other == work)
                row = marks(out)[f"example{name.lower()}"]
                assert (row["status"], float(row["mark"])) == ("marked", WORTH[work] - 2 * is_late), name
