"""The computer player at its largest size: python -m benchmarks.solver, from the tests folder. Linux only."""

import random
import resource
import time
from statistics import mean, median

from mastermind.rules import count_pegs
from mastermind.solver import Solver


def move_times(secret, colors, strategy):
    """A move is choosing a guess and learning from its feedback. The first includes making the solver."""
    start, times = time.perf_counter(), []
    solver = Solver(len(secret), colors, strategy)
    while True:
        guess = solver.next_guess()
        solver.learn(guess, *count_pegs(secret, guess))
        times.append(time.perf_counter() - start)
        start += times[-1]
        if guess == secret:
            return times


if __name__ == "__main__":
    secrets = [tuple(number // 6**place % 6 for place in range(4)) for number in range(6**4)]
    games = [move_times(secret, 6, "minimax") for secret in secrets]
    print(f"4x6 minimax: {sum(map(len, games))} guesses in {sum(map(sum, games)):.2f} s")
    seeded = random.Random(0)
    games = [move_times(tuple(seeded.choices(range(8), k=8)), 8, "entropy") for _ in range(200)]
    moves = [move for game in games for move in game]
    print(f"8x8: {mean(map(len, games)):.2f} guesses; median move {median(moves):.3f} s, slowest {max(moves):.2f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
