"""Searches a model over HTTP, for programs on this machine alone.

python service.py MODEL [PORT]
curl 'http://127.0.0.1:8000/search?text=graph+layout&type=author&k=5'
curl 'http://127.0.0.1:8000/search?node=author:jane+roe&exclude_linked=true'
curl 'http://127.0.0.1:8000/embed?text=graph+layout'
"""

import contextlib
import json
import sys
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import carl

# Other arguments of Model.search name files, which a client must not choose.
OPTIONS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("text", "node", "type", "rank", "since", "before"), str),
    "k": lambda text: min(int(text), 1000),
    "min_links": lambda text: min(max(int(text), 0), 10**9),
    "exclude_linked": lambda text: bool(["false", "true"].index(text)),
}


def answer(model: carl.Model, url: str) -> tuple[HTTPStatus, dict[str, Any]]:
    parts = urlsplit(url)
    options = {}
    for name, text in parse_qsl(parts.query):
        try:
            options[name] = OPTIONS[name](text)
        except (KeyError, ValueError):
            return HTTPStatus.BAD_REQUEST, {"error": f"cannot use {name}={text}", "options": list(OPTIONS)}
    try:
        if parts.path == "/search":
            rows = model.search(**options)
            return HTTPStatus.OK, {"results": list(rows), "notes": rows.notes}
        if parts.path == "/embed":
            return HTTPStatus.OK, {"vector": model.embed(options.get("text", "")).tolist()}
    except carl.UnknownNode as error:
        return HTTPStatus.NOT_FOUND, {"error": str(error), "candidates": error.candidates}
    except carl.InputError as error:
        return HTTPStatus.BAD_REQUEST, {"error": str(error)}
    return HTTPStatus.NOT_FOUND, {"error": "the paths are /search and /embed"}


def main(folder: str, port: str = "8000") -> None:
    model = carl.load(folder, progress=False)

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            # A web page can reach this port under a name of its own, and must not read the model.
            if self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost"):
                status, reply = answer(model, self.path)
            else:
                status, reply = HTTPStatus.FORBIDDEN, {"error": "the host must be 127.0.0.1 or localhost"}
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", int(port)), Handler) as server:
        print(f"Serving {model} at http://127.0.0.1:{server.server_port}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
