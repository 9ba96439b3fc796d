"""A copy of a build in which the emulator stands in for a GPU, so that `auto` and `cuda` find a card."""

import shutil
from pathlib import Path


def install_with_card(build, folder):
    """Returns the environment under which the commands in folder/bin see it."""
    modules = Path(folder, "lib/carl")
    shutil.copytree(build / "lib/carl", modules, ignore=shutil.ignore_patterns("cuda*", "nccl*"))
    shutil.copy(build / "lib/carl/cuda_emulated.so", modules / "cuda.so")
    # The driver is only looked for, so any library serves.
    shutil.copy(modules / "cpu.so", modules.parent / "libcuda.so.1")
    for library in build.glob("lib/libcarl.so.*"):
        shutil.copy(library, modules.parent)
    Path(folder, "bin").mkdir()
    for command in ("carl_train", "carl_infer", "carl_export"):
        shutil.copy(build / "bin" / command, Path(folder, "bin"))
    return {"LD_LIBRARY_PATH": str(modules.parent)}
