"""Give nbval a marking notebook in place of each hand-in, and end its report with a table of marks."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
import psutil
import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError, find_metadata_tags

from mastermind.checks.exercises import solved
from mastermind.checks.messages.findings import Doubt, Findings
from mastermind.checks.messages.result import Advice
from mastermind.checks.project.schemes import SCHEMES, Scheme, read_scheme
from mastermind.checks.project.verdict import Fact
from mastermind.marking.gradebooks.sheets import write_number
from mastermind.marking.hand_ins import files
from mastermind.marking.hand_ins.collect import collect
from mastermind.marking.hand_ins.hand_in import HandIn
from mastermind.marking.hand_ins.names import tidy
from mastermind.marking.hand_ins.work import text_in
from mastermind.marking.kernel import FINDINGS
from mastermind.marking.marks import kits_mark
from mastermind.marking.running import marking_notebook, sandbox
from mastermind.marking.running.places import is_the_kits_own, work_in
from mastermind.marking.running.sandbox import JSON, Request

_FOR_THE_TABLE = "mastermind"


class _Kernel(RunningKernel):  # type: ignore[misc]
    def get_message(self, stream: str, timeout: float | None = None) -> Any:
        """With no timeout, since a busy computer must not fail a cell. The sandbox keeps the limits."""
        while True:
            channel = getattr(self.kc, f"{stream}_channel")
            if channel.socket.poll(1000):
                return channel.get_msg()
            if not self.is_alive():
                pytest.exit("The marker's kernel has stopped.", 2)


class Marking:
    """The part of the plugin that is switched on when there are hand-ins."""

    def __init__(self, places: Sequence[Path], jobs: int | None = None) -> None:
        self._places = places
        self._jobs = jobs
        self._table: dict[str, list[str]] = {}
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.kernel: Any = None

    def pytest_configure(self, config: pytest.Config) -> None:
        try:
            self.scheme = read_scheme(config.option.marking_scheme)
            self.added = [solved.read(Path(name)).lesson for name in config.option.add_lesson]
            sandbox.uses_wasm()
        except (ValueError, OSError) as problem:
            raise pytest.UsageError(str(problem)) from None

    def _covers(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(place) or path.is_relative_to(place) for place in self._places)

    @cached_property
    def _hand_ins(self) -> dict[Path, list[HandIn]]:
        """By the file that holds them. A zip may hold many."""
        found: dict[Path, list[HandIn]] = {}
        for place in self._places:
            with suppress(ValueError):
                for hand_in in collect([place]):
                    parts = hand_in.file.split("/")
                    depth = next((at for at, part in enumerate(parts, 1) if files.is_zip(part)), len(parts))
                    found.setdefault(_tidy(place.joinpath(*parts[:depth]) if place.is_dir() else place), []).append(
                        hand_in
                    )
        return found

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        # pytest would import the __init__.py of a student's package.
        return pytest.Dir.from_parent(parent, path=path) if self._covers(path) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
        usual = yield
        if not self._covers(file_path):
            return usual
        work = work_in(file_path) if file_path.suffix == ".ipynb" else None
        if is_the_kits_own(file_path, work):
            return usual
        if work and (request := marking_notebook.request_in(list(work.cells))):
            text = text_in(file_path.read_bytes()) or ""
            return [MarkingNotebook.from_parent(parent, path=file_path, marking=self, text=text, request=request)]
        hand_ins = self._hand_ins.get(_tidy(file_path), [])
        return [collector for hand_in in hand_ins for collector in self._in_place_of(hand_in, file_path, parent)]

    def _in_place_of(self, hand_in: HandIn, path: Path, parent: pytest.Collector) -> Iterator[pytest.Collector]:
        work, lesson = hand_in.work, hand_in.lesson_among(self.added)
        options: dict[str, Any] = {"path": path, "marking": self, "hand_in": hand_in}
        if files.is_zip(path.name):
            options["nodeid"] = f"{path.name}/{hand_in.file.rpartition(f'{path.name}/')[2]}"
        if work and (lesson or (work.cells and not work.lesson and not work.is_blank)):
            request = Request(
                work.cells, work.beside, tuple(one.as_text() for one in lesson.exercises) if lesson else ()
            )
            yield MarkingNotebook.from_parent(
                parent, text=marking_notebook.build(request, self.scheme), request=request, **options
            )
        elif hand_in.is_handout or (not work and hand_in.file.lower().endswith((".ipynb", ".py", ".zip"))):
            yield NothingToRun.from_parent(parent, **options)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Start one kernel for every notebook, and have it begin on the programs while nbval goes through the cells."""
        notebooks = dict.fromkeys(item.parent for item in session.items if isinstance(item.parent, MarkingNotebook))
        if not notebooks or session.config.option.collectonly:
            return
        # It runs in an empty folder, so that it can import no file of a student's.
        self.kernel = _Kernel(CURRENT_ENV_KERNEL_NAME, cwd=self._scratch.name, startup_timeout=600)
        if not hasattr(session.config, "workerinput"):  # Under xdist, each process gets only some of the notebooks.
            requests = [tuple(notebook.request) for notebook in notebooks]
            self.run(f"import tempfile\ntempfile.tempdir = {self._scratch.name!r}")  # Then nothing is left behind.
            self.run(f"from mastermind.marking.kernel import begin\nbegin({requests!r}, {self._jobs})")

    def run(self, code: str) -> None:
        self.kernel.await_reply(self.kernel.execute_cell_input(code, allow_stdin=False))

    def pytest_unconfigure(self) -> None:
        if self.kernel and self.kernel.is_alive():
            with suppress(psutil.Error):  # After Ctrl-C, it may still be starting sandboxes.
                kernel = psutil.Process(self.kernel.km.provisioner.pid)
                kernel.suspend()
                sandboxes = kernel.children(recursive=True)
                for process in [*sandboxes, kernel]:
                    with suppress(psutil.Error):
                        process.kill()
                if psutil.WINDOWS:  # Their files cannot be deleted until they have gone.
                    psutil.wait_procs(sandboxes, timeout=10)
            self.kernel.stop()
        self._scratch.cleanup()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for name, row in report.user_properties:
            if name == _FOR_THE_TABLE and isinstance(row, list):
                self._table[report.nodeid.partition("::")[0]] = row

    def finished(self, notebook: "MarkingNotebook", findings: Findings) -> None:
        """Called with each notebook's findings, once nbval has given its verdicts."""

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._table:
            terminalreporter.section(f"marks, out of {self.scheme.total:g} for a project")
            rows = [["hand-in", "mark", "status", "notes"], *self._table.values()]
            widths = [max(len(row[column]) for row in rows) for column in range(3)]
            for *cells, notes in rows:
                line = "  ".join([*map(str.ljust, cells, widths), notes]).rstrip()
                terminalreporter.line("".join(character if character.isprintable() else "?" for character in line))


