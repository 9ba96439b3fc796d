"""What the commands do about a GPU that is broken. usage: gpu_test.py BUILD_DIR"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from fake_card import install_with_card

BUILD = Path(sys.argv[1]).resolve()
ENCODER = Path(__file__).resolve().parents[1] / "core/pretrained/bert"
SHORT = ["train.max_steps=3", "train.walks_per_step=2", "text.max_tokens=4", "words.epochs=1"]
GRU = ["--set", "text.encoder=gru+bag"]


def settings(assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


class BrokenCard(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = os.environ | install_with_card(BUILD, self.folder)
        for name, seed in (("papers", "1"), ("new", "2")):
            synth = [BUILD / "bin/carl_synth", "--papers", "40", "--authors", "30", "--seed", seed]
            papers = subprocess.check_output(synth).replace(b"synthetic-", f"{name}-".encode())
            (self.folder / f"{name}.jsonl").write_bytes(papers)

    def call(self, command, device, status=0, **variables):
        done = subprocess.run(
            [self.folder / "bin" / command[0], *command[1:], "--threads", "1", "--device", device],
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def take(self, output):
        """The bytes of a file or of a folder's files, which it removes."""
        path = self.folder / output
        contents = {file: file.read_bytes() for file in (path.rglob("*.*") if path.is_dir() else [path])}
        subprocess.run(["rm", "-rf", path], check=True)
        return contents

    def break_each_kernel(self, command, output, among, idle=()):
        """Each instance of a kernel that the command launches is broken in turn, as are cuBLAS and CUB."""
        self.call(command, "cpu")
        sound = self.take(output)
        self.assertNotIn("failed its check", self.call(command, "auto", CARL_EMULATED_LOG="used"))
        self.take(output)
        used = (self.folder / "used").read_text().split()
        self.take("used")
        self.assertLessEqual(set(among), {name.partition("+")[0] for name in used})
        for fault in sorted({*used, "all"} - set(idle)):
            with self.subTest(fault):
                said = self.call(command, "cuda", status=1, CARL_EMULATED_FAULT=fault)
                self.assertIn("failed its check", said)
                self.assertFalse((self.folder / output).exists())
                said = self.call(command, "auto", CARL_EMULATED_FAULT=fault)
                self.assertRegex(said, r"warning: .* failed its check: .+\. The CPU takes its place")
                self.assertTrue(self.take(output) == sound, "the result is not the CPU's")

    @staticmethod
    def training(*flags):
        return ["carl_train", "--papers", "papers.jsonl", "--out", "model", *settings(SHORT), *flags]

    def test_default(self):
        among = [
            "half_forward",
            "half_backward",
            "list_entries",
            "differentiate_scores",
            "update_rows",
            "gemm",
        ]
        self.break_each_kernel(self.training(*GRU), "model", among)

    def test_paper(self):
        among = ["half_backward", "score_triplets", "differentiate_sequences", "sort"]
        self.break_each_kernel(self.training("--preset", "paper"), "model", among)

    def test_deepwalk(self):
        self.break_each_kernel(self.training("--preset", "deepwalk"), "model", ["differentiate_sequences"])

    def test_encoder(self):
        among = ["attend", "activate", "add_and_normalise", "scatter"]
        self.break_each_kernel(self.training("--encoder", ENCODER), "model", among)

    def test_regulariser_in_fp32_at_an_odd_dimension(self):
        flags = settings(["model.objective=hsg-sr", "model.dim=7", "train.precision=fp32"])
        self.break_each_kernel(self.training(*flags), "model", ["pull_together", "float_backward"])

    def test_line_whose_halves_are_odd(self):
        flags = ["--preset", "line", *settings(["model.dim=12", "walks.hubs=[venue]"])]
        self.break_each_kernel(self.training(*flags), "model", ["differentiate_sequences", "update_rows"])

    def test_new_nodes_and_the_map(self):
        self.call(self.training(*GRU), "cpu")
        infer = ["carl_infer", "model", "--papers", "new.jsonl", "--extend", "more"]
        self.break_each_kernel(infer, "more", ["half_forward"])
        # Opening a card zeroes the memory for losses, of which the map has none.
        export = ["carl_export", "model", "--map", "map.html"]
        self.break_each_kernel(export, "map.html", ["gemm", "join"], idle=["zero"])

    def test_a_graph_that_keeps_its_first_arguments_fails_the_check(self):
        said = self.call(self.training(), "cuda", status=1, CARL_EMULATED_FAULT="update")
        self.assertIn("when a step was repeated", said)

    def test_a_card_is_kept_if_it_only_lacks_graphs_or_a_kernel_that_the_run_does_not_use(self):
        for fault in ("capture", "half_forward"):
            said = self.call(self.training("--preset", "fast"), "auto", CARL_EMULATED_FAULT=fault)
            self.assertIn("Running on CUDA", said)
            self.assertEqual("without CUDA graphs" in said, fault == "capture")

    def test_a_missing_cublas_is_named_with_its_remedy(self):
        module = self.folder / "lib/carl/cuda.so"
        subprocess.run(["patchelf", "--add-needed", "libcublas.so.0", module], check=True)
        self.assertRegex(self.call(self.training(), "auto"), r"Running on CPU .*carl-embeddings\[cuda\]")
        self.assertIn("carl-embeddings[cuda]", self.call(self.training(), "cuda", status=2))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
