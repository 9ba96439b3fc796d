"""carl_train under Open MPI's mpirun. usage: ranks_test.py BUILD_DIR CLASS"""

import array
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from fake_card import install_with_card

BUILD = Path(sys.argv[1]).resolve()
TRAIN = str(BUILD / "bin/carl_train")
SMALL = ["--papers", "papers.jsonl", "--threads", "1", "--device", "cpu"]
for setting in ("model.dim=16", "text.max_tokens=8", "train.walks_per_step=8", "ranking.weights=none"):
    SMALL += ["--set", setting]
ON_ANY_DEVICE = [word if word != "cpu" else "auto" for word in SMALL]
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # MPI keeps memory
}
PATIENCE = 200  # seconds, after which a job has hung


def skip(why):
    print("SKIPPED:", why)
    sys.exit(77)


def mpirun(ranks):
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]


def steps(count):
    return ["--set", f"train.max_steps={count}"]


class Job(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        papers = subprocess.check_output([BUILD / "bin/carl_synth", "--papers", "400", "--authors", "300"])
        (self.folder / "papers.jsonl").write_bytes(papers)
        self.program = TRAIN

    def start(self, launcher, *flags, base=SMALL):
        job = subprocess.Popen(
            [*launcher, self.program, *base, *flags],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(job.communicate)
        self.addCleanup(job.terminate)
        return job

    def train(self, launcher, *flags, status=0, base=SMALL):
        job = self.start(launcher, *flags, base=base)
        log = job.communicate(timeout=PATIENCE)[0]
        self.assertEqual(job.returncode, status, log)
        return log

    def files(self, model):
        folder = self.folder / model
        return {path.relative_to(folder): hash(path.read_bytes()) for path in folder.rglob("*.*")}

    def cosine(self, first, second):
        """Between all the papers' vectors of two models."""
        a, b = ((self.folder / model / "paper.npy").read_bytes() for model in (first, second))
        a, b = (array.array("f", data[data.index(b"\n", 10) + 1 :]) for data in (a, b))
        return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


class OneMachine(Job):
    def ranks_of(self, job):
        found = {}
        for process in Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split():
            rank = re.search(rb"OMPI_COMM_WORLD_RANK=(\d+)", Path(f"/proc/{process}/environ").read_bytes())
            found[int(rank[1])] = int(process)
        return found

    def start_and_await_a_checkpoint(self, ranks, *flags, base=SMALL):
        job = self.start(mpirun(ranks), "--out", "model", "--checkpoint-every", "0.02", *flags, base=base)
        checkpoint = self.folder / "model.checkpoint"
        while not (checkpoint.exists() and re.search(rb"step \d+ of training", checkpoint.read_bytes())):
            self.assertIsNone(job.poll(), "it ended before any checkpoint")
            time.sleep(0.005)
        return job

    def test_a_killed_rank_ends_the_job_and_any_number_of_ranks_resume(self):
        length = [*steps(3001), "--set", "train.stop=never"]
        self.train(mpirun(2), "--out", "unbroken", *length)
        for victim, resumers in ((1, [2, 3]), (0, [1])):
            job = self.start_and_await_a_checkpoint(2, *length)
            os.kill(self.ranks_of(job)[victim], signal.SIGKILL)
            self.assertRegex(job.communicate(timeout=PATIENCE)[0], f"rank {victim} .* signal 9")
            self.assertNotEqual(job.returncode, 0)
            self.assertFalse((self.folder / "model").exists())
            saved = (self.folder / "model.checkpoint").read_bytes()
            for ranks in resumers:
                (self.folder / "model.checkpoint").write_bytes(saved)
                log = self.train(mpirun(ranks) if ranks > 1 else [], "--out", "model", "--resume", *length)
                self.assertRegex(log, r"Trained the last \d+ of 3001 steps")
                if ranks == 2:
                    self.assertEqual(self.files("model"), self.files("unbroken"))
                self.assertGreater(self.cosine("model", "unbroken"), 0.9)
                left = {path.name for path in self.folder.iterdir()}
                self.assertEqual(left, {"model", "papers.jsonl", "unbroken"})
                shutil.rmtree(self.folder / "model")

    def test_a_signal_to_any_rank_saves_a_checkpoint_and_the_shared_files_are_mapped(self):
        endless = [*steps(10**9), "--set", "train.stop=never"]
        job = self.start_and_await_a_checkpoint(2, *endless)
        ranks = self.ranks_of(job)
        self.assertRegex(Path(f"/proc/{ranks[1]}/maps").read_text(), r"(?s)(?=.*/content\n)(?=.*/walks-1\n)")
        os.kill(ranks[1], signal.SIGTERM)
        self.assertIn("Stopped, with model.checkpoint saved at step", job.communicate(timeout=PATIENCE)[0])

    def test_the_bytes_depend_on_no_number_of_threads_and_a_model_is_trained_further(self):
        self.assertIn("Chosen by", self.train(mpirun(3), "--out", "one", *steps(100)))
        two_threads = [word if word != "1" else "2" for word in SMALL]
        self.train(mpirun(3), "--out", "two", *steps(100), base=two_threads)
        self.assertEqual(self.files("one"), self.files("two"))
        log = self.train(mpirun(2), "--from", "one", "--out", "more", *steps(20), base=["--device", "cpu"])
        self.assertIn("Training on 2 ranks", log)
        self.assertTrue(0.9 < self.cosine("one", "more") < 0.99999)

    def test_the_cuda_path_on_the_emulator_agrees_with_the_cpu(self):
        self.train([], "--out", "start", *steps(10))
        flags = ["--from", "start", "--threads", "1", *steps(6), "--set", "train.walks_per_step=2"]
        flags += ["--set", "train.precision=fp32", "--set", "train.cpu_precision=fp32"]
        self.train(mpirun(3), "--out", "cpu", "--device", "cpu", base=flags)
        self.train([], "--out", "alone", "--device", "cpu", base=flags)
        log = self.train(mpirun(3), "--out", "emulated", "--device", "emulator", base=flags)
        self.assertIn("through the host's memory", log)
        self.assertLess(1 - self.cosine("cpu", "emulated"), (1 - self.cosine("cpu", "alone")) / 50)

    def with_cards(self):
        """A launcher's command that gives each of two ranks a card."""
        variables = install_with_card(BUILD, self.folder)
        self.program = self.folder / "bin/carl_train"
        return [*mpirun(2), "env", *(f"{name}={value}" for name, value in variables.items())]

    def test_without_libnccl_the_rows_of_cards_go_through_mpi(self):
        launcher = self.with_cards()
        module = shutil.copy(BUILD / "lib/carl/cpu.so", self.folder / "lib/carl/nccl.so")
        subprocess.run(["patchelf", "--add-needed", "libnccl.so.0", module], check=True)
        log = self.train(launcher, "--out", "model", *steps(2), base=ON_ANY_DEVICE)
        self.assertIn("MPI, through the host's memory, as rank 0 has no NCCL", log)

    def test_broken_cards_give_way_to_the_cpu_together_and_one_alone_ends_the_job(self):
        launcher = self.with_cards()
        flags = ["--out", "model", *steps(2)]
        log = self.train([*launcher, "CARL_EMULATED_FAULT=join"], *flags, base=ON_ANY_DEVICE)
        self.assertEqual(log.count("failed its check"), 2)
        one = ["sh", "-c", '[ $OMPI_COMM_WORLD_RANK = 0 ] || export CARL_EMULATED_FAULT=join; exec "$0" "$@"']
        job = self.start([*launcher, *one], *flags, base=ON_ANY_DEVICE)
        self.assertRegex(
            job.communicate(timeout=PATIENCE)[0], "(?s)(?=.*failed its check)(?=.*rank 1 has none)"
        )
        self.assertNotEqual(job.returncode, 0)

    def test_an_mpi_without_threads_is_refused(self):
        # This stands before MPI's own function, and asks it for MPI_THREAD_SINGLE.
        shim = "int PMPI_Init_thread(); int MPI_Init_thread(int* c, char*** v, int r, int* p) {"
        shim += "return PMPI_Init_thread(c, v, 0, p); }"
        compiler = ["mpicc", "-shared", "-fPIC", "-x", "c", "-", "-o", self.folder / "single.so"]
        subprocess.run(compiler, input=shim, text=True, check=True)
        launcher = [*mpirun(2), "env", "LD_PRELOAD=./single.so"]
        self.assertIn("needs MPI_THREAD_FUNNELED", self.train(launcher, "--out", "model", status=1))

    def test_bad_input_is_named_once(self):
        (self.folder / "papers.jsonl").write_text('{"id": "a", "title": "A"}\n{"id"\n')
        for flags, message in (([], "papers.jsonl:2"), (["--preset", "deepwalk"], "without a launcher")):
            self.assertEqual(self.train(mpirun(2), "--out", "model", *flags, status=2).count(message), 1)

    def test_ranks_with_different_arguments_train_alone_or_are_refused(self):
        sweep = [*mpirun(2), "sh", "-c", 'exec "$0" "$@" --out model-$OMPI_COMM_WORLD_RANK']
        self.assertIn("give --alone", self.train(sweep, *steps(5), status=2))
        self.train(sweep, *steps(5), "--alone")
        self.assertEqual(self.cosine("model-0", "model-1"), self.cosine("model-0", "model-0"))

    def test_a_single_process_loads_no_mpi(self):
        self.assertNotIn("libmpi", self.train(["env", "LD_DEBUG=files"], "--dry-run"))
        self.assertIn("libmpi", self.train([*mpirun(2), "env", "LD_DEBUG=files"], "--dry-run", "--out", "m"))


class Namespaces(Job):
    """Two hosts, each a network namespace with a name of its own, and a virtual cable between them."""

    def test_ranks_on_two_hosts_give_the_bytes_of_ranks_on_one(self):
        first, second = (f"carl-test-{os.getpid()}-{host}" for host in (1, 2))
        for name in (first, second):
            subprocess.run(["ip", "netns", "add", name], check=True)
            self.addCleanup(subprocess.run, ["ip", "netns", "delete", name], check=True)
        commands = [f"-n {first} link add cable type veth peer name cable netns {second}"]
        for host, name in enumerate((first, second), 1):
            commands += [f"-n {name} address add 192.0.2.{host}/24 dev cable"]
            commands += [f"-n {name} link set {link} up" for link in ("lo", "cable")]
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        remote_shell = self.folder / "remote.sh"
        remote_shell.write_text(
            f'shift\nexec ip netns exec {second} unshare --uts sh -c "hostname second; $*"\n'
        )

        launcher = ["ip", "netns", "exec", first, *mpirun(2), "--host", "localhost,192.0.2.2"]
        launcher += ["--mca", "plm_rsh_agent", f"sh {remote_shell}", "--mca", "btl", "tcp,self"]
        self.train(launcher, "--out", "apart", *steps(200))
        counter = ["ip", "netns", "exec", second, "cat", "/sys/class/net/cable/statistics/rx_bytes"]
        self.assertGreater(int(subprocess.check_output(counter)), 1_000_000)
        self.train(mpirun(2), "--out", "together", *steps(200))
        self.assertEqual(self.files("apart"), self.files("together"))


if __name__ == "__main__":
    if not (BUILD / "lib/carl/mpi.so").exists() or not shutil.which("mpirun"):
        skip("this build has no module for MPI, or there is no mpirun")
    if sys.argv[2] == "Namespaces":
        probe = "unshare --net --uts --mount ip link add name one type veth peer name two"
        if subprocess.run(["sh", "-c", probe], check=False).returncode != 0:
            skip("this user cannot make network namespaces")
    unittest.main(argv=[sys.argv[0], sys.argv[2]])
