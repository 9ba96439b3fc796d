"""The tables of docs/method/performance.md, but for those of a GPU. They need an idle machine."""

import json
import re
import sys
from pathlib import Path

import recommending
from figure_runs import MINILM, SOURCE, Record, Runs, json_lines
from measuring import Argument, Run, markdown, run

WITH_PEERS = ("--peers", "--python", sys.executable)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def score_against_time(runs: Runs) -> str:
    """It also draws the picture."""
    results = []
    for task in (
        recommending.collaborators_task("hep-th", runs.papers_file("hepth"), 2001, runs.work),
        recommending.items_task("Gowalla", runs.data / "ranking/gowalla", runs.work),
    ):
        points = [
            recommending.time_carl(runs.programs, preset, task, runs.work) for preset in ("default", "fast")
        ]
        points += [recommending.time_peer(method, task, runs.work) for method in recommending.PEERS]
        results.append((task, points))
    recommending.draw(results, SOURCE / "docs/images/score-and-time.png")
    rows = [
        [
            hepth.method,
            f"{hepth.ndcg:.3f}",
            duration(hepth.seconds),
            f"{gowalla.ndcg:.3f}",
            duration(gowalla.seconds),
        ]
        for hepth, gowalla in zip(results[0][1], results[1][1], strict=True)
    ]
    return markdown(["method", "hep-th, nDCG@10", "time", "Gowalla, nDCG@20", "time"], rows)


def synthetic_papers(runs: Runs, *flags: Argument) -> Path:
    """With AMiner-II's counts, unless the flags say otherwise."""
    path = runs.place_for("synthetic", *flags).with_suffix(".jsonl")
    if not path.exists():
        path.write_text(
            run(runs.programs / "carl_synth", "--preset", "aminer-2", *flags).output, encoding="utf-8"
        )
    return path


def timed_training(runs: Runs, *flags: Argument) -> tuple[Run, Path]:
    model = runs.place_for("timed", *flags)
    return runs.carl("carl_train", *flags, "--out", model), model


def large_training(runs: Runs) -> tuple[Run, Path]:
    return timed_training(runs, "--papers", synthetic_papers(runs), "--preset", "fast")


def whole_runs(runs: Runs) -> str:
    hepth = runs.papers_before("hepth", 2001)
    trainings = [
        (
            "hep-th before 2001, 22,071 papers",
            f"`{preset}`",
            timed_training(runs, "--papers", hepth, "--preset", preset),
        )
        for preset in ("default", "fast", "paper")
    ]
    trainings += [
        (
            "a Web of Science export, 5,022 papers",
            "`default`",
            timed_training(runs, "--papers", *runs.wos_files()),
        ),
        (
            "synthetic, 48,344 papers",
            "`fast`",
            timed_training(runs, "--papers", synthetic_papers(runs, "--papers", 48_344), "--preset", "fast"),
        ),
        ("synthetic, 483,449 papers", "`fast`", large_training(runs)),
    ]
    rows = [
        [data, preset, duration(done.seconds), f"{done.megabytes:,.0f} MB"]
        for data, preset, (done, _) in trainings
    ]
    return markdown(["data", "preset", "time", "peak memory"], rows, grouped=True)


def stages(runs: Runs) -> str:
    printed = large_training(runs)[0].output
    return markdown(["stage", "seconds"], re.findall(r"(?m)^  (\S.*?) +([\d.]+) s$", printed))


def memory_estimate(runs: Runs) -> str:
    rows = []
    for preset in ("default", "deepwalk"):
        flags = (
            "--papers",
            runs.papers_file("hepth"),
            "--preset",
            preset,
            "--threads",
            1,
            "--set",
            "train.max_steps=20",
        )
        printed = timed_training(runs, *flags, "--dry-run")[0].output
        (estimate,) = re.findall(r"needs about (.+?) of memory", printed)
        rows.append([f"`{preset}`", estimate, f"{timed_training(runs, *flags)[0].megabytes:,.0f} MB"])
    return markdown(["preset", "estimate", "measured peak"], rows)


def benchmarks(runs: Runs, *flags: Argument) -> list[Record]:
    printed = runs.carl("carl_bench", "--device", "cpu", "--json", *flags).output
    results: list[Record] = json.loads(printed)["results"]
    return results


def beside_peers(results: list[Record]) -> str:
    rows = []
    for result in results:
        for peer in result["peers"]:
            if "not_run" in peer:
                sys.exit(f"{peer['name']} has not run: {peer['not_run']}")
            theirs = f"{peer['name']}, {duration(peer['seconds'])}"
            rows.append(
                [
                    f"{result['name']}: {result['shape']}",
                    duration(result["seconds"]),
                    theirs,
                    f"{peer['speedup']:.1f}",
                ]
            )
    return markdown(["work", "CARL", "peer", "times as fast"], rows, grouped=True)


def peers(runs: Runs) -> str:
    return beside_peers(benchmarks(runs, *WITH_PEERS, "--only", "gru", "step", "word2vec", "skip-gram"))


