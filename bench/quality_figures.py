"""The tables of docs/method/results.md and docs/method/paper.md."""

import json
import random
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

from figure_runs import MINILM, Record, Runs, json_lines
from measuring import Argument, markdown

LISTS = ["references", "authors", "experts", "venue", "collaborators", "related", "title"]
VECTOR_SCORES = {
    "link accuracy": "link_accuracy",
    "link AUC": "link_auc",
    "link matched": "link_matched_hit@10",
    "co-cited": "cocited_hit@10",
    "co-cited matched": "cocited_matched_hit@10",
    "venue": "venue_recall@5",
    "cold": "cold_hit@10",
    "cold matched": "cold_matched_hit@10",
}
TITLES = {"hepth": "hep-th", "vis": "VIS"}
NETWORKS_WITH_CLASSES = {"acm": "ACM", "aminer": "AMiner", "academic": "Academic"}
FAST = ("--preset", "fast")
WITH_MINILM = ("--encoder", MINILM)


def decimal(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}".removeprefix("0").removesuffix(".000")


def cells(scores: Record, keys: Iterable[str]) -> list[str]:
    return [decimal(scores.get(key)) for key in keys]


def by_label(sheet: Record) -> dict[str, Record]:
    """The scores in the JSON of carl_eval."""
    return {entry["label"]: entry["scores"] for entry in sheet["entries"]}


def list_scores(runs: Runs, name: str, year: int, model: Path, rank: str = "learned") -> Record:
    flags = ("--model", model, f"--search=--rank {rank}")
    return runs.scorer("lists.py", runs.programs, runs.papers_file(name), year, *flags)[0]


def best_baselines(runs: Runs, name: str, year: int) -> Record:
    best: Record = {}
    for result in runs.scorer("list_baselines.py", runs.papers_file(name), year):
        best[result["task"]] = max(best.get(result["task"], 0), result["ndcg@10"])
    return best


def first_ten(runs: Runs) -> str:
    rows = []
    for name, year, is_main in [
        ("hepth", 2001, True),
        ("vis", 2018, True),
        ("hepth", 1997, False),
        ("vis", 2014, False),
    ]:
        default = runs.model_before(name, year)
        methods = {"**default**": list_scores(runs, name, year, default)}
        if is_main:
            methods["`fast`"] = list_scores(runs, name, year, runs.model_before(name, year, *FAST))
            methods["default, `--rank cosine`"] = list_scores(runs, name, year, default, "cosine")
        if is_main and name == "vis":
            with_encoder = runs.model_before(name, year, *WITH_MINILM)
            methods["default, with MiniLM"] = list_scores(runs, name, year, with_encoder)
        methods["best baseline"] = best_baselines(runs, name, year)
        rows += [
            [f"{TITLES[name]}, {year}", method, *cells(scores, LISTS)] for method, scores in methods.items()
        ]
    return markdown(["data", "method", *LISTS], rows, grouped=True)


def evaluation(runs: Runs, data: list[Argument], year: int, *flags: Argument) -> Record:
    model = runs.model(*data, "--set", f"data.before={year}")
    sheet: Record = json.loads(
        runs.carl("carl_eval", "score", model, *data, "--split", year, "--json", *flags).output
    )
    return sheet


def lists_of_evaluation(sheet: Record, tasks: dict[str, str]) -> str:
    carl, bm25, counting = by_label(sheet["lists"]).values()
    rows = []
    for title, task in tasks.items():
        key = f"{task}_ndcg@10"
        rows.append([title, *map(decimal, (carl[key], carl[f"{key}_by_cosine"], bm25[key], counting[key]))])
    return markdown(["list", "CARL", "by cosine", "BM25 with votes", "counting"], rows)


def web_of_science(runs: Runs) -> str:
    tasks = {
        "references": "paper_text_paper_cites",
        "authors": "paper_text_author_writes",
        "experts": "paper_words_author_writes",
        "venue": "paper_text_venue_appears_in",
        "collaborators": "author_node_peers_writes",
        "related": "paper_node_peers_cites",
    }
    return lists_of_evaluation(
        evaluation(runs, ["--papers", *runs.wos_files()], 2018, "--tasks", "lists"), tasks
    )


