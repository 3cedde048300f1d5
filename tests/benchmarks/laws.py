"""Count the laws that `vitrine discover` recommends from data shaped like real measurements.

    laws.py laboratory.tsv --vitrine build/vitrine [--seconds 5] [--seed 0]

Each line of the table is a name, a formula, its inputs, a number of rows and the noise.
  inputs  `name = kind low high`, joined by `;`. Kinds: grid, loggrid (evenly spaced); uniform, log
          (random); whole. A leading `~` gives half of the values a minus sign, and `-` all of them.
  noise   a share of the target's standard deviation or, ending in `r`, of each value.

The recommended formula is judged on fresh, noise-free rows.
  right    With noise: once its decimals are refitted it equals the law, none of them can be
           dropped, and it is not much longer than the law. Without noise: as printed, and no longer
           than that, it is within 1e-6 of the law, relatively, on 99% of the rows.
  rounded  It would be right, had it not turned a measured constant into a whole number, a fraction
           or a multiple of pi.
  close    Without noise: it leaves at most 1.19e-7 of the variance, as the `srbf` benchmark asks.
Only `right` counts. Needs numpy and scipy.
"""

import argparse
import ast
import csv
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from recovery import Columns, discover, evaluate, operations


@dataclass
class Law:
    name: str
    formula: str
    inputs: str
    rows: str
    noise: str

    def sample(
        self, rows: int, rng: np.random.Generator, fresh: bool
    ) -> tuple[Columns, np.ndarray]:
        specs = dict(map(str.strip, part.split("=")) for part in self.inputs.split(";"))
        spare = 1 if "grid" in self.inputs else 20
        columns = {name: draw(spec, rows * spare, rng, fresh) for name, spec in specs.items()}
        target = evaluate(self.formula, columns)
        usable = np.flatnonzero(
            (np.abs(target) < 3.4e38) & ((np.abs(target) > 1.2e-38) | (spare == 1))
        )
        return {name: v[usable[:rows]] for name, v in columns.items()}, target[usable[:rows]]

    def measure(self, target: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        scale = np.abs(target) if self.noise.endswith("r") else target.std()
        return target + float(self.noise.rstrip("r")) * scale * rng.normal(size=target.size)


def draw(spec: str, rows: int, rng: np.random.Generator, fresh: bool) -> np.ndarray:
    kind, *ends = spec.lstrip("~-").split()
    low, high = map(float, ends)
    share = np.linspace(0, 1, rows) if kind.endswith("grid") and not fresh else rng.random(rows)
    if kind == "whole":
        values = rng.integers(int(low), int(high) + 1, rows).astype(float)
    elif kind.startswith("log"):
        values = low * (high / low) ** share
    else:
        values = low + (high - low) * share
    return values * {"~": rng.choice([-1, 1], rows), "-": -1}.get(spec[0], 1)


class Numbers(ast.NodeTransformer):
    """Replaces each decimal with `_c[i]`; with `whole`, also each integer but an exponent."""

    def __init__(self, whole: bool) -> None:
        self.whole = whole
        self.values: list[float] = []

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node.left = self.visit(node.left)
        exponent = node.right.operand if isinstance(node.right, ast.UnaryOp) else node.right
        is_integer = isinstance(exponent, ast.Constant) and isinstance(exponent.value, int)
        if not (isinstance(node.op, ast.Pow) and is_integer):
            node.right = self.visit(node.right)
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not (self.whole or isinstance(node.value, float)):
            return node
        self.values.append(float(node.value))
        return ast.parse(f"_c[{len(self.values) - 1}]", mode="eval").body


def refits_to(found: str, columns: Columns, target: np.ndarray, whole: bool) -> bool:
    numbers = Numbers(whole)
    template = ast.unparse(numbers.visit(ast.parse(found, mode="eval")))
    printed = np.array(numbers.values)

    def residual(factors: np.ndarray) -> np.ndarray:
        error = evaluate(template, columns | {"_c": printed * factors}) - target
        return np.nan_to_num(error / target.std(), nan=1e3, posinf=1e3, neginf=1e3).clip(-1e3, 1e3)

    def fits(factors: np.ndarray) -> bool:
        return bool(np.sqrt(np.mean(residual(factors) ** 2)) <= 1e-7)

    factors = np.ones(printed.size)
    if printed.size:
        tight = dict(xtol=1e-15, ftol=1e-15, gtol=1e-15, x_scale="jac", max_nfev=2000)
        factors = least_squares(residual, factors, jac="3-point", **tight).x
    return fits(factors) and not any(fits(factors * keep) for keep in 1 - np.eye(factors.size))


def judge(found: str, law: Law, columns: Columns, target: np.ndarray) -> str:
    short = operations(found) <= 1.5 * operations(law.formula) + 4
    if float(law.noise.rstrip("r")) == 0:
        error = evaluate(found, columns) - target
        if short and np.mean(np.abs(error) <= 1e-6 * np.abs(target)) >= 0.99:
            return "right"
        return "close" if np.mean(error**2) <= 1.19e-7 * target.var() else "wrong"
    if short and refits_to(found, columns, target, whole=False):
        return "right"
    return (
        "rounded" if short and refits_to(f"1*({found})", columns, target, whole=True) else "wrong"
    )


def attempt(law: Law, options: argparse.Namespace) -> tuple[str, str]:
    rng = np.random.default_rng([options.seed, *law.name.encode()])
    columns, target = law.sample(int(law.rows), rng, fresh=False)
    names = [f"x{i}" for i in rng.permutation(len(columns))]
    table = dict(sorted(zip(names, columns.values(), strict=True))) | {
        "y": law.measure(target, rng)
    }
    columns, target = law.sample(1000, rng, fresh=True)
    try:
        found = discover(options.vitrine, table, options.seconds)
        return judge(found, law, dict(zip(names, columns.values(), strict=True)), target), found
    except Exception as error:  # any failure to give a usable formula is wrong
        return "wrong", f"{type(error).__name__}: {error}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path)
    parser.add_argument("--vitrine", default="build/vitrine")
    parser.add_argument("--seconds", type=float, default=5, help="budget for one law")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a part of the laws' names")
    options = parser.parse_args()

    with options.laws.open(newline="") as file:
        laws = [
            Law(**row)
            for row in csv.DictReader(file, delimiter="\t")
            if options.only in row["name"]
        ]
    verdicts: Counter[str] = Counter()
    for law in laws:
        start = time.perf_counter()
        with np.errstate(all="ignore"):
            verdict, found = attempt(law, options)
        verdicts[verdict] += 1
        print(
            f"{law.name:22} {verdict:7} {time.perf_counter() - start:4.1f} s  {found[:130]}",
            flush=True,
        )
    print(
        f"{verdicts['right']} of {len(laws)} right; "
        f"{verdicts['rounded']} rounded, {verdicts['close']} close"
    )


if __name__ == "__main__":
    main()
