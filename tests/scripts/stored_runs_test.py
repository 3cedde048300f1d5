"""Runs that earlier releases saved still open, score as they did, and train on."""

import gzip
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

RUNS = Path(__file__).resolve().parents[1] / "fixtures" / "runs"


class StoredRunsTest(unittest.TestCase):
    def vitrine(self, *arguments):
        command = [os.environ["VITRINE"], *arguments, "--json"]
        environment = os.environ | {"XDG_DATA_HOME": str(self.folder)}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_a_table_is_read_as_it_was_for_the_run(self):
        """These runs were trained on tables that the first release read in its own way."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        stored = sorted(RUNS.glob("read_in_v1/*.vitrine.gz"))
        self.assertGreaterEqual(len(stored), 8)
        for packed in stored:
            name = packed.name.removesuffix(".vitrine.gz")
            with self.subTest(run=name):
                run = self.folder / "run.vitrine"
                run.write_bytes(gzip.decompress(packed.read_bytes()))
                table = RUNS.parent / "text" / f"{name}.csv"
                scores = self.vitrine("train", "--resume", run, "--data", table, "--out", run)
                expected = json.loads(packed.with_name(f"{name}.json").read_text())
                for key in [key for key in expected if key.startswith("test_")]:
                    self.assertAlmostEqual(scores[key], expected[key], delta=1e-6)

    def test_each_opens_whole(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        stored = sorted(RUNS.glob("v*/*.vitrine.gz"))
        self.assertGreaterEqual(len(stored), 11)
        for packed in stored:
            with self.subTest(run=str(packed.relative_to(RUNS))):
                run = self.folder / "run.vitrine"
                run.write_bytes(gzip.decompress(packed.read_bytes()))
                expected = json.loads(packed.with_suffix("").with_suffix(".json").read_text())
                scores = self.vitrine("eval", run)
                for key, value in expected.items():
                    if isinstance(value, float):
                        self.assertAlmostEqual(scores[key], value, delta=1e-3 * max(1, abs(value)))
                    else:
                        self.assertEqual(scores[key], value)
                before = self.vitrine("inspect", run)["steps"]
                resumed = self.vitrine("train", "--resume", run, "--steps", "1", "--out", run)
                self.assertEqual(resumed["steps"], before + 1)

    def test_a_paused_one_ends_where_it_would_have(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        endings = sorted(RUNS.glob("v*/*.resumed.json"))
        self.assertGreaterEqual(len(endings), 3)
        for ending in endings:
            with self.subTest(run=str(ending.relative_to(RUNS))):
                packed = ending.with_suffix("").with_suffix(".vitrine.gz")
                run = self.folder / "run.vitrine"
                run.write_bytes(gzip.decompress(packed.read_bytes()))
                resumed = self.vitrine("train", "--resume", run, "--out", run)
                expected = json.loads(ending.read_text())
                self.assertEqual(resumed["parameters"], expected["parameters"])
                # Where a search stops each network turns on rounding, which differs between CPUs.
                delta = 1e-3 if "search" in ending.name else 1e-6
                self.assertAlmostEqual(resumed["test_rmse"], expected["test_rmse"], delta=delta)
