"""Dependencies run one way: app -> widgets -> core's plain headers, and app -> core."""

import functools
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TORCH = re.compile(r"(torch|ATen|c10)/")
QT = re.compile(r"Q[A-Zt]|qcustomplot")


def sources(layer):
    found = [path for path in (ROOT / layer).rglob("*") if path.suffix in (".h", ".cpp")]
    assert found
    return found


@functools.cache
def reach(path):
    """Every header that the file includes, directly or through the project's other headers."""
    names = set(re.findall(r'^#include [<"](.+)[>"]', path.read_text("utf-8"), re.MULTILINE))
    return names.union(*(reach(ROOT / name) for name in names if (ROOT / name).is_file()))


class LayersTest(unittest.TestCase):
    def assert_out_of_reach(self, layer, pattern):
        for path in sources(layer):
            with self.subTest(path=str(path.relative_to(ROOT))):
                self.assertEqual([name for name in reach(path) if re.match(pattern, name)], [])

    def test_core_knows_nothing_of_qt_or_the_layers_above(self):
        self.assert_out_of_reach("core", QT)
        self.assert_out_of_reach("core", "(app|widgets)/")

    def test_widgets_know_nothing_of_the_app_or_the_worker(self):
        self.assert_out_of_reach("widgets", r"app/|core/training/(run|worker)\.h")

    def test_only_core_sees_libtorch(self):
        self.assert_out_of_reach("widgets", TORCH)
        self.assert_out_of_reach("app", TORCH)

    def test_a_torch_header_behind_another_is_seen(self):
        self.assertTrue(any(TORCH.match(name) for name in reach(ROOT / "core/kan/kan_head.h")))
