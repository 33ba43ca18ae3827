"""The files that students see: the course's notebooks, and whatever the teacher adds. All of them become public."""

import re
from collections.abc import Sequence
from pathlib import Path

from mastermind import course
from mastermind.checks.exercises import solved
from mastermind.checks.exercises.exercise import Exercise, lessons
from mastermind.checks.files import decode
from mastermind.checks.project import schemes
from mastermind.checks.running.cells import last_definition
from mastermind.checks.running.outline import checksum, is_placeholder
from mastermind.marking.hand_ins import work

FROM_A_FOLDER = {".ipynb", ".toml", ".png", ".jpg", ".jpeg", ".gif", ".svg"}  # Never marks, rosters or databases.
LARGEST_MB = 20
_TEACHERS = re.compile(r"\bmastermind\.marking\b|\bfrom mastermind import [\w, ]*\b(marking|Projector)\b")


def gather(additions: Sequence[Path], folder: Path) -> list[str]:
    """Fill the folder. Returns the names of the teacher's files that are new, or differ from the course's."""
    course.hand_out(folder)
    # Windows ignores case and web hosts do not, so an edited lesson keeps the spelling that links use.
    targets = {lesson.name.casefold(): lesson for lesson in folder.iterdir()}
    added: dict[Path, Path] = {}
    changed = []
    for path in [file for addition in additions for file in _files_in(addition)]:
        target = targets.setdefault(path.name.casefold(), folder / path.name)
        content = _checked(path)
        if not target.exists() or target.read_bytes() != content:
            if target in added:
                raise ValueError(f"{added[target]} and {path} would have the same name in the site. Add only one.")
            target.write_bytes(content)
            changed.append(target.name)
        added[target] = path
    return changed


def _files_in(addition: Path) -> list[Path]:
    if not addition.exists():
        raise ValueError(f"There is no {addition} to add.")
    if not addition.is_dir():
        return [addition]
    visible = [path for path in sorted(addition.iterdir()) if path.is_file() and not path.name.startswith(".")]
    files = [path for path in visible if path.suffix.lower() in FROM_A_FOLDER]
    if not files:
        raise ValueError(f"{addition} has no notebook, rubric or picture to add. Its subfolders are not searched.")
    return files


def _checked(path: Path) -> bytes:
    """The file as the site will hold it."""
    if re.search(r"^\.|[#%?:\\]", path.name):
        raise ValueError(f"Rename {path}: a name in the site cannot start with a dot, or hold # % ? : or \\.")
    if path.stat().st_size > LARGEST_MB * 1_000_000:
        raise ValueError(f"{path} is over {LARGEST_MB} MB, which is too large to add.")
    if path.suffix.lower() == ".toml":
        schemes.read_scheme(path)
    if path.suffix.lower() == ".ipynb":
        return _notebook_for_students(path)
    if re.search(rb"(?i)#+ *BEGIN SOLUTION", path.read_bytes()):
        raise ValueError(f"{path} holds a solution, which can be taken out only of a notebook. Leave it out.")
    return path.read_bytes()


def _notebook_for_students(path: Path) -> bytes:
    found = read_without_answers(path)
    if _TEACHERS.search(found.students_copy.decode()):
        raise ValueError(f"{path} is a teacher's notebook, and anyone can read a site. Leave it out.")
    text = decode(path.read_bytes())
    shows_a_run = found.lesson.exercises or "check_project" in text  # A check's output can quote an answer.
    if found.had_solutions or (shows_a_run and '"output_type"' in text):
        return found.students_copy
    return text.encode("utf-8")


def read_without_answers(path: Path) -> solved.Solved:
    """Read a notebook that is to be handed out. Raises ValueError, naming the cell, if answers were typed into it."""
    found = solved.read(path)
    known = work.recognise(*work.notebook_cells(found.students_copy.decode()), path.name)
    checks_a_project = any("check_project(" in code for code in found.code_shown.values())
    is_project = known.is_handout or checks_a_project or path.name.casefold() == course.PROJECT.casefold()
    exercises = found.lesson.exercises + (lessons()[known.lesson].exercises if known.lesson in lessons() else [])
    for number, code in found.code_shown.items():
        if _answers_one_of(exercises, code) or (is_project and not work.is_no_attempt(code)):
            first_line = code.strip().partition("\n")[0][:60]
            raise ValueError(
                f"{path}, cell {number} (it starts {first_line!r}), has code that would give students an answer. "
                "Put it between ### BEGIN SOLUTION and ### END SOLUTION. "
                "If students are meant to have it, make ### STARTER the first line of the cell."
            )
    return found


def _answers_one_of(exercises: list[Exercise], code: str) -> bool:
    """Does the code define an exercise's function, other than as it is handed out?"""
    if any(code in cells for cells, _ in work.handed_out().values()):
        return False
    names = {one.name for one in exercises} & set(re.findall(r"(?m)^\s*def (\w+)", code))
    starters = {one.starter for one in exercises}
    for name in names:
        definition = last_definition(name, [code])
        if not definition or not (is_placeholder(definition) or checksum(definition) in starters):
            return True
    return False