def kernels(runs: Runs) -> str:
    results = benchmarks(
        runs, "--fp32", "--only", "gru", "triplet", "softmax", "regulariser", "adam", "top-k"
    )
    rows = [
        [
            result["name"],
            result["shape"],
            duration(result["seconds"]),
            f"{result['share_of_roof']:.0%} of {result['roof']}",
        ]
        for result in results
        if result["roof"] and result["name"] != "GRU both"
    ]
    return markdown(["kernel", "shape", "median", "share of the roof"], rows)


def pretrained_encoder(runs: Runs) -> str:
    from huggingface_hub import hf_hub_download

    graph = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    flags = ("--encoder", MINILM, "--onnx", graph, "--papers", runs.papers_file("vis"))
    return beside_peers(benchmarks(runs, *WITH_PEERS, "--only", "sentences", *flags))


def ranks(runs: Runs, count: int, *flags: Argument) -> list[Record]:
    """One process, and then so many ranks."""
    out = ("--out", runs.work / "of-ranks", "--force")
    return json_lines(runs.script("ranks.py", runs.programs, 1, count, "--", *flags, *out))


def time_of_ranks(runs: Runs) -> str:
    rows = []
    for title, encoder in [("without the GRU", "bag"), ("with the GRU", "gru+bag")]:
        flags = ("--preset", "fast", "--set", f"text.encoder={encoder}", "--threads", 1)
        one, two = ranks(runs, 2, "--papers", runs.papers_before("hepth", 2001), *flags)
        in_training = one["training_seconds"] / two["training_seconds"]
        rows.append([title, duration(one["seconds"]), duration(two["seconds"]), f"{in_training:.2f}"])
    return markdown(["", "one process", "two ranks", "times as fast in training alone"], rows)


def memory_of_ranks(runs: Runs) -> str:
    one, four = ranks(
        runs, 4, "--papers", synthetic_papers(runs), "--preset", "fast", "--set", "train.max_steps=40"
    )
    rows = []
    for kind in ("private", "resident"):
        root, *workers = four[f"{kind}_megabytes"]
        rows.append(
            [
                f"{kind} memory",
                *(f"{peak:,} MB" for peak in (one[f"{kind}_megabytes"][0], root, max(workers))),
            ]
        )
    return markdown(["peak", "one process", "rank 0 of four", "each other rank"], rows)


def searches(runs: Runs) -> str:
    models = (runs.model_before("hepth", 2001), large_training(runs)[1])
    small, large = (json.loads(runs.script("answers.py", runs.programs, model)) for model in models)
    return markdown(
        ["median", "hep-th", "483,449 synthetic papers"],
        [[kind, duration(small[kind]), duration(large[kind])] for kind in small],
    )


def from_python(runs: Runs) -> str:
    return runs.script(
        "python_query.py", runs.model_before("hepth", 2001), "--program", runs.programs / "carl_bench_query"
    )


def server(runs: Runs) -> str:
    return runs.script("serving.py", runs.build, runs.model("--papers", *runs.wos_files()))


def updates(runs: Runs) -> str:
    _, *rows = (line.split("\t") for line in runs.script("updates.sh").splitlines())
    return markdown(
        ["papers", "`carl_infer --extend`", "`carl_edit --replace`", "`carl_edit --remove`"], rows
    )


def new_papers(runs: Runs) -> str:
    model = runs.model_before("hepth", 2001)
    papers = runs.file_of("hepth-2001", (paper for paper in runs.papers("hepth") if paper["year"] == 2001))
    commands: dict[str, tuple[Argument, ...]] = {
        "`carl_infer --out`": (runs.programs / "carl_infer", model, "--out"),
        "`carl_infer --extend`": (runs.programs / "carl_infer", model, "--extend"),
        "`carl_train --from`": (runs.programs / "carl_train", "--from", model, "--out"),
    }
    times = [
        runs.once(*command, runs.place_for(title), "--papers", papers).seconds
        for title, command in commands.items()
    ]
    return markdown(commands, [map(duration, times)])


def the_map(runs: Runs) -> str:
    page = runs.work / "map.html"
    done = runs.carl("carl_export", runs.model_before("hepth", 2001), "--map", page)
    kept, by_pca = re.findall(r"\d+%", done.output)[-2:]
    header = ["neighbours that the map keeps", "that a PCA keeps", "time", "the page's size"]
    return markdown(header, [[kept, by_pca, duration(done.seconds), f"{page.stat().st_size / 1e6:.1f} MB"]])


def conference(runs: Runs) -> str:
    seconds, kibibytes = re.findall(r"([\d.]+) s, (\d+) kB at the peak", runs.script("conference.sh"))[0]
    return markdown(
        ["time", "peak memory"], [[duration(float(seconds)), f"{int(kibibytes) * 1024 / 1e6:,.0f} MB"]]
    )


TABLES = [
    score_against_time,
    whole_runs,
    stages,
    memory_estimate,
    peers,
    kernels,
    pretrained_encoder,
    time_of_ranks,
    memory_of_ranks,
    searches,
    from_python,
    server,
    updates,
    new_papers,
    the_map,
    conference,
]
