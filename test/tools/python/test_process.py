"""Threads, signals, forks, and what the package loads."""

import ast
import contextlib
import inspect
import logging
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import PACKAGE, assert_same_model, train

import carl
from carl import _native

ENDLESS = {"train.max_steps": 10**9, "train.epochs": 10**4, "train.stop": "never"}


def python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-B", "-c", code, *arguments], capture_output=True, text=True, timeout=120
    )


def interrupt_in_training():
    """A `progress`, and a thread that runs Python while the engine trains, and then presses Ctrl-C."""
    training = threading.Event()

    def press():
        training.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()
    return lambda stage, fraction, detail: detail.startswith("step") and training.set()


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_training(papers):
    with pytest.raises(KeyboardInterrupt):
        train(papers, ENDLESS, progress=interrupt_in_training())


def test_ctrl_c_stops_work_that_never_calls_python():
    """Another thread feeds the pipe, so this also shows that the GIL is free."""
    os.mkfifo("endless")

    def feed():
        with Path("endless").open("wb", buffering=0) as pipe, contextlib.suppress(BrokenPipeError):
            pipe.write(b'{"title": "a"}\n' + b"\n" * 2**21)
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                pipe.write(b"\n" * 2**16)

    threading.Thread(target=feed, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        train("endless", progress=False)


def test_an_interrupted_run_resumes_to_the_same_model(papers):
    def stop(stage, fraction, detail):
        if stage == "training":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(papers, out="model", progress=stop)
    assert sorted(path.name for path in Path().iterdir()) == ["model.checkpoint"]
    assert any("Resuming" in note for note in train(papers, out="model", resume=True).notes)
    assert_same_model(train(papers), "model")
    assert any("finished already" in note for note in train(papers, out="model", resume=True).notes)


def test_ctrl_c_saves_the_steps_taken(papers):
    with pytest.raises(KeyboardInterrupt):
        train(papers, ENDLESS, out="model", progress=interrupt_in_training())
    assert re.search(rb"step \d+ of training", Path("model.checkpoint").read_bytes())


def test_a_warning_that_is_an_error_leaves_the_model_usable(model):
    before = list(model.search("galaxy"))
    with pytest.raises(carl.CarlWarning):
        model.extend({"id": "x", "title": "xyzzy"})
    assert "x" not in model.ids("paper")
    assert list(model.search("galaxy")) == before


def test_threads_share_a_model(model, folder, papers, later):
    def ask(of, paper):
        rows = of.search(node=f"author:{paper['authors'][0].lower()}")
        return list(rows), rows.notes, list(of.search(paper["title"])), of.embed(paper["title"]).tolist()

    asked = [paper for paper in papers[:100] if "authors" in paper]
    alone = carl.load(folder)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda paper: ask(model, paper), asked)) == [
            ask(alone, paper) for paper in asked
        ]
        jobs = [
            pool.submit(job, paper)
            for paper in later
            for job in (model.extend, lambda it: ask(model, asked[0]))
        ]
    assert all(job.result() for job in jobs)
    assert len(model.ids("paper")) == len(papers) + len(later)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_compute(papers):
    train(papers, threads=2)
    child = multiprocessing.get_context("fork").Process(
        target=train, args=[papers], kwargs={"threads": 2}, daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


@contextlib.contextmanager
def held_by_a_thread(model):
    """Another thread is in the middle of reading records for the model."""
    os.mkfifo("slow")
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(model.infer, "slow")
        with Path("slow").open("w") as pipe:
            yield
            pipe.write('{"title": "galaxy"}')
        assert job.result()["paper"].ids


def test_ctrl_c_ends_the_wait_for_a_turn(model):
    with held_by_a_thread(model), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        model.embed("galaxy")


def test_searches_wait_for_no_other_call(model):
    os.mkfifo("submission")
    expected = list(model.search("galaxy"))
    with held_by_a_thread(model), ThreadPoolExecutor(1) as pool:
        job = pool.submit(model.search, papers="submission")
        with Path("submission").open("w") as pipe:
            assert list(model.search("galaxy")) == expected
            pipe.write('{"title": "galaxy"}')
        assert len(job.result()) == 10


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_turn_that_can_never_come_is_an_error(model, caplog):
    def search_in_child():
        with pytest.raises(RuntimeError, match="fork"):
            model.embed("galaxy")
        assert model.search("galaxy")

    with held_by_a_thread(model):
        child = multiprocessing.get_context("fork").Process(target=search_in_child, daemon=True)
        child.start()
        child.join(120)
    assert child.exitcode == 0

    caplog.handler.emit = lambda record: model.embed("galaxy")
    with caplog.at_level(logging.INFO, "carl"), pytest.raises(RuntimeError, match="from within"):
        model.infer({"title": "galaxy"})
    del caplog.handler.emit


def test_python_may_end_while_daemon_threads_work(folder):
    done = python(
        f"""
import carl, sys, threading
model, started = carl.load(sys.argv[1]), threading.Event()
def search():
    while True: model.search("galaxy")
def train():
    carl.train(carl.synthetic_papers(100), settings={ENDLESS}, progress=lambda *it: it[2] and started.set())
for work in search, search, train: threading.Thread(target=work, daemon=True).start()
started.wait()""",
        folder,
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_it_needs_only_numpy_and_the_runtimes():
    done = python("""
import sys, numpy, json, csv, logging, tempfile, html, dataclasses
def loaded():
    return {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
before = loaded()
sys.modules.update(dict.fromkeys(["pandas", "polars", "pyarrow"]))
import carl
print(carl.train(carl.synthetic_papers(100), preset="fast").search("galaxy"), file=sys.stderr)
print(*loaded() - before)""")
    assert done.returncode == 0, done.stderr
    ours = {Path(path).name for path in done.stdout.split() if Path(path).is_relative_to(PACKAGE)}
    others = {Path(path).name.partition(".")[0] for path in done.stdout.split()} - {
        name.partition(".")[0] for name in ours
    }
    assert {"libz-carl.so.1", "libdeflate-carl.so.0"} < ours
    assert {name for name in others if name.startswith("lib")} <= {
        "libc",
        "libdl",
        "libm",
        "libpthread",
        "librt",
        "libresolv",
        "libstdc++",
        "libgcc_s",
    }


def test_the_launcher_starts_each_command():
    for path in (PACKAGE / "bin").iterdir():
        done = python(f"import carl_commands; carl_commands.{path.name.removeprefix('carl_')}()", "--version")
        assert done.stdout == f"CARL {carl.__version__}\n"


def test_the_cuda_module_finds_the_cublas_that_pip_puts_beside_the_package(tmp_path):
    modules = PACKAGE / "lib/carl"
    if not (modules / "cuda.so").exists():
        pytest.skip("this build has no CUDA back end")
    module = shutil.copytree(modules, tmp_path / "carl/lib/carl") / "cuda.so"
    name, major = re.search(r"libcublas\.so\.(\d+)", module.read_text("latin-1")).group(0, 1)
    library = tmp_path / f"nvidia/cu{major}/lib" / name
    library.parent.mkdir(parents=True)
    shutil.copy(modules / "cpu.so", library)  # any library serves
    listed = subprocess.check_output(["ldd", module], env={"PATH": os.environ["PATH"]}, text=True)
    assert Path(re.search(rf"{name} => (\S+)", listed)[1]).resolve() == library.resolve()


def test_stubs_and_docstrings_are_whole():
    def public(thing):
        return {name for name in vars(thing) if not name.startswith("_")}

    def declared(body):
        return {node.name: node for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}

    stub = declared(ast.parse((PACKAGE / "_native.pyi").read_text()).body)
    assert set(stub) == public(_native)
    assert set(declared(stub["Engine"].body)) == public(_native.Engine)
    assert (PACKAGE / "py.typed").exists()
    for thing in (getattr(carl, name) for name in carl.__all__):
        members = [getattr(thing, name) for name in public(thing)] if inspect.isclass(thing) else []
        assert all(
            each.__doc__ for each in (thing, *members) if callable(each) or isinstance(each, property)
        ), thing
