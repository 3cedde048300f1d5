"""Scores the image presets on MNIST, and times an epoch of conv-kan against pykan's layers."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import torch
from kan.KANLayer import KANLayer
from torch import nn

from command import call
from mnist import read_part

PRESETS = ("conv-mlp", "conv-kan", "conv-kan-fixed-grid", "conv-kan-sparse", "kan")


def pykan_epoch_seconds(folder: Path) -> float:
    """The same network with the images in memory, and with no grid updates or scoring."""
    images, labels = read_part(folder, "train")
    stem = nn.Sequential(
        nn.Conv2d(1, 8, 5, 2), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(8, 16, 5, 2), nn.Flatten()
    )
    first, second = KANLayer(16, 20, num=5, k=3), KANLayer(20, 10, num=5, k=3)
    optimiser = torch.optim.Adam(nn.ModuleList([stem, first, second]).parameters(), 0.002)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        for rows in torch.randperm(len(images))[:58_000].split(128):
            optimiser.zero_grad()
            logits = second(first(stem(images[rows]))[0])[0]
            nn.functional.cross_entropy(logits, labels[rows]).backward()
            optimiser.step()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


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
    print(f"conv-kan on pykan's layers: {pykan_epoch_seconds(options.mnist):.2f} s an epoch")


if __name__ == "__main__":
    main()
