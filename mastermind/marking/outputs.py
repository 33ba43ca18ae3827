"""The names of what the marker writes, and how it writes them."""

import hashlib
import re
import unicodedata
from pathlib import Path

MARKS, INDEX, OVERRIDES = "marks.csv", "index.html", "overrides.csv"
GRADEBOOK, FEEDBACK_ZIP = "gradebook-upload.csv", "moodle-feedback.zip"
PAGES, NOTEBOOKS, CACHE = "student-pages", "marking-notebooks", ".marking-cache"
NAMES = (MARKS, INDEX, OVERRIDES, GRADEBOOK, FEEDBACK_ZIP, PAGES, NOTEBOOKS)
OWN_FILE = re.compile(r"[a-z0-9-]+-[0-9a-f]{8}\.(html|ipynb)")


def file_stem(student: str, file: str) -> str:
    """Safe on every system and in a link, and different for every hand-in."""
    letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall("[a-z0-9]+", letters))[:40] or "student"
    return f"{name}-{hashlib.sha256(file.encode()).hexdigest()[:8]}"


def write(path: Path, content: str | bytes) -> None:
    """The file is whole or unchanged, even if the run is killed."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        raise ValueError(f"{path} is open in another program. Close it and run this again: no work is lost.") from None
