"""./run fetches micromamba where it is missing, and keeps it only if its checksum is right."""

import functools
import hashlib
import http.server
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

RUN = Path(__file__).resolve().parents[2] / "run"
PROGRAM = b"#!/bin/sh\necho fetched\n"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class FetchMicromambaTest(unittest.TestCase):
    def setUp(self):
        self.release = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.target = self.release / "a folder" / "micromamba"
        handler = functools.partial(QuietHandler, directory=self.release)
        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def publish(self, program):
        (self.release / "micromamba-linux-64").write_bytes(program)
        digest = hashlib.sha256(PROGRAM).hexdigest()
        (self.release / "micromamba-linux-64.sha256").write_text(digest + "\n")

    def fetch(self):
        script = 'source "$1"; no_proxy=127.0.0.1 fetch_micromamba "$2" "$3"'
        command = ["bash", "-c", script, "test", RUN, self.url, self.target]
        return subprocess.run(command, capture_output=True, text=True)

    def test_good_download_is_installed(self):
        self.publish(PROGRAM)
        self.assertEqual(self.fetch().returncode, 0)
        self.assertEqual(subprocess.check_output([self.target]), b"fetched\n")

    def test_damaged_download_is_refused(self):
        self.publish(PROGRAM + b"#")
        self.assertIn("SHA-256", self.fetch().stderr)
        self.assertEqual(list(self.target.parent.iterdir()), [])

    def test_missing_release_is_named(self):
        outcome = self.fetch()
        self.assertEqual(outcome.returncode, 1)
        self.assertIn(self.url + "/micromamba-linux-64", outcome.stderr)
