"""Reads MNIST-format files for the scripts that run Python peers."""

import gzip
from pathlib import Path

import numpy as np
import torch


def read_part(folder: Path, part: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Images [n, 1, 28, 28] in 0..1 and labels [n] of the part "train" or "t10k"."""

    def payload(name: str, header: int) -> torch.Tensor:
        raw = gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes())
        return torch.tensor(np.frombuffer(raw, np.uint8, offset=header))

    return payload("images-idx3", 16).view(-1, 1, 28, 28) / 255, payload("labels-idx1", 8).long()