def films(runs: Runs) -> str:
    tasks = {
        "a summary's cast": "film_text_actor_cast",
        "a title's cast": "film_words_actor_cast",
        "a summary's genres": "film_text_genre_genre",
        "an actor's new co-stars": "actor_node_peers_cast",
    }
    return lists_of_evaluation(evaluation(runs, [runs.films_config()], 2018), tasks)


def public_rankings(runs: Runs) -> str:
    rows = []
    for title, name, score, k in [
        ("LastFM, nDCG@10", "lastfm", "ndcg", 10),
        ("Gowalla, nDCG@20", "gowalla", "ndcg", 20),
        ("CiteULike, Recall@50", "citeulike", "recall", 50),
    ]:
        (result,) = runs.scorer("rankings.py", runs.programs, runs.data / "ranking" / name, k)
        rows.append([title, decimal(result["learned"][score]), decimal(result["cosine"][score])])
    for title, flags in [("SciFact, nDCG@10", ()), ("the same, with MiniLM", ("--", *WITH_MINILM))]:
        (result,) = runs.scorer("retrieval.py", runs.programs, runs.data / "ranking/scifact", *flags)
        rows.append([title, *cells(result, ["learned", "cosine"])])
    return markdown(["data and score", "CARL", "by cosine"], rows)


def expertise(runs: Runs) -> str:
    rows = [
        [method, decimal(runs.scorer("expertise.py", runs.programs, *flags)[0]["loss"])]
        for method, flags in [("CARL", ()), ("CARL, with MiniLM", ("--", *WITH_MINILM))]
    ]
    return markdown(["method", "loss"], rows)


def conflicts(runs: Runs) -> str:
    rows = []
    for title, files in [("VIS", [runs.papers_file("vis")]), ("Web of Science", runs.wos_files())]:
        printed = runs.script("conflicts.py", runs.programs, *files)
        rows.append(
            [title, *re.findall(r"(\d+) true conflicts, (\d+) missed\n\d+ false \((\S+)", printed)[0]]
        )
    return markdown(["data", "true conflicts", "missed", "false, as a share of all pairs"], rows)


def merging_names(runs: Runs) -> str:
    printed = runs.carl("carl_test_read", "[merges]").output
    rows = re.findall(
        r"(?m)^(.+): \d+ merges, of which (\d+) can be judged: (\d+) wrong .*; (\d+) missed", printed
    )
    return markdown(["data", "merges that can be judged", "wrong", "missed"], rows)


def vector_scores(runs: Runs, name: str, year: int, model: Path, with_text: bool = True) -> Record:
    flags: list[Argument] = []
    if with_text:
        later = [paper for paper in runs.papers(name) if paper["year"] >= year]
        texts = runs.file_of(
            f"{name}-texts-{year}",
            ({key: paper[key] for key in ("id", "title", "abstract")} for paper in later),
        )
        flags = ["--new", runs.made_by("carl_infer", model, "--papers", texts)]
    return runs.scorer("judge.py", runs.papers_file(name), year, model, *flags)[0]


def vectors(runs: Runs) -> str:
    baselines = {"deepwalk": "DeepWalk", "lsa": "LSA", "busiest venues": "the busiest venues"}
    baselines |= {"deepwalk+propagation": "DeepWalk, propagated", "lsa+propagation": "LSA, propagated"}
    rows = []
    for name, year in [("hepth", 2001), ("vis", 2018)]:
        without_text = runs.model_before(name, year, "--set", "text.encoder=none")
        methods = {
            "**default**": vector_scores(runs, name, year, runs.model_before(name, year)),
            "`fast`": vector_scores(runs, name, year, runs.model_before(name, year, *FAST)),
            "default, without text": vector_scores(runs, name, year, without_text, with_text=False),
        }
        for result in runs.scorer("baselines.py", runs.papers_file(name), year):
            if result["method"] in baselines and result.keys() & VECTOR_SCORES.values():
                methods[baselines[result["method"]]] = result
        rows += [
            [TITLES[name], method, *cells(scores, VECTOR_SCORES.values())]
            for method, scores in methods.items()
        ]
    return markdown(["data", "method", *VECTOR_SCORES], rows, grouped=True)


