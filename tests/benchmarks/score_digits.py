"""Score generated MNIST digits with a fixed classifier (99% on the test set).

    score_digits.py samples.npy --judge digit_judge.npz --mnist MNIST_FOLDER

The file holds 1,000 uint8 images, [1000, 1, 28, 28], where image i was asked to be digit i % 10.
Pixels are denormalised, clamped and rounded, never stretched to fill the range.
Prints JSON:
  accuracy  share that the classifier reads as the digit asked for
  frechet   Frechet distance from the test set in the classifier's 64 features; it rises when
            samples are blurred, noisy or all alike, and compares only at equal sample counts
  copies    share that are within 0.02 RMS of a training image (pixels in 0..1)
The classifier is for scoring only: nothing may train against it. Needs numpy.
"""

import argparse
import gzip
import json
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Weights = dict[str, np.ndarray]


def conv_pool(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """3x3 convolution, ReLU and 2x2 max-pool on [n, height, width, channels]."""
    windows = sliding_window_view(np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)]), (3, 3), (1, 2))
    y = np.maximum(np.tensordot(windows, weight, ((3, 4, 5), (1, 2, 3))) + bias, 0)
    n, height, width, channels = y.shape
    return y.reshape(n, height // 2, 2, width // 2, 2, channels).max((2, 4))


def features(images: np.ndarray, judge: Weights) -> np.ndarray:
    x = images.reshape(-1, 28, 28, 1)
    for layer in ("conv1", "conv2"):
        x = conv_pool(x, judge[f"{layer}.weight"], judge[f"{layer}.bias"])
    flat = x.transpose(0, 3, 1, 2).reshape(len(x), -1)
    return np.maximum(flat @ judge["fc1.weight"].T + judge["fc1.bias"], 0)


def frechet(found: np.ndarray, judge: Weights) -> float:
    ours, theirs = np.cov(found.T), judge["test.covariance"]
    overlap = np.sqrt(np.linalg.eigvals(ours @ theirs).real.clip(0)).sum()
    shift = np.sum((found.mean(0) - judge["test.mean"]) ** 2)
    return float(shift + np.trace(ours) + np.trace(theirs) - 2 * overlap)


def copies(images: np.ndarray, mnist: Path) -> float:
    with gzip.open(mnist / "train-images-idx3-ubyte.gz") as file:
        train = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784) / np.float32(255)
    squared = (images**2).sum(1)[:, None] - 2 * images @ train.T + (train**2).sum(1)
    return float(np.mean(squared.min(1) / 784 < 0.02**2))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("samples", type=Path)
    parser.add_argument("--judge", type=Path, required=True, help="the classifier's weights")
    parser.add_argument("--mnist", type=Path, required=True, help="folder of MNIST's .gz files")
    options = parser.parse_args()

    samples, judge = np.load(options.samples), dict(np.load(options.judge))
    if samples.dtype != np.uint8 or samples.shape != (1000, 1, 28, 28):
        parser.error(f"expected uint8 (1000, 1, 28, 28), got {samples.dtype} {samples.shape}")
    images = samples.reshape(1000, 784) / np.float32(255)
    found = features(images, judge)
    read_as = (found @ judge["fc2.weight"].T + judge["fc2.bias"]).argmax(1)
    accuracy = float(np.mean(read_as == np.arange(1000) % 10))
    distance = round(frechet(found, judge), 2)
    print(
        json.dumps(
            {"accuracy": accuracy, "frechet": distance, "copies": copies(images, options.mnist)}
        )
    )


if __name__ == "__main__":
    main()
