"""The JSON interface of carl_serve, its guards, and how it follows a folder."""

import contextlib
import csv
import io
import json
import random
import re
import shutil
import socket
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest
from serving import TOKEN, Client, eventually, serving
from support import PACKAGE, command, output, train, write_lines

import carl

SEARCH = {"text": "galaxy redshift", "k": 3}


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder) as client:
        yield client


@pytest.fixture(scope="module")
def examples(papers):
    """For each path, requests that it must answer. None is a GET."""
    paper, other = (f"paper:{record['id']}" for record in papers[:2])
    record = {"title": "Galaxy redshift", "authors": ["A Newcomer"]}
    return {
        "search": [
            SEARCH | {"id": 7, "abstracts": True, "reason_lines": True, "since": 1900, "in_topic": "1"},
            {"node": [paper], "unlike": other, "type": "author", "exclude_linked": True},
            {"text": papers[0]["authors"][0]},
            {"paper": record, "type": "venue"},
            {"new": {"type": "paper", "text": "galaxy", "time": 2020}},
            {"pairs": [[paper, other]]},
        ],
        "pairs": [{"pairs": [[paper, other]], "rank": "cosine"}],
        "embed": [{"text": "galaxy"}, {"papers": [record], "method": "mean"}],
        "node": [{"node": paper}, {"node": f"author:{papers[0]['authors'][0]}", "k": 2, "skip": 1}],
        "nodes": [{"nodes": [paper, "paper:there is none"]}],
        "export": [{"nodes": [paper], "format": "bibtex"}],
        "topic": [{"topic": "1"}, {"topic": "all"}],
        **dict.fromkeys(("topics", "model", "map", "health", "openapi.json"), (None,)),
    }


def test_the_description_is_true(server, examples):
    description = server.answer("openapi.json")
    assert description["info"]["version"] == carl.__version__

    def check(value, part):
        schema = part["content"]["application/json"]["schema"] | {"components": description["components"]}
        jsonschema.validate(value, schema, jsonschema.Draft202012Validator)

    def check_refusal(name, request, status, **more):
        response, body = server.fetch(f"/api/{name}", request, **more)
        assert response.status == status
        check(json.loads(body), description["components"]["responses"]["Refusal"])
        return json.loads(body)["error"]

    served = re.findall(r"/api/[\w.]+", check_refusal("other", None, 404))
    assert sorted(served) == sorted(description["paths"]) == sorted(f"/api/{name}" for name in examples)
    for name, requests in examples.items():
        ((method, operation),) = description["paths"][f"/api/{name}"].items()
        check_refusal(name, None, 405, method="GET" if method == "post" else "POST")
        fields = set()
        for request in requests:
            status, reply = server.call(name, request)
            check(reply, operation["responses"][str(status)])
            if request:
                check(request, operation["requestBody"])
                error = check_refusal(name, json.dumps(request | {"other": 1}), 400)
                fields |= set(error.partition("the fields are ")[2].split(", "))
        if method == "post":
            assert fields == set(
                operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
            )
    check_refusal("search", json.dumps({"node": "author:author"}), 400)


@pytest.mark.parametrize(("name", "program"), [("search", "carl_search"), ("embed", "carl_infer")])
def test_replies_are_those_of_the_commands(folder, examples, name, program):
    lines = [
        json.dumps(request) for request in (*examples[name], {"text": 3}, {"node": "author:author"}, [])
    ] + ["{"]
    done = subprocess.run(
        [PACKAGE / "bin" / program, folder, "--serve"], input="\n".join(lines).encode(), capture_output=True
    )
    with serving(folder) as fresh:  # its first reply must be like any other
        assert [fresh.fetch(f"/api/{name}", line)[1] for line in lines] == done.stdout.splitlines()


@pytest.fixture(scope="module")
def citing(papers):
    """Papers that cite earlier ones, and a server of their model."""
    draw = random.Random(0)
    ids = [paper["id"] for paper in papers]
    records = [paper | {"references": draw.sample(ids[:i], min(i, 3))} for i, paper in enumerate(papers)]
    with train(records).serve(port=0, background=True) as running:
        yield records, Client(running.url)


