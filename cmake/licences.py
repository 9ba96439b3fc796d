"""Finds the licences of other people's files, through conda or dpkg, whichever installed them."""

import functools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# A package's name, and the files of its licence.
Licence = tuple[str, list[Path]]

COMMON_LICENCES = Path("/usr/share/common-licenses")


def conda_texts(package: dict[str, Any], pattern: str = "*") -> list[Path]:
    folder = Path(package["extracted_package_dir"], "info/licenses")
    return [text for text in folder.rglob(pattern) if text.is_file()]


@functools.cache
def conda_owners(environment: Path) -> dict[Path, Licence]:
    packages = [json.loads(record.read_text()) for record in environment.glob("conda-meta/*.json")]
    # GCC's packages hold only their exception to the GPL. Its linker has the GPL's own text.
    gpl = [
        text for one in packages if one["name"].startswith("ld_impl") for text in conda_texts(one, "COPYING3")
    ]
    owners: dict[Path, Licence] = {}
    for package in packages:
        texts = conda_texts(package)
        texts += [environment / file for file in package["files"] if file.startswith("share/licenses/")]
        if "GCC-exception" in package.get("license", ""):
            texts += gpl
        owners |= dict.fromkeys((environment / file for file in package["files"]), (package["name"], texts))
    return owners


def from_conda(file: Path) -> Licence | None:
    environment = next((folder for folder in file.parents if (folder / "conda-meta").is_dir()), None)
    return conda_owners(environment).get(file) if environment else None


def from_dpkg(file: Path) -> Licence | None:
    if not shutil.which("dpkg-query"):
        return None
    # dpkg may know a file of /usr/lib by its name in /lib.
    names = [str(file), str(file).removeprefix("/usr")]
    found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True, check=False)
    package = found.stdout.partition(":")[0]
    notice = Path("/usr/share/doc", package, "copyright")
    if not package or not notice.is_file():
        return None
    # Debian's notices only point to the texts that many packages share.
    shared = re.findall(rf"{COMMON_LICENCES}/([\w.+-]*\w)", notice.read_text(errors="replace"))
    return package, [notice, *filter(Path.is_file, (COMMON_LICENCES / name for name in set(shared)))]


def from_cuda_toolkit(file: Path) -> Licence | None:
    toolkit = next((folder for folder in file.parents if (folder / "bin/nvcc").is_file()), None)
    if toolkit is None:
        return None
    # As NVIDIA's installer leaves them, or its packages from PyPI.
    patterns = ["EULA*", "LICENSE*", *(f"**/nvidia_cuda_{part}-*/licenses/*" for part in ("runtime", "cccl"))]
    return "cuda", [text for pattern in patterns for text in toolkit.glob(pattern)]


def copy_licences(files: list[Path], folder: Path) -> None:
    """Makes a folder for each package that has one of the files. MISSING lists the files with no licence."""
    missing = []
    for file in map(Path.resolve, files):
        name, texts = from_conda(file) or from_dpkg(file) or from_cuda_toolkit(file) or ("", [])
        if not texts:
            missing.append(file.name)
        for number, text in enumerate(texts):
            is_repeated = text.name in (other.name for other in texts[:number])
            copy = folder / name / (f"{number}-{text.name}" if is_repeated else text.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    if missing:
        print(
            f"warning: add the licences of {', '.join(missing)} before you pass this package on",
            file=sys.stderr,
        )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "MISSING").write_text("".join(f"{name}\n" for name in missing))
