"""Vitrine's networks in plain PyTorch, for timing and for the goldens."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


def stem() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(1, 8, 5, 2), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(8, 16, 5, 2), nn.Flatten()
    )


def conv_mlp() -> nn.Module:
    return nn.Sequential(stem(), nn.ReLU(), nn.Linear(16, 20), nn.ReLU(), nn.Linear(20, 10))


class FirstResult(nn.Module):
    """pykan's layers return their activations too."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: Tensor) -> Tensor:
        return self.layer(x)[0]


def sinusoids(t: Tensor, width: int) -> Tensor:
    angles = t[:, None] * torch.exp(-math.log(10_000) * torch.linspace(0, 1, width // 2))
    return torch.cat([angles.sin(), angles.cos()], 1)


class ReferenceBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.entry = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        self.rest = nn.Sequential(
            nn.BatchNorm2d(outputs),
            nn.LeakyReLU(),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.LeakyReLU(),
        )

    def forward(self, x: Tensor) -> Tensor:
        h = self.entry(x)
        return h + self.rest(h)


class LinearAttention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Conv2d(128, 384, 1, bias=False)
        self.out = nn.Conv2d(128, 128, 1)
        self.gain = nn.Parameter(torch.ones(1, 128, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).reshape(len(x), 3, 4, 32, -1).unbind(1)
        context = k.softmax(-1) @ v.mT / v.shape[-1]
        y = self.out((context.mT @ q.softmax(-2) / math.sqrt(32)).reshape(x.shape))
        variance, mean = torch.var_mean(y, 1, correction=0, keepdim=True)
        return (y - mean) * (variance + 1e-5).rsqrt() * self.gain


class ReferenceUnet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        sizes = ((1, 64), (64, 128), (128, 128), (256, 64), (128, 1))
        self.blocks = nn.ModuleList(ReferenceBlock(*size) for size in sizes)
        self.times = nn.ModuleList(nn.Linear(1024, inputs) for inputs, _ in sizes)
        self.labels = nn.ModuleList(
            nn.Sequential(nn.Embedding(10, 1024), nn.Linear(1024, width))
            for width in (64, 128, 128, 64, 128)
        )
        self.down = nn.ModuleList(nn.Conv2d(c, c, 4, 2, 1, bias=False) for c in (64, 128))
        self.up = nn.ModuleList(nn.ConvTranspose2d(c, c, 4, 2, 1, bias=False) for c in (128, 64))
        self.attention = LinearAttention()
        self.out = nn.Conv2d(1, 1, 1)

    def forward(self, x: Tensor, t: Tensor, label: Tensor) -> Tensor:
        waves = sinusoids(t, 1024)
        times = [layer(waves)[..., None, None] for layer in self.times]
        labels = [layer(label)[..., None, None] for layer in self.labels]
        x1 = self.blocks[0](x + times[0]) + (times[1] + labels[0])
        x2 = self.blocks[1](self.down[0](x1)) + (times[2] + labels[1])
        x3 = self.attention(self.blocks[2](self.down[1](x2)) + labels[2])
        x4 = self.blocks[3](torch.cat([x2, self.up[0](x3)], 1) + times[3]) + labels[3]
        return self.out(self.blocks[4](torch.cat([self.up[1](x4), x1], 1) + (times[4] + labels[4])))


def modulated(x: Tensor, modulation: Tensor) -> Tensor:
    scale, shift = modulation[..., None, None].chunk(2, 1)
    return functional.silu(functional.group_norm(x, 8) * (1 + scale) + shift)


class CompactUnet(nn.Module):
    WIDTHS = (32, 32, 64, 64, 64, 64, 32, 32)

    def __init__(self) -> None:
        super().__init__()
        self.shares = [2 * width for width in (*self.WIDTHS, 32)]
        self.time, self.classes = nn.Linear(32, 96), nn.Embedding(11, 96)
        self.modulation = nn.Sequential(
            nn.SiLU(), nn.Linear(96, 96), nn.SiLU(), nn.Linear(96, sum(self.shares))
        )
        self.input, self.output = nn.Conv2d(4, 32, 3, padding=1), nn.Conv2d(32, 4, 3, padding=1)
        self.hidden = nn.ModuleList(nn.Conv2d(c, c, 3, padding=1) for c in self.WIDTHS)
        self.shrink, self.grow = nn.Conv2d(128, 64, 1), nn.Conv2d(64, 128, 1)

    def forward(self, x: Tensor, t: Tensor, label: Tensor) -> Tensor:
        condition = self.time(sinusoids(t, 32)) + self.classes(label)
        shares = self.modulation(condition).split(self.shares, 1)

        def block(h: Tensor, i: int) -> Tensor:
            inner = self.hidden[i](modulated(h, shares[i]))
            return h + self.hidden[i + 1](modulated(inner, shares[i + 1]))

        fine = block(self.input(functional.pixel_unshuffle(x, 2)), 0)
        coarse = block(block(self.shrink(functional.pixel_unshuffle(fine, 2)), 2), 4)
        fine = block(functional.pixel_shuffle(self.grow(coarse), 2) + fine, 6)
        return functional.pixel_shuffle(self.output(modulated(fine, shares[8])), 2)