def _tidy(path: Path) -> Path:
    return Path(*map(tidy, path.parts))


def _row(hand_in: HandIn, findings: Findings, scheme: Scheme) -> list[str]:
    if findings.exercises:
        passed = sum(status == "passed" for status, *_ in findings.exercises.values())
        return [
            hand_in.file,
            f"{passed} of {len(findings.exercises)}",
            "lesson",
            "exercises passed, any stretch among them",
        ]
    mark = kits_mark(hand_in, {hand_in.id: findings}, scheme)
    notes = "; ".join(findings.mistakes) if mark.status == "marked" else ""
    return [hand_in.file, write_number(mark.mark), mark.status.value, notes or mark.reason]


class MarkingNotebook(IPyNbFile):  # type: ignore[misc]
    """One hand-in's marking notebook, or one that a teacher has kept."""

    def __init__(self, marking: Marking, text: str, request: Request, hand_in: HandIn | None = None, **rest: Any):
        super().__init__(**rest)
        self.marking, self.request, self.hand_in = marking, request, hand_in
        self.nb = nbformat.v4.to_notebook(json.loads(text))  # type: ignore[no-untyped-call]
        self.findings: Findings | None = None
        self.failed: list[str] = []
        self._cells = [cell for cell in self.nb.cells if cell.cell_type == "code"]

    def collect(self) -> Iterator[IPyNbCell]:
        """A test for each check. In a notebook that a teacher has kept, every cell is one, as is usual in nbval."""
        for number, cell in enumerate(self._cells):
            name = cell.metadata.get("title") if self.hand_in else f"Cell {number}"
            options = {
                "skip": False,
                "check_exception": False,
                "check": True,
                **dict(find_metadata_tags(cell.metadata)),
            }
            if name:
                yield MarkingCell.from_parent(self, name=name, cell_num=number, cell=cell, options=options)

    def setup(self) -> None:
        self.kernel = self.marking.kernel
        if self.hand_in:
            for cell in self._cells:
                if not cell.metadata["title"]:
                    MarkingCell.from_parent(self, name="", cell_num=0, cell=cell, options=defaultdict(bool)).runtest()

    def teardown(self) -> None:
        """The kernel goes on to the next notebook."""

    def note(self, cell: "MarkingCell", passed: bool) -> None:
        for output in cell.test_outputs or []:
            if FINDINGS in output.get("data", {}):
                self.findings = JSON.loads(output["data"][FINDINGS], Findings)
        if not passed:
            self.failed.append(cell.cell.get("id", ""))
        if self.findings:
            _add_verdicts(self.findings, self.failed)
            if self.hand_in:
                cell.user_properties.append((_FOR_THE_TABLE, _row(self.hand_in, self.findings, self.marking.scheme)))
            if cell.cell is self._cells[-1]:
                self.marking.finished(self, self.findings)


