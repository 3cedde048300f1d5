"""Count how many known equations `vitrine discover` recovers from sampled rows.

    recovery.py FeynmanEquations.csv --vitrine build/vitrine [--noise 0.01]

Columns are shuffled and renamed, so only the numbers can give an equation away. A formula is
exact when all of these hold on fresh, noise-free rows:
  * as printed, its relative RMSE is at most max(1e-6, noise);
  * that error is at most 1e-8 once its decimal coefficients are refitted; exponents and integers
    stay as printed, so a wrong snap is a miss;
  * no coefficient can be set to zero without losing that;
  * it has at most twice the true formula's operations, plus six.
It may use pi, e, and the functions in FUNCTIONS and OTHERS. Needs numpy and scipy.
"""

import argparse
import ast
import csv
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.special import erf

Columns = dict[str, np.ndarray]

FUNCTIONS = "sin cos tan arcsin arccos arctan sinh cosh tanh arctanh exp log sqrt abs sign"
ALIASES = dict(ln=np.log, asin=np.arcsin, acos=np.arccos, atan=np.arctan, atanh=np.arctanh)
OTHERS = dict(max=np.maximum, min=np.minimum, erf=erf, step=lambda x: np.heaviside(x, 1))
NAMES = {name: getattr(np, name) for name in [*FUNCTIONS.split(), "pi", "e"]} | ALIASES | OTHERS


@dataclass
class Equation:
    name: str
    formula: str
    ranges: dict[str, tuple[float, float]]

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[list[np.ndarray], np.ndarray]:
        columns = {name: rng.uniform(*span, rows) for name, span in self.ranges.items()}
        return list(columns.values()), evaluate(self.formula, columns)


class Coefficients(ast.NodeTransformer):
    """Replaces each float literal outside a constant exponent with `_c[i]`."""

    def __init__(self) -> None:
        self.values: list[float] = []

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        variable = any(isinstance(part, ast.Name) for part in ast.walk(node.right))
        node.left = self.visit(node.left)
        if variable or not isinstance(node.op, ast.Pow):
            node.right = self.visit(node.right)
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, float):
            return node
        self.values.append(node.value)
        return ast.parse(f"_c[{len(self.values) - 1}]", mode="eval").body


def read_equations(path: Path) -> list[Equation]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["Filename"]]
    return [
        Equation(
            row["Filename"],
            row["Formula"],
            {
                row[f"v{i}_name"]: (float(row[f"v{i}_low"]), float(row[f"v{i}_high"]))
                for i in range(1, int(row["# variables"]) + 1)
            },
        )
        for row in rows
    ]


def evaluate(formula: str, columns: Columns) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.asarray(eval(formula, {"__builtins__": {}}, NAMES | columns), dtype=float)


def operations(formula: str) -> int:
    return sum(isinstance(node, (ast.BinOp, ast.Call)) for node in ast.walk(ast.parse(formula)))


def is_exact(found: str, truth: str, columns: Columns, target: np.ndarray, noise: float) -> bool:
    if operations(found) > 2 * operations(truth) + 6:
        return False
    coefficients = Coefficients()
    template = ast.unparse(coefficients.visit(ast.parse(found, mode="eval")))
    scale = np.linalg.norm(target)

    def residual(values: np.ndarray) -> np.ndarray:
        error = (evaluate(template, columns | {"_c": values}) - target) / scale
        return np.nan_to_num(error, nan=1e3, posinf=1e3, neginf=1e3)

    def fits(values: np.ndarray, tolerance: float) -> bool:
        return bool(np.linalg.norm(residual(values)) <= tolerance)

    values = np.array(coefficients.values)
    if not fits(values, max(1e-6, noise)):
        return False
    if values.size:
        values = least_squares(residual, values, xtol=1e-15, ftol=1e-15, gtol=1e-15).x
    needless = any(fits(values * keep, 1e-8) for keep in 1 - np.eye(values.size))
    return fits(values, 1e-8) and not needless


def discover(vitrine: str, table: Columns, seconds: float) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        rows = np.column_stack(list(table.values()))
        np.savetxt(path, rows, delimiter=",", header=",".join(table), comments="", fmt="%.17g")
        command = [vitrine, "discover", str(path), "--target", "y", "--seconds", f"{seconds:g}"]
        done = subprocess.run(
            [*command, "--json"], capture_output=True, check=True, timeout=seconds + 2
        )
    return str(json.loads(done.stdout)["formula"])


def attempt(equation: Equation, options: argparse.Namespace) -> tuple[bool, str]:
    rng = np.random.default_rng([options.seed, *equation.name.encode()])
    extra = {f"unused{i}": (1.0, 5.0) for i in range(options.extra_columns)}
    equation = replace(equation, ranges=equation.ranges | extra)
    names = [f"x{i}" for i in rng.permutation(len(equation.ranges))]
    inputs, target = equation.sample(options.rows, rng)
    target = target + options.noise * np.sqrt(np.mean(target**2)) * rng.normal(size=target.size)
    table = dict(sorted(zip(names, inputs, strict=True))) | {"y": target}
    inputs, target = equation.sample(1000, rng)
    try:
        found = discover(options.vitrine, table, options.seconds)
        fresh = dict(zip(names, inputs, strict=True))
        return is_exact(found, equation.formula, fresh, target, options.noise), found
    except Exception as error:  # any failure to give a usable formula is a miss
        return False, f"{type(error).__name__}: {error}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("equations", type=Path)
    parser.add_argument("--vitrine", default="build/vitrine")
    parser.add_argument("--noise", type=float, default=0.0, help="share of the target's RMS")
    parser.add_argument("--extra-columns", type=int, default=0, help="irrelevant inputs to add")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=20, help="budget for one equation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    options = parser.parse_args()

    equations = read_equations(options.equations)
    equations = [one for one in equations if not options.only or one.name in options.only]
    recovered: list[float] = []
    for equation in equations:
        start = time.perf_counter()
        exact, found = attempt(equation, options)
        seconds = time.perf_counter() - start
        recovered += [seconds] if exact else []
        verdict = "exact " if exact else "missed"
        print(f"{equation.name:12} {verdict} {seconds:5.1f} s  {found[:120]}", flush=True)
    median = f", in a median of {np.median(recovered):.1f} s" if recovered else ""
    print(f"{len(recovered)} of {len(equations)} exact{median}")


if __name__ == "__main__":
    main()
