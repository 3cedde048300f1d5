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


def folders_of(library):
    listing = (ROOT / "core/CMakeLists.txt").read_text("utf-8")
    return re.search(rf"set\({library}_folders([^)]*)\)", listing)[1].split()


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
        self.assert_out_of_reach("widgets", r"app/|core/run/(run|worker)\.h")

    def test_only_core_sees_libtorch(self):
        self.assert_out_of_reach("widgets", TORCH)
        self.assert_out_of_reach("app", TORCH)

    def test_a_folder_of_core_includes_only_those_before_it(self):
        order = [folder for library in ("fit", "io", "studio") for folder in folders_of(library)]
        present = [path.name for path in (ROOT / "core").iterdir() if path.is_dir()]
        self.assertCountEqual(order, present)
        for place, folder in enumerate(order):
            self.assert_out_of_reach(f"core/{folder}", f"core/({'|'.join(order[place + 1 :])})/")

    def test_the_fit_library_knows_no_files_settings_or_libtorch(self):
        for folder in folders_of("fit"):
            self.assert_out_of_reach(f"core/{folder}", "filesystem|fstream|nlohmann/|unicode/")
        for folder in folders_of("fit") + folders_of("io"):
            self.assert_out_of_reach(f"core/{folder}", TORCH)

    def test_core_draws_random_numbers_in_its_own_way(self):
        for path in sources("core"):
            with self.subTest(path=str(path.relative_to(ROOT))):
                self.assertNotRegex(path.read_text("utf-8"), r"std::\w+_distribution|::shuffle")

    def test_a_torch_header_behind_another_is_seen(self):
        names = reach(ROOT / "core/kan_model/kan_head.h")
        self.assertTrue(any(TORCH.match(name) for name in names))