def _add_verdicts(findings: Findings, failed: list[str]) -> None:
    """nbval has the last word: what it fails cannot count as met, and a failed example cannot go with full marks."""
    for fact in Fact:
        if f"fact-{fact}" in failed and fact not in findings.unchecked:
            findings.faults.setdefault(fact, Advice("nbval did not pass this."))
    examples = [name.removeprefix("example-").replace("-", "/") for name in failed if name.startswith("example-")]
    steps = SCHEMES["steps"]
    if examples and not findings.review and steps.mark(findings.faults) == steps.total:
        shown = findings.examples.get(examples[0], "nothing")
        reason = f"The worked example {examples[0]} gives {shown}, though the kit found no other fault."
        findings.review.append(Doubt(reason, Advice(f"For the worked example {examples[0]}, I got: {shown}.")))


class MarkingCell(IPyNbCell):  # type: ignore[misc]
    def runtest(self) -> None:
        try:
            super().runtest()
        except NbCellError:
            errors = [output for output in self.test_outputs or [] if output.get("ename") == "NoSandbox"]
            if errors:
                pytest.exit(errors[0]["evalue"], 2)
            self.parent.note(self, passed=False)
            raise
        self.parent.note(self, passed=True)

    def repr_failure(self, excinfo: Any) -> Any:
        printed = "".join(output.get("text", "") for output in self.test_outputs or [])
        expected = "".join(output.get("text", "") for output in self.cell.outputs).strip()
        if not printed:
            return super().repr_failure(excinfo)
        return f"Expected {expected}, but got {printed}" if self.cell.get("id", "").startswith("example") else printed

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent.nodeid}: {self.name}"


class NothingToRun(pytest.File):
    """A damaged file, or a handout with no work in it. It gets one test, which fails."""

    def __init__(self, marking: Marking, hand_in: HandIn, **rest: Any) -> None:
        super().__init__(**rest)
        self.row = _row(hand_in, Findings(), marking.scheme)

    def collect(self) -> Iterator[pytest.Item]:
        yield _HasWork.from_parent(self, name="There is work to mark")


class _HasWork(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, NothingToRun)
        self.user_properties.append((_FOR_THE_TABLE, self.parent.row))
        pytest.fail(self.parent.row[-1], pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid
