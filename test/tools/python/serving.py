"""Runs carl_serve on loopback, and calls it."""

import contextlib
import json
import os
import re
import subprocess
import time
from http.client import HTTPConnection

from support import PACKAGE

TOKEN = "a-token-for-the-tests"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Client:
    def __init__(self, url, process=None):
        self.url = url
        self.port = int(re.search(r":(\d+)/$", url)[1])
        self.process = process

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def fetch(self, path, body=None, method=None, **headers):
        """The response and its bytes."""
        with contextlib.closing(self.connect()) as connection:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            response = connection.getresponse()
            return response, response.read()

    def call(self, name, request=None, **headers):
        """The status and the JSON."""
        response, body = self.fetch(
            f"/api/{name}", None if request is None else json.dumps(request), **headers
        )
        return response.status, json.loads(body)

    def answer(self, name, request=None):
        status, reply = self.call(name, request)
        assert status == 200, reply
        return reply

    def stop(self):
        """What it has printed since its first line."""
        self.process.terminate()
        printed = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, printed
        return "".join(printed)


@contextlib.contextmanager
def serving(folder, *flags, **environment):
    arguments = [PACKAGE / "bin/carl_serve", folder, "--port", "0", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        arguments, text=True, env=os.environ | {"CARL_TOKEN": ""} | environment, **pipes
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving"), process.stderr.read()
            yield Client(line.split()[-1], process)
        finally:
            process.kill()