def classes(runs: Runs) -> str:
    def cell(name: str, settings: list[tuple[Argument, ...]]) -> str:
        folder = runs.data / "classes" / name
        results = [runs.scorer("classes.py", runs.programs, folder, "--", *flags)[0] for flags in settings]
        return " / ".join(
            f"{statistics.mean(one[key] for one in results):.1f}" for key in ("macro_f1", "nmi")
        )

    methods: dict[str, list[tuple[Argument, ...]]] = {
        "**default**": [("--seed", seed) for seed in (1, 2, 3)],
        "`deepwalk`": [("--preset", "deepwalk")],
    }
    rows = [
        [method, *(cell(name, settings) for name in NETWORKS_WITH_CLASSES)]
        for method, settings in methods.items()
    ]
    return markdown(["method", *NETWORKS_WITH_CLASSES.values()], rows)


def topics(runs: Runs) -> str:
    rows = []
    for name, title in NETWORKS_WITH_CLASSES.items():
        folder = runs.data / "classes" / name
        model = runs.model(folder / "carl.yaml")
        result = json.loads(
            runs.script("topics.py", runs.programs, model, "--labels", folder / "labels.tsv.gz")
        )
        rows.append([title, result["topics"], f"{result['nmi']:.0%}", f"{result['purity']:.0%}"])
    return markdown(["network", "topics", "NMI", "purity"], rows)


def off_subject(runs: Runs) -> str:
    wos = runs.wos_files()
    models = {
        "hep-th": runs.model_before("hepth", 2001),
        "VIS": runs.model_before("vis", 2018),
        "Web of Science": runs.model("--papers", *wos, "--set", "data.before=2018"),
    }
    data = {
        "hep-th": ([runs.papers_file("hepth")], 2001),
        "VIS": ([runs.papers_file("vis")], 2018),
        "Web of Science": (wos, 2018),
    }
    title_files = []
    for name, (files, year) in data.items():
        split = runs.made_by("carl_eval", "split", "--papers", *files, "--split", year)
        later = json_lines((split / "new.jsonl").read_text(encoding="utf-8"))
        title_files.append(runs.work / f"{name}.txt")
        titles = (" ".join(paper["title"].split()) + "\n" for paper in random.Random(0).sample(later, 300))
        title_files[-1].write_text("".join(titles), encoding="utf-8")
    rows = []
    for name, model in models.items():
        results = json_lines(runs.script("topics.py", runs.programs, model, "--texts", *title_files))
        rows.append([name, *(f"{result['flagged']:.0%}" for result in results)])
    return markdown(["model", *(f"titles of {name}" for name in data)], rows)


def screening(runs: Runs) -> str:
    results = runs.scorer("screening.py", runs.programs, runs.model("--papers", *runs.wos_files()))
    rows = [
        [subject, result["relevant"], f"{result['carl']:.1f}", f"{result['svm']:.1f}"]
        for subject, result in zip(["ageing", "climate", "disease and parasites"], results, strict=True)
    ]
    return markdown(["subject", "to be found", "CARL", "SVM"], rows)


def learned_and_cosine(runs: Runs, models: dict[str, Path]) -> str:
    """For models of hep-th before 2001."""
    columns = ["references", "authors", "collaborators", "related"]
    rows = []
    for title, model in models.items():
        learned, cosine = (
            cells(list_scores(runs, "hepth", 2001, model, rank), columns) for rank in ("learned", "cosine")
        )
        rows.append([title, *map(" / ".join, zip(learned, cosine, strict=True))])
    return markdown(["model", *columns], rows)


