"""Times Vitrine and its peers in turn, on equal threads, and prints the ratios."""

import argparse
import os
import statistics
import time
from pathlib import Path

import torch

from command import call
from peer_jobs import Work, peer_jobs


def median_seconds(work: Work) -> float:
    times: list[float] = []
    while sum(times) < 0.6:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="jobs whose names start so (default: all)")
    parser.add_argument("--vitrine", type=Path, default=Path("build/vitrine"))
    parser.add_argument("--images", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    bench = ["bench", "--threads", options.threads, "--data", options.images, "--only"]
    for name, make in peer_jobs(options.images).items():
        if not name.startswith(tuple(options.only) or ""):
            continue
        torch.compiler.reset()
        forms = make()
        for work in forms.values():
            work()  # compiles, and warms up
        own: list[float] = []
        theirs: dict[str, list[float]] = {form: [] for form in forms}
        for _ in range(options.rounds):
            own.append(call(options.vitrine, *bench, name)["jobs"][-1]["seconds"])
            for form, work in forms.items():
                theirs[form].append(median_seconds(work))
        ours = statistics.median(own)
        print(f"{name:36}{1000 * ours:11.3f} ms")
        for form, times in theirs.items():
            seconds = statistics.median(times)
            print(f"  {form:34}{1000 * seconds:11.3f} ms{seconds / ours:8.2f}x", flush=True)


if __name__ == "__main__":
    main()
