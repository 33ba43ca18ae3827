"""How much a check adds to the student's own calls: python -m benchmarks.checks, from the tests folder."""

import time
from statistics import median

from programs import RIGHT_SCORER, SCORERS, load

from mastermind import check
from mastermind.game import CODES


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def bare_loop(scorer):
    for secret in CODES:
        for guess in CODES:
            scorer(secret, guess)


def first_feedback(scorer):
    """In a real kernel: from running the cell until the page is sent something that names the pair."""
    from jupyter_client.manager import run_kernel

    with run_kernel() as kernel:
        kernel.execute_interactive(f"from mastermind import check\n{scorer}")
        shown, start = [], time.perf_counter()

        def note(message):
            if "Expected" in message["content"].get("data", {}).get("text/html", ""):
                shown.append(time.perf_counter() - start)

        kernel.execute_interactive("check(evaluate_guess)", output_hook=note)
    return shown[0]


if __name__ == "__main__":
    right = load(RIGHT_SCORER)["evaluate_guess"]
    runs = [(seconds(check, right), seconds(bare_loop, right)) for _ in range(7)]
    print(f"check: {median(run[0] for run in runs):.2f} s, {median(a / b for a, b in runs):.2f} times a bare loop")
    for name in ("never yellow", "anywhere"):
        print(f"first feedback, {name}: {first_feedback(SCORERS[name][0]):.3f} s")
    endless = load("def evaluate_guess(target, guess):\n    while True:\n        pass\n")["evaluate_guess"]
    print(f"endless loop reported in {seconds(check, endless):.2f} s")
