"""Compares `vitrine attention` with diffusers at Stable Diffusion's sizes, on random weights."""

import argparse
import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from command import call
from peer_jobs import diffusers_block

PREFIX = "mid_block.attentions.0."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    vitrine = parser.parse_args().vitrine
    torch.manual_seed(0)
    for channels, side in ((320, 64), (640, 32), (1280, 16)):
        block = diffusers_block(channels).requires_grad_(False)
        x, context = torch.randn(1, channels, side, side), torch.randn(1, 77, 768)
        expected = block(x, context).sample
        with tempfile.TemporaryDirectory() as folder:
            weights, inputs, out = (f"{folder}/{name}.safetensors" for name in "wio")
            save_file({PREFIX + name: value for name, value in block.state_dict().items()}, weights)
            save_file({"x": x, "cond": context}, inputs)
            command = ["attention", weights, "--block", PREFIX, "--inputs", inputs, "--out", out]
            for path, option in (("fused", []), ("explicit", ["--maps"])):
                call(vitrine, *command, *option)
                error = (load_file(out)["out"] - expected).abs().max()
                print(f"{channels} channels, {path}: largest difference {error:.1e}")


if __name__ == "__main__":
    main()
