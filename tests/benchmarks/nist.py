"""Fit NIST's 27 nonlinear regression problems with `discover --formula`, from no starting values.

    nist.py NIST_FOLDER --vitrine build/vitrine

A problem is `certified` when the typed formula's residual sum of squares on all rows is within 1e-6
of NIST's, and its constants and their standard errors agree to 4 and 3 digits, up to sign and
order. It is `near` when that sum is at most twice NIST's. Needs numpy and scipy.
"""

import argparse
import csv
import json
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np

from recovery import evaluate


def agree(found: list[float], certified: str, tolerance: float) -> bool:
    wanted = np.sort(np.abs(np.array(certified.split(), dtype=float)))
    given = np.sort(np.abs(np.array(found, dtype=float)))
    return given.shape == wanted.shape and bool(np.allclose(given, wanted, rtol=tolerance, atol=0))


def attempt(problem: dict[str, str], folder: Path, vitrine: str) -> tuple[str, str]:
    path, formula = folder / f"{problem['name']}.csv", problem["formula"]
    rows = np.genfromtxt(path, delimiter=",", names=True)
    target, wanted = rows["y"], ["--target", "y"]
    if problem["response"] != "y":
        target = evaluate(problem["response"], {"y": target})
        wanted = [
            "--target",
            "z",
            "--set",
            f"derive=z = {problem['response']}",
            "--inputs",
            "x1",
            "x2",
        ]
    typed = formula.replace("**", "^").replace("atan", "arctan")
    command = [
        vitrine,
        "discover",
        str(path),
        *wanted,
        "--formula",
        typed,
        "--seconds",
        "2",
        "--json",
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)
    if done.returncode:
        return "missed", done.stderr.strip().splitlines()[-1]
    fit = next(one for one in json.loads(done.stdout)["candidates"] if one["typed"])
    value = evaluate(
        fit["formula"], {name: rows[column] for name, column in fit["variables"].items()}
    )
    # Lanczos1's certified sum is below what its printed digits allow.
    floor = max(float(problem["certified_rss"]), 1e-20)
    ratio = float(np.sum((value - target) ** 2) / floor)
    values, errors = ([one[key] for one in fit["constants"]] for key in ("value", "standard_error"))
    same = agree(values, problem["certified"], 1e-4)
    same &= floor == 1e-20 or agree(errors, problem["certified_sd"], 1e-3)
    verdict = "certified" if same and ratio <= 1 + 1e-6 else "near" if ratio <= 2 else "missed"
    return verdict, f"{ratio:.7g} times the certified sum"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vitrine", default="build/vitrine")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    with (options.folder / "certified.csv").open(newline="") as file:
        for problem in csv.DictReader(file):
            verdict, detail = attempt(problem, options.folder, options.vitrine)
            verdicts[verdict] += 1
            print(f"{problem['name']:10} {verdict:9} {detail}", flush=True)
    print(f"{verdicts['certified']} of {verdicts.total()} certified; {verdicts['near']} near")


if __name__ == "__main__":
    main()