def ablations(runs: Runs) -> str:
    settings = [
        "train.max_steps=1",
        "words.train=false",
        "text.encoder=gru+bag",
        "finish.activity=0",
        "train.cpu_precision=fp32",
    ]
    models = {f"`{setting}`": runs.model_before("hepth", 2001, "--set", setting) for setting in settings}
    models["two ranks"] = runs.place_for("two ranks")
    training = ("--papers", runs.papers_before("hepth", 2001), "--threads", 1, "--out", models["two ranks"])
    runs.once("mpirun", "-n", 2, runs.programs / "carl_train", *training)
    return learned_and_cosine(runs, models)


def further_training(runs: Runs) -> str:
    old = runs.model_before("hepth", 2000)
    earlier = json_lines(runs.papers_before("hepth", 2001).read_text())
    new = runs.file_of("hepth-2000", (paper for paper in earlier if paper["year"] == 2000))
    extended = runs.place_for("extended")
    runs.carl("carl_infer", old, "--papers", new, "--extend", extended)
    return learned_and_cosine(
        runs, {"`--from`": runs.model("--from", old, "--papers", new), "`--extend`": extended}
    )


def hepth_evaluation(runs: Runs, *flags: Argument) -> list[Record]:
    """The scores of the default model, and then of popularity."""
    test = ("--papers", runs.papers_file("hepth"), "--split", 2001, "--json", *flags)
    sheet = json.loads(runs.carl("carl_eval", "score", runs.model_before("hepth", 2001), *test).output)
    return list(by_label(sheet).values())


def new_authors(runs: Runs) -> str:
    scores = ["new_author_hit@10", "new_author_matched_hit@10"]
    results = {
        method: hepth_evaluation(runs, "--tasks", "new_author", "--method", method)
        for method in ("peers", "walks", "mean")
    }
    rows = [[f"`{method}`", *cells(result[0], scores)] for method, result in results.items()]
    rows.append(["popularity", *cells(results["peers"][-1], scores)])
    return markdown(["method", "plain negatives", "matched negatives"], rows)


def agreement(runs: Runs) -> str:
    ours = hepth_evaluation(runs, "--tasks", "link,cocited,venue,cold")[0]
    theirs = vector_scores(runs, "hepth", 2001, runs.model_before("hepth", 2001))
    return markdown(
        VECTOR_SCORES, [[f"{abs(ours[key] - theirs[key]):.3f}" for key in VECTOR_SCORES.values()]]
    )


def experiment(runs: Runs, verb: str, *flags: Argument) -> str:
    test = (
        "--papers",
        runs.papers_file("hepth"),
        "--split",
        2001,
        "--tasks",
        "link,cocited,venue,cold",
        "--seeds",
        1,
    )
    folder = runs.made_by("carl_eval", verb, *test, *flags)
    rows = []
    for entry in json.loads((folder / f"{verb}.json").read_text(encoding="utf-8"))["entries"]:
        label = "=".join(filter(None, (entry["key"], entry["label"])))
        if entry["key"] or verb == "compare":
            rows.append([f"`{label}`", *cells(entry["scores"], VECTOR_SCORES.values())])
    return markdown(["run", *VECTOR_SCORES], rows)


def paper_methods(runs: Runs) -> str:
    methods = "deepwalk,line,node2vec,metapath2vec,hsg-sr-rw,hsg-sr-mw,se-hsg-rw,se-hsg-mw,popularity"
    return experiment(runs, "compare", "--methods", methods)


def paper_sweeps(runs: Runs) -> str:
    return experiment(
        runs, "sweep", "--preset", "paper", "--vary", "walks.window=1,3", "--vary", "model.dim=16,64"
    )


TABLES = [
    first_ten,
    web_of_science,
    films,
    public_rankings,
    expertise,
    conflicts,
    merging_names,
    vectors,
    classes,
    topics,
    off_subject,
    screening,
    ablations,
    further_training,
    new_authors,
    agreement,
    paper_methods,
    paper_sweeps,
]
