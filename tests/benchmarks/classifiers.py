"""Test accuracy of each image classifier after five epochs."""

import argparse
import statistics
import tempfile
from pathlib import Path

from command import call

PRESETS = ("conv-mlp", "conv-kan", "conv-kan-fixed-grid", "conv-kan-sparse", "kan")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path, help="folder of MNIST's four .gz files")
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    options = parser.parse_args()
    cases = [([preset], 3) for preset in PRESETS] + [(["conv-kan", "--set", "lambda=0.005"], 5)]
    with tempfile.TemporaryDirectory() as folder:
        train = ["train", "--data", options.mnist, "--epochs", 5, "--out", f"{folder}/run.vitrine"]
        for case, seeds in cases:
            runs = [
                call(options.vitrine, *train, "--seed", s, "--preset", *case) for s in range(seeds)
            ]
            accuracies = " ".join(f"{run['test_accuracy']:.2%}" for run in runs)
            epoch = statistics.median(run["train_seconds"] for run in runs) / 5
            print(f"{' '.join(case):30} {accuracies}   {epoch:.2f} s an epoch", flush=True)


if __name__ == "__main__":
    main()
