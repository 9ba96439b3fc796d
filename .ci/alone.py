"""Parses by itself each file of a library that a build compiles within a unit, so that a missing include of
ours cannot hide behind another file's. Tests and benchmarks would take as long again.

usage: alone.py BUILD_DIR"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Half of the time would go to these, so they are compiled once.
COMMON = """algorithm chrono cmath filesystem fmt/format.h fmt/ranges.h fstream functional map memory mutex
numeric optional ranges set span string thread tsl/robin_map.h vector"""


def main(scratch: Path) -> int:
    header = scratch / "common.h"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON.split()))
    compiled = header.with_suffix(".h.gch")
    commands = []
    for entry in json.loads(Path(sys.argv[1], "compile_commands.json").read_text()):
        if "/Unity/" not in entry["file"] or "-fPIE" in entry["command"]:
            continue
        compiler = shlex.split(entry["command"].rpartition(" -o ")[0])
        if not compiled.exists():
            subprocess.run([*compiler, "-x", "c++-header", header, "-o", compiled], check=True)
        files = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
        commands += [[*compiler, "-include", str(header), "-fsyntax-only", file] for file in files]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = sum(status != 0 for status in pool.map(subprocess.call, commands))
    print(f"alone: {failed} of {len(commands)} files do not compile by themselves")
    return 1 if failed or not commands else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
