"""For each job of `vitrine bench` that has peers, the same work in each of their forms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import inkan
import torch
from diffusers import Transformer2DModel
from kan.KANLayer import KANLayer
from labml_nn.diffusion.stable_diffusion.model.unet_attention import SpatialTransformer
from torch import Tensor, nn

from mnist import read_part
from networks import CompactUnet, FirstResult, ReferenceUnet, conv_mlp, stem

Work = Callable[[], object]
Forms = dict[str, Work]


def layouts(make: Callable[[], nn.Module], prepare: Callable[[nn.Module], Work]) -> Forms:
    def channels_last() -> nn.Module:
        return make().to(memory_format=torch.channels_last)

    return {
        "eager": prepare(make()),
        "channels-last": prepare(channels_last()),
        "compiled": prepare(torch.compile(channels_last())),
    }


def kan_layer(batch: int, inputs: int, outputs: int, grid: int) -> Forms:
    x = (2 * torch.rand(batch, inputs) - 1).requires_grad_()
    gradient = torch.ones(batch, outputs)

    def both_passes(layer: nn.Module) -> None:
        layer.zero_grad()
        x.grad = None
        layer(x).backward(gradient)

    make = partial(inkan.KANLayer, inputs, outputs, grid)
    layers = {
        "inkan": make(),
        "inkan, dense basis": make(basis_mode="dense"),
        "inkan, compiled whole": torch.compile(make(compile_basis=False, basis_mode="dense")),
    }
    if batch * inputs * outputs < 1e7:  # pykan holds several tensors of that size
        layers["pykan"] = FirstResult(KANLayer(inputs, outputs, num=grid, k=3))
    return {name: partial(both_passes, layer) for name, layer in layers.items()}


def transformer(batch: int, channels: int, side: int) -> Forms:
    x, context = torch.randn(batch, channels, side, side), torch.randn(batch, 77, 768)
    source = SpatialTransformer(channels, 8, 1, 768)

    def prepare(block: nn.Module) -> Work:
        return torch.no_grad()(lambda: block(x, context))

    forms = layouts(lambda: diffusers_block(channels), prepare)
    return {"labml-nn": prepare(source)} | {f"diffusers, {k}": v for k, v in forms.items()}


def diffusers_block(channels: int) -> nn.Module:
    return Transformer2DModel(8, channels // 8, channels, cross_attention_dim=768).eval()


def epoch(folder: Path, preset: str) -> Forms:
    """With the images in memory, and with no grid updates or scoring."""
    images, labels = read_part(folder, "train")

    def prepare(network: nn.Module) -> Work:
        optimiser = torch.optim.Adam(network.parameters(), 0.002, fused=True)

        def work() -> None:
            for rows in torch.randperm(len(images))[: 453 * 128].split(128):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(images[rows]), labels[rows]).backward()
                optimiser.step()

        return work

    def conv_kan() -> nn.Module:
        layers = (FirstResult(KANLayer(*size, num=5, k=3)) for size in ((16, 20), (20, 10)))
        return nn.Sequential(stem(), *layers)

    return layouts(conv_mlp if preset == "conv-mlp" else conv_kan, prepare)


def optimiser_step(network: nn.Module) -> Work:
    """Adam; for the compact U-Net, Muon on the hidden convolutions and a running average too."""
    named = dict(network.named_parameters())
    hidden = [p for name, p in named.items() if "hidden" in name and p.dim() == 4]
    others = [p for p in named.values() if all(p is not other for other in hidden)]
    adam = torch.optim.Adam(others, 2e-4, fused=True)
    momenta = [torch.zeros_like(p) for p in hidden]
    averages = [p.detach().clone() for p in named.values()]

    @torch.no_grad()
    def step() -> None:
        adam.step()
        for parameter, momentum in zip(hidden, momenta, strict=True):
            x = parameter.grad.lerp(momentum.lerp_(parameter.grad, 0.1), 0.9).flatten(1)
            x = x / (x.norm() + 1e-10)
            for _ in range(5):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            parameter.sub_(x.view(parameter.shape), alpha=0.001)
        if hidden:
            torch._foreach_lerp_(averages, list(named.values()), 0.005)
        network.zero_grad()

    return step


def unet(kind: str, task: str, batch: int) -> Forms:
    x, label = torch.randn(batch, 1, 28, 28), torch.randint(10, (batch,))
    t = torch.randint(1000, (batch,))

    def noised(noise: Tensor) -> Tensor:
        return 0.8 * x + 0.6 * noise

    def training(network: nn.Module) -> Work:
        step = optimiser_step(network)

        def work() -> None:
            noise = torch.randn_like(x)
            nn.functional.mse_loss(network(noised(noise), t, label), noise).backward()
            step()

        return work

    def sampling(network: nn.Module) -> Work:
        network.eval()
        return torch.no_grad()(lambda: noised(network(x, t, label)) + torch.randn_like(x))

    make = ReferenceUnet if kind == "reference" else CompactUnet
    return layouts(make, training if task == "train-step" else sampling)


def peer_jobs(images: Path) -> dict[str, Callable[[], Forms]]:
    jobs: dict[str, Callable[[], Forms]] = {}
    small = [(1000, 2, 5, 5), (128, 16, 20, 5), (128, 784, 32, 5)]
    for size in small + [(1024, 256, 256, grid) for grid in (5, 3, 20, 100)]:
        jobs["kan-layer/{}x{}x{}/grid{}".format(*size)] = partial(kan_layer, *size)
    for block in ((1, 320, 64), (2, 640, 32)):
        jobs["transformer/{}x{}x{}".format(*block)] = partial(transformer, *block)
    for preset in ("conv-mlp", "conv-kan"):
        jobs[f"epochs/{preset}/1"] = partial(epoch, images, preset)
    for kind, batch in (("reference", 256), ("compact", 32)):
        for task, count in (("train-step", batch), ("sample-step", 25)):
            jobs[f"unet/{kind}/{task}/{count}"] = partial(unet, kind, task, count)
    return jobs
