"""Runs Operon (pyoperon), a peer in symbolic regression.

operon.py compare TABLES                 both programs on real tables, at equal time and size
operon.py recover EQUATIONS [ARGUMENTS]  recovery.py, with Operon in Vitrine's place
"""

import argparse
import ast
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import sympy
from pyoperon.sklearn import SymbolicRegressor

import recovery
from command import call
from tables import TABLES

SYMBOLS = "add,sub,mul,div,square,sqrt,exp,log,sin,cos,tanh,constant,variable"


def search(inputs: pd.DataFrame, target: pd.Series, seconds: float) -> list[str]:
    """Operon's front of formulas, in Python's notation."""
    model = SymbolicRegressor(
        allowed_symbols=SYMBOLS,
        objectives=["r2", "length"],
        optimizer_iterations=5,
        generations=10**6,
        max_evaluations=10**9,
        max_time=max(1, int(seconds)),
        n_threads=2,
        random_state=0,
    ).fit(np.array(inputs, order="F"), np.array(target))
    trees = [entry["tree"] for entry in model.pareto_front_]
    return [model.get_model_string(tree, 12, list(inputs)).replace("^", "**") for tree in trees]


def cleaned(formula: str) -> str:
    """Operon weighs every variable and adds an offset; this folds those, as a user would."""
    expression = sympy.sympify(formula)
    numbers = {n: round(n) for n in expression.atoms(sympy.Float) if abs(n - round(n)) < 1e-4}
    return str(expression.xreplace(numbers)).replace("Abs", "abs")


def size_of(formula: str) -> int:
    """Numbers, variables and operations, counted alike for both programs."""
    nodes = list(ast.walk(ast.parse(formula)))
    return sum(isinstance(node, (ast.BinOp, ast.Name, ast.Constant)) for node in nodes)


def r2_of(formula: str, rows: pd.DataFrame) -> float:
    with np.errstate(all="ignore"):
        guess = eval(formula, vars(np) | {name: rows[name].to_numpy() for name in rows})
    return float(
        np.nan_to_num(1 - np.mean((guess - rows.y.to_numpy()) ** 2) / np.var(rows.y), nan=-np.inf)
    )


def compare(tables: Path, vitrine: Path, seconds: float) -> None:
    for name, target in list(TABLES.items())[:4]:
        table = pd.read_csv(tables / name, sep=None, engine="python", na_values="?").dropna()
        column = next(title for title in table if title.startswith(target))
        rows = table.drop(columns=column).select_dtypes("number").astype(float)
        rows.columns = [f"x{i}" for i in range(rows.shape[1])]
        rows["y"] = table[column].astype(float)
        test, train = rows[::5], rows.drop(rows.index[::5])
        with tempfile.TemporaryDirectory() as folder:
            train.to_csv(f"{folder}/train.csv", index=False)
            found = call(vitrine, "discover", f"{folder}/train.csv", "--seconds", seconds)
        fronts = {
            "Vitrine": [candidate["formula"] for candidate in found["candidates"]],
            "Operon": search(train.drop(columns="y"), train.y, seconds),
        }
        for program, front in fronts.items():
            cells = []
            for most in (15, 30, 60):
                small = [formula for formula in front if size_of(formula) <= most]
                best = max(small, key=lambda formula: r2_of(formula, train))
                cells.append(f"size <= {most}: {r2_of(best, test):.3f}")
            print(f"{name:24} {program:8}", "   ".join(cells), flush=True)


def discover(_program: str, table: dict[str, np.ndarray], seconds: float) -> str:
    rows = pd.DataFrame(table)
    front = search(rows.drop(columns="y"), rows.y, seconds)
    # Its own choice needs the noise level, so take the smallest that is near the best.
    errors = {formula: 1 - r2_of(formula, rows) for formula in front}
    limit = max(2 * min(errors.values()), 1e-9)
    return cleaned(min((formula for formula in front if errors[formula] <= limit), key=size_of))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["compare", "recover"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    options, rest = parser.parse_known_args()
    if options.job == "compare":
        compare(options.path, options.vitrine, options.seconds)
        return
    recovery.discover = discover
    sys.argv[1:] = [str(options.path), *rest, "--seconds", str(options.seconds)]
    recovery.main()


if __name__ == "__main__":
    main()