def test_profiles_agree_with_the_records(citing):
    papers, server = citing

    def lists_of(node, **more):
        reply = server.answer("node", {"node": node, "k": 1000} | more)
        return {one["heading"]: one for one in reply["lists"]}, reply

    def ids_of(one):
        return [node["id"] for node in one["nodes"]]

    cited = Counter(reference for paper in papers for reference in set(paper["references"]))
    paper = max((one for one in papers if one["references"]), key=lambda one: cited[one["id"]])
    lists, reply = lists_of(f"paper:{paper['id']}")
    assert reply["node"]["abstract"] == paper["abstract"]
    assert ids_of(lists["Authors"]) == paper["authors"]
    assert set(ids_of(lists["Cites"])) == set(paper["references"])
    assert set(ids_of(lists["Cited by"])) == {one["id"] for one in papers if paper["id"] in one["references"]}

    ((author, count),) = Counter(name for one in papers for name in one["authors"]).most_common(1)
    own = [one for one in papers if author in one["authors"]]
    lists, reply = lists_of(f"author:{author}")
    assert [node["year"] for node in lists["Papers"]["nodes"]] == sorted(
        (one["year"] for one in own), reverse=True
    )
    partners = Counter(name for one in own for name in one["authors"] if name != author)
    assert dict(zip(ids_of(lists["Co-authors"]), lists["Co-authors"]["shared"], strict=True)) == partners
    years = Counter(entry["year"] for entry in reply["activity"] for _ in range(entry["count"]))
    assert years == Counter(one["year"] for one in own)
    part = lists_of(f"author:{author}", k=2, skip=1)[0]["Papers"]
    assert (part["count"], ids_of(part)) == (count, ids_of(lists["Papers"])[1:3])


def test_tables_have_every_author(model):
    names = [f"Person {number:03}x" for number in range(150)]
    model.extend([{"id": "crowd", "title": "=galaxy", "authors": names}]).save("crowd")
    (row,) = csv.DictReader(io.StringIO(model.bibliography("paper:crowd", "csv")))
    assert (row["name"], row["authors"].split("; ")) == ("'=galaxy", names)
    Path("pairs.csv").write_text("paper:crowd,paper:crowd\n")
    printed = output("carl_search", "crowd", "--pairs", "pairs.csv", "--format", "csv")
    assert next(csv.DictReader(io.StringIO(printed)))["authors"].split("; ") == names


def test_pairs_come_with_abstracts(folder, papers):
    Path("pairs.csv").write_text(f"paper:{papers[0]['id']},paper:{papers[1]['id']}\n")
    printed = output("carl_search", folder, "--pairs", "pairs.csv", "--abstracts", "--json")
    assert json.loads(printed)["abstract"] == papers[1]["abstract"]


def test_other_sites_are_refused(server):
    own = f"localhost:{server.port}"
    for headers in ({"Host": own}, {"Host": "[::1]:9"}, {"Host": own.upper(), "Origin": f"http://{own}"}):
        assert server.call("search", SEARCH, **headers)[0] == 200
    for headers in (
        *({"Host": host} for host in ("other.invalid", "localhost.other.invalid", "203.0.113.5", "")),
        *({"Origin": origin} for origin in ("http://other.invalid", "null", "", "http://127.0.0.1:9")),
    ):
        assert server.call("search", SEARCH, **headers)[0] == server.fetch("/", **headers)[0].status == 403
    for path in ("/", "/main.js", "/api/model", "/../model.yaml"):
        response, _ = server.fetch(path)
        assert response.status == (404 if "model.yaml" in path else 200)
        assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_other_machines_need_a_token(folder, examples, monkeypatch):
    monkeypatch.delenv("CARL_TOKEN", raising=False)
    Path("short").write_text("secret\n")
    for flags, cause in (
        (["--host", "0.0.0.0"], "needs a token"),
        (["--allow-host", "carl.invalid"], "needs a token"),
        (["--token-file", "short"], "at least 16"),
        (["--token-file", "absent"], "absent:1"),
    ):
        done = command("carl_serve", folder, *flags)
        assert (done.returncode, cause in done.stderr) == (2, True)

    proxied = {"Host": "carl.invalid", "Origin": "https://carl.invalid"}
    with serving(folder, "--allow-host", "carl.invalid", CARL_TOKEN=TOKEN) as server:
        for name, requests in examples.items():
            assert server.call(name, requests[0])[0] == (200 if name in ("health", "openapi.json") else 401)
        for wrong in (
            TOKEN,
            f"Bearer {TOKEN[:-1]}",
            f"Bearer {TOKEN}{TOKEN}",
            f"Bearer {TOKEN.upper()}",
            "Bearer",
        ):
            assert server.call("model", Authorization=wrong)[0] == 401
        assert server.call("search", SEARCH, Authorization=f"Bearer {TOKEN}", **proxied)[0] == 200
        assert server.stop() == ""  # so no query was logged
    with serving(folder, "--allow-host", "carl.invalid", "--no-token") as server:
        assert server.call("search", SEARCH, **proxied)[0] == 200


def first_reply(server, data):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as connection:
        connection.sendall(data)
        return connection.makefile("rb").readline()


