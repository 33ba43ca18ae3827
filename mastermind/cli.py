"""The `mastermind` command. It reads arguments and prints results; the work is done elsewhere."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from mastermind import console, course
from mastermind.game import plural

app = typer.Typer(
    help="Teach functions with Mastermind: lessons, marking and class matches.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

Solutions = Annotated[bool, typer.Option("--solutions", help="Also copy the solutions.")]
Instructor = Annotated[bool, typer.Option("--instructor", help="Also copy the teacher's notebooks.")]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as problem:
        typer.echo(problem, err=True)
        raise typer.Exit(2) from None
    except OSError as problem:
        typer.echo(f"{problem.filename}: {problem.strerror}." if problem.filename else problem, err=True)
        raise typer.Exit(2) from None


@app.command()
def play(
    secret: Annotated[str | None, typer.Option(help="Fix the secret, such as 007.")] = None,
    per_digit: Annotated[bool, typer.Option("--per-digit", help="Ask for each digit on its own.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show the secret.")] = False,
) -> None:
    """Play one game by typing."""
    with _plain_errors():
        console.play(secret, per_digit, debug)


@app.command()
def handout(folder: Path, solutions: Solutions = False, instructor: Instructor = False) -> None:
    """Copy the students' notebooks to a folder. Files that are there already are left alone."""
    with _plain_errors():
        copied, kept = course.hand_out(folder, solutions, instructor)
    typer.echo(f"Copied {plural(len(copied), 'file')} to {folder}." + (f" Kept {len(kept)} as found." if kept else ""))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[FOLDER] [JUPYTERLAB OPTIONS]")] = None,
    solutions: Solutions = False,
    instructor: Instructor = False,
) -> None:
    """Copy the notebooks to a folder (my-notebooks, unless you name one) and open JupyterLab there."""
    options = list(arguments or [])
    folder = Path(options.pop(0) if options and not options[0].startswith("-") else "my-notebooks")
    handout(folder, solutions, instructor)
    raise typer.Exit(course.open_lab(folder, options))


@app.command()
def mark(
    paths: Annotated[list[Path], typer.Argument(help="Notebooks, .py files, folders, or Canvas or Moodle zips.")],
    out: Annotated[Path, typer.Option(help="The folder for the marks and reports.")],
    scheme: Annotated[str, typer.Option(help="steps or bands.")] = "steps",
    jobs: Annotated[int | None, typer.Option(help="How many hand-ins to run at once.")] = None,
    gradebook: Annotated[Path | None, typer.Option(help="A Canvas or Moodle export to fill in.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Which column of a Canvas export to fill.")] = None,
) -> None:
    """Mark a class's projects with nbval."""
    from mastermind import marking

    try:
        with _plain_errors():
            marking.mark(*paths, out=out, scheme=scheme, jobs=jobs, gradebook=gradebook, assignment=assignment)
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command to go on from here.", err=True)
        raise typer.Exit(130) from None


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other computers in.")] = "127.0.0.1",
    port: int = 8000,
    db: Annotated[Path, typer.Option(help="The file that holds the games.")] = Path("matches.db"),
    secret: Annotated[str | None, typer.Option(help="The debug secret, for every game that it fits.")] = None,
    class_code: Annotated[str | None, typer.Option(help="Ask for this code, and give each player a token.")] = None,
    is_open: Annotated[bool, typer.Option("--open", help="Let other computers in with no class code.")] = False,
) -> None:
    """Host matches until Ctrl-C."""
    from mastermind.match.hosting import Server, key_file

    with _plain_errors():
        server = Server(host, port, db=db, secret=secret, class_code=class_code, open=is_open)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        debug = f"\nThe debug secret is on, for games of {plural(len(secret), 'slot')} that it fits." if secret else ""
        typer.echo(f"{server}{debug}\nThe teacher's key is in {key_file(db)}. Press Ctrl-C to stop.")
        while True:
            time.sleep(3600)
    server.stop()
