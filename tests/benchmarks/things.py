"""Alignment with the THINGS odd-one-out judgements (Hebart and colleagues).

The objects' images are not public, so a sentence encoder makes features from their names.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from command import call

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def name_features(names: list[str]) -> np.ndarray:
    words = [name.rstrip("0123456789").replace("_", " ") for name in names]
    tokens = AutoTokenizer.from_pretrained(ENCODER)(words, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(ENCODER)(**tokens).last_hidden_state
    pooled = (states * tokens["attention_mask"].unsqueeze(-1)).sum(1)
    return torch.nn.functional.normalize(pooled).numpy()


def odd_one_last(repeats: Path) -> np.ndarray:
    """The file has three 1-based objects, the odd one's place among them, and a rater."""
    rows = np.loadtxt(repeats, dtype=int) - 1
    return np.array([[*np.delete(row[:3], row[3]), row[row[3]]] for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("things", type=Path, help="folder of the THINGS files")
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    options = parser.parse_args()
    things = options.things
    with tempfile.TemporaryDirectory() as folder:
        repeats, features = f"{folder}/repeats.npy", f"{folder}/features.npy"
        np.save(repeats, odd_one_last(things / "vice_test_triplets.csv"))
        np.save(features, name_features((things / "unique_id.txt").read_text().split()))
        train = ["--triplets", things / "behavior_triplets_test10.txt", "--out", f"{folder}/run"]
        spose = things / "spose_embedding_49d_sorted.txt"
        cases = {
            "SPoSE-49": ["--triplets", repeats, "--features", spose, "--measure"],
            "Embedding": [*train, "--test", repeats],
            "Names, repeats": [*train, "--features", features, "--test", repeats],
            "Names, unseen objects": [*train, "--features", features, "--set", "split=items"],
        }
        for title, arguments in cases.items():
            for seed in range(3):
                start = time.perf_counter()
                run = call(options.vitrine, "align", *arguments, "--seed", seed)
                print(
                    f"{title:22} {run['accuracy_before']:.2%} -> {run['test_accuracy']:.2%}"
                    f" on {run['test_judgements']}, {time.perf_counter() - start:.1f} s"
                )


if __name__ == "__main__":
    main()
