"""Train `point-diffusion` on 2-D shapes, and see whether its samples can be told from real points.

    points.py --vitrine build/vitrine [--seconds 1.5] [--set denoiser=mlp]

The score is how often a point's nearest neighbour, among 2,000 samples and 2,000 fresh real points,
is of its own kind. 0.5 is perfect, and a Gaussian scores 0.7 to 0.95. Needs numpy and scipy.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

Shape = Callable[[int, Generator], np.ndarray]


def polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def spiral(count: int, rng: Generator) -> np.ndarray:
    along = np.sqrt(rng.uniform(0.02, 1, count))
    return polar(along, 4 * np.pi * along) + 0.025 * rng.normal(size=(count, 2))


def moons(count: int, rng: Generator) -> np.ndarray:
    side = rng.choice([-1, 1], (count, 1))
    return side * (polar(1, rng.uniform(0, np.pi, count)) - [0.5, 0.25]) + 0.06 * rng.normal(
        size=(count, 2)
    )


def checkers(count: int, rng: Generator) -> np.ndarray:
    column, row = rng.integers(4, size=count), 2 * rng.integers(2, size=count)
    return np.column_stack([column, row + column % 2]) + rng.random((count, 2))


def islands(count: int, rng: Generator) -> np.ndarray:
    """Eight clusters, in awkward units."""
    points = polar(1, rng.integers(8, size=count) * np.pi / 4) + 0.05 * rng.normal(size=(count, 2))
    return points * [300, 0.002] + [5000, 0]


SHAPES: list[Shape] = [spiral, moons, checkers, islands]


def told_apart(samples: np.ndarray, real: np.ndarray) -> float:
    both = np.vstack([samples, real]) / real.std(axis=0)
    is_sample = np.arange(len(both)) < len(samples)
    return float(np.mean(is_sample[KDTree(both).query(both, k=2)[1][:, 1]] == is_sample))


def score(shape: Shape, vitrine: Path, seconds: float, settings: list[str]) -> float:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/a.csv", shape(10000, rng), delimiter=",", header="x,y", comments="")
        train = f"train --preset point-diffusion --data a.csv --seconds {seconds} --out r.vitrine"
        train += "".join(f" --set {one}" for one in settings)
        for words in (train, "sample r.vitrine --count 2000 --out b.csv"):
            subprocess.run(
                [vitrine.resolve(), *words.split()], cwd=folder, capture_output=True, check=True
            )
        return told_apart(
            np.loadtxt(f"{folder}/b.csv", delimiter=",", skiprows=1), shape(2000, rng)
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    parser.add_argument("--seconds", type=float, default=1.5)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    for shape in SHAPES:
        print(
            f"{shape.__name__:10}{score(shape, options.vitrine, options.seconds, options.set):.3f}"
        )


if __name__ == "__main__":
    main()
