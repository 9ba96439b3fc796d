"""Parses by itself each file that a build compiles within a unit, so that a missing include cannot hide
behind another file's. usage: alone.py BUILD_DIR"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> int:
    commands = []
    for entry in json.loads(Path(sys.argv[1], "compile_commands.json").read_text()):
        if "/Unity/" in entry["file"]:
            compiler = shlex.split(entry["command"].rpartition(" -o ")[0])
            files = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
            commands += [[*compiler, "-fsyntax-only", file] for file in files]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = sum(status != 0 for status in pool.map(subprocess.call, commands))
    print(f"alone: {failed} of {len(commands)} files do not compile by themselves")
    return 1 if failed or not commands else 0


if __name__ == "__main__":
    sys.exit(main())
