"""Runs the commands and the Python that the docs show, each page in a folder of its own.

Blocks marked `bash` install or build, and are only checked for syntax. Budgets are cut short.
"""

import json
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PRELUDE = 'set -e\nvitrine() { "$VITRINE" "$@"; }\n'


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)


def write_tensors(path, shapes):
    header, size = {}, 0
    for name, shape in shapes.items():
        end = size + 4 * math.prod(shape)
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [size, end]}
        size = end
    text = json.dumps(header).encode()
    values = struct.pack(f"{size // 4}f", *(random.gauss(0, 0.1) for _ in range(size // 4)))
    path.write_bytes(struct.pack("<Q", len(text)) + text + values)


def write_checkpoint(folder, c=32):
    layer = "transformer_blocks.0."
    biased = {"norm": [c], "proj_in": [c, c, 1, 1], "proj_out": [c, c, 1, 1]}
    biased |= {layer + "ff.net.0.proj": [8 * c, c], layer + "ff.net.2": [c, 4 * c]}
    biased |= {f"{layer}norm{i}": [c] for i in "123"}
    biased |= {f"{layer}attn{i}.to_out.0": [c, c] for i in "12"}
    shapes = {f"{layer}attn{i}.to_{part}.weight": [c, c] for i in "12" for part in "qkv"}
    for name, shape in biased.items():
        shapes |= {name + ".weight": shape, name + ".bias": shape[:1]}
    prefix = "model.diffusion_model.input_blocks.1.1."
    write_tensors(folder / "sd.safetensors", {prefix + k: v for k, v in shapes.items()})
    write_tensors(folder / "in.safetensors", {"x": [1, c, 4, 4], "cond": [1, 3, c]})


def write_inputs(folder):
    """The files that the docs take the reader to have."""
    random.seed(0)
    pairs = [(random.uniform(1, 3), random.uniform(1, 3)) for _ in range(200)]
    tables = {
        "plants.csv": ["light,water,height", *(f"{a},{b},{a * b}" for a, b in pairs)],
        "planets.csv": ["mass,radius,period", *(f"{a},{b},{(b**3 / a) ** 0.5}" for a, b in pairs)],
        "features.csv": [f"{a},{b}" for a, b in pairs[:30]],
        "judgements.txt": [" ".join(map(str, random.sample(range(30), 3))) for _ in range(300)],
    }
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(lines))
    write_checkpoint(folder)
    (folder / "resources" / "models").mkdir(parents=True)
    digits = Path("resources/models/digits.vitrine")
    (folder / digits).write_bytes((ROOT / digits).read_bytes())
    # Fashion-MNIST has MNIST's form, and stands in for the download.
    (folder / "vitrine").mkdir()
    (folder / "vitrine" / "mnist").symlink_to("/usr/share/datasets/fashion-mnist")


def shortened(script):
    script = script.replace("./run ", "vitrine ")
    script = re.sub(r"--seconds \d+", "--seconds 1", script)
    return re.sub(r"--steps \d{4,}", "--steps 20", script)


class DocsTest(unittest.TestCase):
    def check(self, command, folder):
        places = {"XDG_CACHE_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
        environment = os.environ | places | {"VITRINE_MNIST_URL": "http://127.0.0.1:1"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{command[-1]}\n{done.stderr}")

    def test_commands_run(self):
        self.assertGreater(sum(len(blocks(page, "sh")) for page in PAGES), 10)
        for page in PAGES:
            with self.subTest(page=page.name), tempfile.TemporaryDirectory() as folder:
                write_inputs(Path(folder))
                for script in blocks(page, "sh"):
                    self.check(["bash", "-c", PRELUDE + shortened(script)], folder)
                for script in blocks(page, "python"):
                    self.check([sys.executable, "-c", script], folder)
                for script in blocks(page, "bash"):
                    self.check(["bash", "-n", "-c", script], folder)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', page.read_text("utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")
