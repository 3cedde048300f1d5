"""Calls Vitrine's command line from the benchmark scripts."""

import json
import subprocess
from pathlib import Path
from typing import Any


def call(vitrine: Path, *arguments: object) -> dict[str, Any]:
    done = subprocess.run([vitrine, *map(str, arguments), "--json"], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return dict(json.loads(done.stdout))
