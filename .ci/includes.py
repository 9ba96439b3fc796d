"""Checks that includes point one way, as docs/contributing/design.md draws them.

usage: includes.py FILE..."""

import re
import sys
from pathlib import Path

CORE = (
    "text run io config pretrained model read network store finish topics new_nodes ranking search train "
    "distributed resume assign export map api"
)
# A file may include from its own folder and from those before it. The benchmarks use the tests' references.
ORDER = [
    *("kernels", "sampler", "encoder"),
    *(f"core/{name}" for name in CORE.split()),
    *("eval", "tools", "test", "bench"),
]
TEST_HELPERS = ("support", "emulator", "fuzz")


def folder_of(path: str) -> str | None:
    return next((folder for folder in ORDER if path.startswith(folder + "/")), None)


def may_include(folder: str, header: str) -> bool:
    if folder == "core/io" and header.startswith("encoder/"):
        return header == "encoder/tokeniser.h"
    if folder == "tools":
        return header == "core/api/carl.h" or folder_of(header) in ("core/text", "tools")
    return folder_of(header) in ORDER[: ORDER.index(folder) + 1]


def faults_of(path: str) -> list[str]:
    folder = folder_of(path)
    if folder is None:
        return [f"{path}: this folder has no place in the order"]
    if folder == "test" and path.split("/")[1] not in TEST_HELPERS and not folder_of(path[len("test/") :]):
        return [f"{path}: a test belongs in a folder that is named after the code's"]
    lines = Path(path).read_text().splitlines()
    includes = (re.match(r'\s*#\s*include "(.+\.(?:h|cpp|cu))"', line) for line in lines)
    return [
        f"{path}:{number}: {folder}/ may not include {include[1]}"
        for number, include in enumerate(includes, 1)
        if include and not may_include(folder, include[1])
    ]


if __name__ == "__main__":
    faults = [fault for path in sys.argv[1:] for fault in faults_of(path)]
    print(*faults, f"includes: {len(faults)} faults in {len(sys.argv) - 1} files", sep="\n")
    sys.exit(1 if faults else 0)
