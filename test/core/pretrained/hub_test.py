"""Trains with an encoder from a hub on the loopback address. usage: hub_test.py BIN_DIR"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

BIN = Path(sys.argv.pop(1))
ENCODER = Path(__file__).parent / "bert"
COMMIT = "c" * 40
CACHE = ".cache/huggingface/hub/models--owner--tiny"


class Hub(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests: list[tuple[str, str | None]] = []
        self.damages = False
        self.faults: dict[str, list[int]] = {}  # by file, the statuses of its next replies


class Handler(BaseHTTPRequestHandler):
    server: Hub

    def log_message(self, format: str, *_: object) -> None:
        pass

    def reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_GET(self) -> None:
        self.server.requests.append((self.path, self.headers["Authorization"]))
        weights = (ENCODER / "model.safetensors").read_bytes()
        if self.path == "/large":
            return self.reply(200, {}, weights[:-1] + b"!" if self.server.damages else weights)
        _, owner, model, _, revision, name = self.path.split("/", 5)
        if (
            (owner, model) != ("owner", "tiny")
            or revision not in ("main", COMMIT)
            or not (ENCODER / name).exists()
        ):
            return self.reply(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        if self.server.faults.get(name):
            return self.reply(self.server.faults[name].pop(0), {"Retry-After": "0"})
        if name == "model.safetensors":
            etag = hashlib.sha256(weights).hexdigest()
            return self.reply(
                302, {"X-Repo-Commit": COMMIT, "X-Linked-ETag": f'"{etag}"', "Location": "/large"}
            )
        body = (ENCODER / name).read_bytes()
        etag = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        return self.reply(200, {"X-Repo-Commit": COMMIT, "ETag": f'W/"{etag}"'}, body)

    do_HEAD = do_GET


class HubTest(unittest.TestCase):
    def setUp(self) -> None:
        self.hub = self.enterContext(Hub())
        threading.Thread(target=self.hub.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.hub.shutdown)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "papers.csv").write_text("title,authors\nOn graphs,Ann Lee; Bo Wu\nOn stars,Bo Wu\n")

    def train(self, status: int, name: str = "owner/tiny", keys: Sequence[str] = (), **variables: str) -> str:
        environment = {"HOME": str(self.folder), "HF_ENDPOINT": f"http://127.0.0.1:{self.hub.server_port}"}
        flags = ["--papers", "papers.csv", "--dry-run", "--device", "cpu", "--encoder", name]
        flags += [f"--set={key}" for key in keys]
        result = subprocess.run(
            [BIN / "carl_train", *flags],
            cwd=self.folder,
            env=environment | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def test_downloads_once_into_the_usual_cache(self) -> None:
        self.assertIn("HF_HUB_OFFLINE is set", self.train(2, HF_HUB_OFFLINE="1"))
        self.assertEqual(self.hub.requests, [])
        self.assertIn("Downloading owner/tiny", self.train(0, HF_TOKEN="secret"))
        self.assertEqual(self.hub.requests[0][1], "Bearer secret")
        cache = self.folder / CACHE
        self.assertEqual((cache / "refs/main").read_text(), COMMIT)
        weights = cache / "snapshots" / COMMIT / "model.safetensors"
        self.assertEqual(weights.read_bytes(), (ENCODER / "model.safetensors").read_bytes())
        self.hub.requests.clear()
        self.train(0)
        self.train(0, HF_HUB_OFFLINE="1")
        self.assertEqual(self.hub.requests, [])

        blob = weights.resolve()
        blob.write_bytes(blob.read_bytes()[:-1] + b"!")
        self.assertIn(f"damaged; delete {blob}", self.train(2))
        blob.unlink()
        self.train(0)

    def test_follows_the_variables_for_the_cache(self) -> None:
        for name, below in (("XDG_CACHE_HOME", "huggingface/hub"), ("HF_HOME", "hub"), ("HF_HUB_CACHE", "")):
            self.train(0, "owner/tiny", (), **{name: str(self.folder / name)})
            self.assertTrue((self.folder / name / below / "models--owner--tiny/refs/main").exists())

    def test_keeps_no_damaged_download(self) -> None:
        self.hub.damages = True
        self.assertIn("damaged on its way", self.train(1))
        self.hub.damages = False
        self.train(0)

    def test_asks_again_while_the_hub_is_busy(self) -> None:
        self.hub.faults = {"config.json": [429, 503], "model.safetensors": [500]}
        self.assertEqual(self.train(0).count("asks again"), 3)
        shutil.rmtree(self.folder / ".cache")
        self.hub.faults = {"config.json": [502] * 5}
        self.assertIn("HTTP 502", self.train(1))

    def test_neither_guesses_after_a_stray_404_nor_remembers_it(self) -> None:
        self.hub.faults = {"modules.json": [404]}
        self.assertIn("name no pooling", self.train(2))
        mark = self.folder / CACHE / ".no_exist" / COMMIT / "modules.json"
        self.assertFalse(mark.exists())
        mark.touch()  # as an earlier release would have left it
        self.assertIn("the pooling is", self.train(0))

    def test_reads_the_cache_as_the_python_client_leaves_it(self) -> None:
        self.train(0)
        cache = self.folder / CACHE
        blob = (cache / "snapshots" / COMMIT / "model.safetensors").resolve()
        shared = cache.parent / "blobs/ab" / ("ab" * 32)
        shared.parent.mkdir(parents=True)
        blob.rename(shared)
        blob.symlink_to(shared)
        shutil.rmtree(cache / ".no_exist")
        self.assertIn("taken to have none", self.train(0, HF_HUB_OFFLINE="1"))

        (cache / "trees").mkdir()
        listed = {path.relative_to(ENCODER).as_posix(): {} for path in ENCODER.rglob("*")}
        (cache / "trees" / f"{COMMIT}.json").write_text(json.dumps({"format_version": 1, "files": listed}))
        self.assertNotIn("taken to have none", self.train(0, HF_HUB_OFFLINE="1"))
        (cache / "snapshots" / COMMIT / "sentence_bert_config.json").unlink()
        self.assertIn("lacks its sentence_bert_config.json", self.train(2, HF_HUB_OFFLINE="1"))

    def test_prints_the_pooling_and_the_prompt_and_guesses_neither(self) -> None:
        for name in ("bare", "e5-small"):
            shutil.copytree(ENCODER, self.folder / name)
        self.assertIn("the prompt is 'query: '", self.train(0, "e5-small"))
        self.assertIn("there is no prompt", self.train(0, "e5-small", ["text.prompt="]))
        (self.folder / "bare/modules.json").unlink()
        self.assertIn("--set text.pooling=cls", self.train(2, "bare"))
        self.assertIn("the pooling is cls,", self.train(0, "bare", ["text.pooling=cls"]))
        (self.folder / "bare/config_sentence_transformers.json").write_text('{"prompts": {"q": "Find: "}}')
        self.assertIn("""'text.prompt="Find: "'""", self.train(2, "bare", ["text.pooling=cls"]))
        self.assertIn("is 'Find: '", self.train(0, "bare", ["text.pooling=cls", 'text.prompt="Find: "']))

    def test_names_a_model_that_does_not_exist(self) -> None:
        self.assertIn("has no such model", self.train(2, "owner/other"))


if __name__ == "__main__":
    unittest.main()
