"""Score a Vitrine preset on real tables beside gradient boosting, all with default settings.

    boosting.py tables.tsv --vitrine build/vitrine [--preset kan] [--peers ebm]

Each line of the list is a file, its target (the last column if empty) and columns to leave out.
Rows 0, 5, 10, ... are the test rows, so Vitrine is told to hold out none of its own.
The error is 1 - R² or, for two classes, the Brier score over that of the base rate, read from
`predict`'s `probability_CLASS` columns. The last line gives the geometric mean of Vitrine's error,
and of its time, over each peer's.
Needs pandas and the peers: lightgbm, catboost, interpret-core.
"""

import argparse
import io
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd


def read(path: Path, target: str, leave_out: str) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(path, sep=None, engine="python", encoding="utf-8-sig", na_values=[" "])
    table = table.loc[:, ~table.columns.str.startswith("Unnamed")].drop(columns=leave_out.split())
    y = table.pop(target or table.columns[-1])
    if y.nunique() == 2:
        y = y == sorted(y.unique())[1]
    return table.set_axis([f"x{i}" for i in range(table.shape[1])], axis=1), y


def vitrine(
    x: pd.DataFrame, y: pd.Series, test: pd.DataFrame, options: argparse.Namespace
) -> np.ndarray:
    classes = y.dtype == bool
    with tempfile.TemporaryDirectory() as folder:
        x.assign(y=y.map({True: "yes", False: "no"}) if classes else y).to_csv(
            f"{folder}/a.csv", index=False
        )
        test.to_csv(f"{folder}/b.csv", index=False)
        train = f"train --preset {options.preset} --data a.csv --target y --set test_share=0"
        for words in (f"{train} --out r.vitrine", "predict r.vitrine --data b.csv"):
            command = [Path(options.vitrine).resolve(), *words.split()]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout))[
        "probability_yes" if classes else "prediction"
    ].to_numpy()


def peer(name: str, x: pd.DataFrame, y: pd.Series, test: pd.DataFrame) -> np.ndarray:
    kind = "Classifier" if y.dtype == bool else "Regressor"
    words = list(x.select_dtypes(exclude="number"))
    x, test = (part.fillna(dict.fromkeys(words, "missing")) for part in (x, test))
    if name == "lightgbm":
        import lightgbm

        model = getattr(lightgbm, f"LGBM{kind}")(verbose=-1)
        x, test = (part.astype(dict.fromkeys(words, "category")) for part in (x, test))
    elif name == "catboost":
        import catboost

        model = getattr(catboost, f"CatBoost{kind}")(
            verbose=0, cat_features=words, allow_writing_files=False
        )
    else:
        from interpret import glassbox

        model = getattr(glassbox, f"ExplainableBoosting{kind}")(n_jobs=-1)
    model.fit(x, y.astype(float))
    return model.predict_proba(test)[:, 1] if y.dtype == bool else model.predict(test)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", type=Path)
    parser.add_argument("--vitrine", default="build/vitrine")
    parser.add_argument("--preset", default="kan")
    parser.add_argument(
        "--peers", nargs="+", choices=["lightgbm", "catboost", "ebm"], default=["catboost"]
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    results = []
    for file, target, leave_out in pd.read_csv(options.tables, sep="\t").fillna("").to_numpy():
        x, y = read(options.tables.parent / file, target, leave_out)
        held = np.arange(len(x)) % 5 == 0
        data, truth, row = (x[~held], y[~held], x[held]), y[held].to_numpy(dtype=float), []
        for name in ["vitrine", *options.peers]:
            start = time.perf_counter()
            guess = vitrine(*data, options) if name == "vitrine" else peer(name, *data)
            row.append((np.mean((guess - truth) ** 2) / truth.var(), time.perf_counter() - start))
        scored = zip(["vitrine", *options.peers], row, strict=True)
        cells = (f"{n} {e:.4f} in {s:5.1f} s" for n, (e, s) in scored)
        print(f"{Path(file).stem:20}", *cells, sep="   ", flush=True)
        results.append(row)
    logs = np.log(results)
    means = np.exp(np.mean(logs[:, :1] - logs[:, 1:], axis=0))
    ratios = zip(options.peers, means, strict=True)
    print("; ".join(f"{n}: error {e:.3f}, time {s:.2f}" for n, (e, s) in ratios))


if __name__ == "__main__":
    main()
