"""Scores the default KAN on real tables, and on pykan's introductory example.

Rows 0, 5, 10, ... of each table are held out in a file that training never sees.
"""

import argparse
import math
import random
import statistics
import tempfile
import time
from pathlib import Path

from command import call

TABLES = {
    "Concrete_Data.csv": "Concrete compressive strength",
    "airfoil_self_noise.dat": "TARGET",
    "winequality-red.csv": "quality",
    "auto-mpg.csv": "mpg",
    "penguins.csv": "species",
}


def hold_out(table: Path, folder: Path) -> tuple[Path, Path]:
    """The files of the training rows and of the held-out rows."""
    header, *rows = table.read_text().splitlines()
    kept, held = folder / f"train{table.suffix}", folder / f"test{table.suffix}"
    kept.write_text("\n".join([header, *(row for i, row in enumerate(rows) if i % 5)]))
    held.write_text("\n".join([header, *rows[::5]]))
    return kept, held


def score_tables(vitrine: Path, tables: Path, folder: Path, seeds: int, extra: list[str]) -> None:
    run = folder / "run.vitrine"
    for name, target in TABLES.items():
        kept, held = hold_out(tables / name, folder)
        scores, seconds = [], []
        for seed in range(seeds):
            start = time.perf_counter()
            train = ["train", "--preset", "kan", "--data", kept, "--target", target]
            call(vitrine, *train, "--seed", seed, "--out", run, *extra)
            seconds.append(time.perf_counter() - start)
            result = call(vitrine, "eval", run, "--data", held)
            scores.append(result.get("test_r2", result.get("test_accuracy")))
        each = " ".join(f"{score:.3f}" for score in scores)
        print(f"{name:24} {each}   at most {max(seconds):.1f} s", flush=True)


def score_example(vitrine: Path, folder: Path, seeds: int) -> None:
    table, run = folder / "example.csv", folder / "run.vitrine"
    exact, seconds = 0, []
    for seed in range(seeds):
        uniform = random.Random(seed).uniform
        points = [(uniform(-1, 1), uniform(-1, 1)) for _ in range(1000)]
        lines = [f"{x},{y},{math.exp(math.sin(math.pi * x) + y * y)}" for x, y in points]
        table.write_text("\n".join(["x,y,f", *lines]))
        start = time.perf_counter()
        call(vitrine, "train", "--preset", "kan", "--data", table, "--seed", seed, "--out", run)
        call(vitrine, "prune", run, "--out", run)
        call(vitrine, "symbolic", run, "--out", run)
        seconds.append(time.perf_counter() - start)
        formula = call(vitrine, "formula", run)["formula"]
        exact += formula == "exp(y**2 + sin(pi*x))"
        if formula != "exp(y**2 + sin(pi*x))":
            print(f"seed {seed}: {formula}")
    took = statistics.median(seconds)
    print(f"exp(sin(pi x) + y^2): exact on {exact} of {seeds} seeds, {took:.2f} s with start-ups")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the folder that holds the tables")
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--example-seeds", type=int, default=20)
    options, extra = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        score_tables(options.vitrine, options.tables, Path(folder), options.seeds, extra)
        if options.example_seeds:
            score_example(options.vitrine, Path(folder), options.example_seeds)


if __name__ == "__main__":
    main()
