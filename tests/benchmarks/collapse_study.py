"""Finds why the published ConvKAN recipe collapses at lambda = 0.005.

Trains that recipe in plain PyTorch with each of two suspects switched on and off:
a penalty divided by the grid's span, and an unregularised refit at each grid update.
docs/kan.md discusses the result.
"""

import argparse
import itertools
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from mnist import read_part

ORDER, INTERVALS, BATCH = 3, 5, 128


def basis(x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """Uniform cubic B-splines on [low, high]: [batch, inputs] -> [batch, inputs, 8]."""
    position = (x - low) / (high - low) * INTERVALS
    distance = (position[..., None] + 1 - torch.arange(INTERVALS + ORDER)).abs()
    return ((2 - distance).relu() ** 3 - 4 * (1 - distance).relu() ** 3) / 6


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.low, self.high = -torch.ones(inputs), torch.ones(inputs)
        self.coef = nn.Parameter((torch.rand(inputs, INTERVALS + ORDER, outputs) - 0.5) / 50)
        self.base = nn.Parameter(inputs**-0.5 + (2 * torch.randn(inputs, outputs) - 1) / 10)
        self.scale = nn.Parameter(torch.ones(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def splines(self, x: Tensor) -> Tensor:
        return basis(x, self.low, self.high).transpose(0, 1) @ self.coef

    def edges(self, x: Tensor) -> Tensor:
        """[inputs, batch, outputs]"""
        base = functional.silu(x).T[..., None] * self.base[:, None]
        return base + self.splines(x) * self.scale[:, None]

    @torch.no_grad()
    def update_grid(self, x: Tensor, ridge: bool) -> None:
        values = self.splines(x)
        self.low, self.high = x.amin(0) - 0.01, x.amax(0) + 0.01
        design = basis(x, self.low, self.high).transpose(0, 1)
        if ridge:
            rough = torch.eye(INTERVALS + ORDER).diff(dim=0)
            normal = design.mT @ design + 1e-4 * len(x) * rough.T @ rough
            self.coef.copy_(torch.linalg.solve(normal, design.mT @ values))
        else:
            self.coef.copy_(torch.linalg.lstsq(design, values, driver="gelsy").solution)


def train(folder: Path, seed: int, by_span: bool, ridge: bool) -> str:
    torch.manual_seed(seed)
    images, labels = read_part(folder, "train")
    test_images, test_labels = read_part(folder, "t10k")
    stem = nn.Sequential(
        nn.Conv2d(1, 8, 5, 2), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(8, 16, 5, 2), nn.Flatten()
    ).to(memory_format=torch.channels_last)
    layers = [Layer(16, 20), Layer(20, 10)]
    optimiser = torch.optim.Adam(nn.ModuleList([stem, *layers]).parameters(), 0.002, fused=True)

    def forward(batch: Tensor, regrid: bool = False) -> tuple[Tensor, Tensor]:
        x, penalty = stem(batch), torch.zeros(())
        for layer in layers:
            if regrid:
                layer.update_grid(x.detach(), ridge)
            edges = layer.edges(x)
            size = edges.abs().mean(1)
            if by_span:
                size = size / (layer.high - layer.low + 1e-4)[:, None]
            share = size / size.sum()
            penalty = penalty + size.sum() - 2 * (share * (share + 1e-4).log2()).sum()
            x = edges.sum(0) + layer.bias
        return x, penalty

    accuracies, span, coefficient = [], 0.0, 0.0
    for _ in range(5):
        for step, rows in enumerate(torch.randperm(len(images)).split(BATCH)):
            logits, penalty = forward(images[rows], regrid=step % 10 == 0)
            optimiser.zero_grad()
            (functional.cross_entropy(logits, labels[rows]) + 0.005 * penalty).backward()
            optimiser.step()
            if step % 10 == 0:
                span = max(span, *((layer.high - layer.low).max().item() for layer in layers))
                coefficient = max(coefficient, *(layer.coef.abs().max().item() for layer in layers))
        with torch.no_grad():
            right = forward(test_images)[0].argmax(1) == test_labels
        accuracies.append(f"{right.float().mean():.3f}")
    return f"{' '.join(accuracies)}  widest grid {span:.3g}  largest coefficient {coefficient:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path, help="folder of MNIST's four .gz files")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for by_span, ridge in itertools.product((True, False), (False, True)):
        for seed in range(options.seeds):
            result = train(options.mnist, seed, by_span, ridge)
            print(f"{by_span=!s:5} {ridge=!s:5} {seed=}  {result}", flush=True)


if __name__ == "__main__":
    main()
