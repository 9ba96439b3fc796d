"""Runs clang-tidy on every unit of a build, or on those of some files. usage: tidy.py BUILD_DIR [FILE...]"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict


class Entry(TypedDict):
    directory: str
    command: str
    file: str


def as_clang(entry: Entry) -> Entry:
    """The host side of a file that only nvcc builds."""
    toolkit = Path(entry["command"].partition("/bin/nvcc")[0].split()[-1])
    command = (
        f"clang++ -std=c++20 -I{Path(__file__).resolve().parents[1]} -x cuda --cuda-host-only -nocudalib "
        f"--cuda-path={toolkit} -Wno-unknown-cuda-version -isystem {toolkit}/include/cccl -c {entry['file']}"
    )
    return {"directory": entry["directory"], "command": command, "file": entry["file"]}


def one_entry_a_file(build: Path) -> dict[str, Entry]:
    """Kernels are checked as the emulator builds them, which is plain C++."""
    entries: dict[str, Entry] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if "/bin/nvcc" in entry["command"]:
            entries.setdefault(entry["file"], as_clang(entry))
        else:
            entries[entry["file"]] = entry
    return entries


def main() -> int:
    entries = one_entry_a_file(Path(sys.argv[1]))
    wanted = [str(Path(name).resolve()) for name in sys.argv[2:]]
    # A unit of several files names them in its includes.
    files = [
        file
        for file in entries
        if not wanted or any(n == file or n in Path(file).read_text() for n in wanted)
    ]
    if not files:
        sys.exit("no such file is built")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps(list(entries.values())))

        def is_clean(file: str) -> bool:
            command = ["clang-tidy-22", "--quiet", "-p", folder, file]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout + result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            failed = list(pool.map(is_clean, files)).count(False)
    print(f"clang-tidy: {failed} of {len(files)} units have findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