def test_limits_of_size(server, papers):
    head = b"POST /api/search HTTP/1.1\r\nHost: localhost\r\n"
    assert b" 413 " in first_reply(
        server, head + b"Content-Length: 1048577\r\n\r\n"
    )  # with no byte of it sent
    assert b" 413 " in first_reply(server, head + b"Transfer-Encoding: chunked\r\n\r\n100001\r\n")
    assert b" 431 " in first_reply(server, head + b"Long: " + b"x" * 17_000 + b"\r\n\r\n")
    assert b" 100 " in first_reply(server, head + b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n")
    assert b" 400 " in first_reply(server, b"\x16\x03\x01 no HTTP\r\n\r\n")
    assert server.fetch("/api/search", json.dumps(SEARCH).ljust(1 << 20))[0].status == 200
    assert server.fetch("/api/search", json.dumps(SEARCH).ljust(3 << 20))[0].status == 413
    node = f"paper:{papers[0]['id']}"
    for name, request in (
        ("search", SEARCH | {"k": 1001}),
        ("node", {"node": node, "k": 1001}),
        ("pairs", {"pairs": [[node, node]] * 1001}),
        ("nodes", {"nodes": [node] * 10_001}),
    ):
        status, reply = server.call(name, request)
        assert (status, "at most" in reply["error"]) == (400, True)
    response, body = server.fetch("/", method="HEAD")
    assert (response.length, body, int(response.headers["Content-Length"])) == (
        0,
        b"",
        len(server.fetch("/")[1]),
    )


def test_limit_of_time(folder):
    with serving(folder, "--time-limit", "0.000001") as server:
        status, reply = server.call("search", SEARCH)
        assert (status, "time limit" in reply["error"]) == (503, True)
        assert server.answer("health")["status"] == "ok"


def test_limit_of_connections(folder):
    with serving(folder) as server:
        with contextlib.ExitStack() as held:
            for _ in range(512):
                connection = held.enter_context(contextlib.closing(server.connect()))
                connection.request("GET", "/api/health")
                assert json.load(connection.getresponse())["status"] == "ok"
            status, reply = server.call("health")
            assert (status, "512 connections" in reply["error"]) == (503, True)
        eventually(lambda: server.call("health")[0] == 200)


def test_sigterm_lets_requests_finish(folder):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) == 0

    body = json.dumps(SEARCH).encode()
    with serving(folder) as server, contextlib.closing(server.connect()) as idle:
        idle.connect()
        begun = server.connect()
        begun.putrequest("POST", "/api/search")
        begun.putheader("Content-Length", len(body))
        begun.endheaders(body[:5])
        expected = server.answer("search", SEARCH)
        server.process.terminate()
        eventually(lambda: not is_listening())
        assert idle.sock.recv(1) == b""
        begun.send(body[5:])
        assert json.load(begun.getresponse()) == expected
        assert server.process.wait(20) == 0


def test_it_follows_the_folder(folder, later):
    def count():
        return {one["name"]: one["count"] for one in server.answer("model")["types"]}["paper"]

    def keep_asking():
        statuses = set()
        while not done.is_set():
            statuses.add(server.call("search", SEARCH)[0])
        return statuses

    shutil.copytree(folder, "live")
    done = threading.Event()
    with serving("live") as server, ThreadPoolExecutor() as pool:
        askers = [pool.submit(keep_asking) for _ in range(2)]
        try:
            output("carl_infer", "live", "--papers", write_lines("later.jsonl", later), "--extend", "live")
            eventually(lambda: count() == 310)
            before = server.answer("search", SEARCH)
            for file in Path("live").rglob("*.npy"):
                file.write_bytes(b"")  # in place, as cp would begin
            eventually(lambda: server.answer("health")["stale"])
            assert (count(), server.answer("search", SEARCH)) == (310, before)
            shutil.rmtree("live")
            shutil.copytree(folder, "live")
            eventually(lambda: count() == 300)
            assert not server.answer("health")["stale"]
        finally:
            done.set()
        assert [asker.result() for asker in askers] == [{200}, {200}]
        assert "still serving the old model, as the model in live is damaged" in server.stop()


def test_from_python(model, later):
    with model.extend(later).serve(port=0, background=True) as running:
        server = Client(running.url)
        expected = [row["node"] for row in model.search(**SEARCH)]
        model.edit(remove=expected[0])  # the server keeps the model as it was
        assert [hit["node"] for hit in server.answer("search", SEARCH)["results"]] == expected
        with pytest.raises(carl.InputError, match="choose another port"):
            model.serve(port=server.port)
        with pytest.raises(carl.InputError, match="needs a token"):
            model.serve(host="0.0.0.0", token="")
    with pytest.raises(ConnectionError):
        server.call("health")


@pytest.mark.parametrize("arguments", ["", "background=True"])
def test_a_script_that_serves_ends_cleanly(folder, arguments):
    script = f"import carl, sys; carl.load(sys.argv[1]).serve(port=0, {arguments})"
    with subprocess.Popen(
        [sys.executable, "-c", script, folder], stderr=subprocess.PIPE, text=True
    ) as process:
        if not arguments:
            assert Client(process.stderr.readline().split()[2]).answer("health")["status"] == "ok"
            process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")
