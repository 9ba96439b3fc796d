"""Frees an installation of the system's libraries, other than its C and C++ runtimes and NVIDIA's.

The others are copied to lib/carl/deps. Each gets a name of its own, so that it is never confused with another
copy in the same process, such as Python's zlib. auditwheel does the like, but only for wheels, and leaves
zlib to the system. The module for MPI is left as it is, since it must use the library of its launcher.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

LEFT_OUT = re.compile(r"lib((c|m|dl|rt|mvec|pthread|resolv|util|gcc_s|carl)\.so|cu(da|blas)|nv|nccl)")
CPP_RUNTIME = "libstdc++.so.6"


def output_of(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"} | environment)


def own_binaries(prefix: Path) -> list[Path]:
    files = [
        *prefix.glob("bin/*"),
        *prefix.glob("*.so"),
        *prefix.glob("lib/*.so*"),
        *prefix.glob("lib/carl/*.so"),
    ]
    return [file for file in files if not file.is_symlink() and file.name != "mpi.so"]


def needed_libraries(binaries: list[Path], search: Path) -> dict[str, Path]:
    """By the names under which they are linked."""
    listing = output_of("ldd", *binaries, LD_LIBRARY_PATH=f"{search}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    found = re.findall(r"^\s*(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE)
    needed = {name: Path(path) for name, path in found if not LEFT_OUT.match(name)}
    for name, path in needed.items():
        if not path.is_file():
            sys.exit(f"{name} is not on this machine")
    # A compiler from conda has a newer runtime than the systems that it builds for.
    if needed[CPP_RUNTIME].is_relative_to("/lib") or needed[CPP_RUNTIME].resolve().is_relative_to("/usr"):
        del needed[CPP_RUNTIME]
    return needed


def section(binary: Path, name: str) -> range:
    """The places of its bytes in the file."""
    headers = output_of("readelf", "--wide", "--section-headers", binary)
    offset, size = (int(number, 16) for number in re.findall(rf" \{name} +\w+ +\w+ (\w+) (\w+)", headers)[0])
    return range(offset, offset + size)


def keep_versions_apart(binary: Path) -> None:
    """Renames the symbol versions of the bundled C++ runtime, in it and in all that use it.

    Otherwise the loader could bind some symbols to an older runtime that the process has too, and auditwheel
    would take the versions for needs of the system. The file also holds each name's ELF hash, which
    multiplies by 16 at each letter. So it stays valid if a letter falls by 1 and the next rises by 16.
    """
    strings = section(binary, ".dynstr")
    contents = bytearray(binary.read_bytes())
    names = contents[strings.start : strings.stop]
    names = names.replace(b"\0GLIBCXX_", b"\0GLHRCXX_").replace(b"\0CXXABI_", b"\0CXWQBI_")
    contents[strings.start : strings.stop] = names
    binary.write_bytes(contents)


def keep_symbols_apart(library: Path) -> None:
    """Makes its "unique" symbols ordinary ones.

    The loader shares those among all copies of a library. Two C++ runtimes in one Python would then number
    the facets of their locales together, and crash.
    """
    unique, ordinary, entry_size, place_of_binding = 10, 1, 24, 4
    contents = bytearray(library.read_bytes())
    for place in section(library, ".dynsym")[place_of_binding::entry_size]:
        binding, kind = divmod(contents[place], 16)
        if binding == unique:
            contents[place] = ordinary * 16 + kind
    library.write_bytes(contents)


def bundle_libraries(prefix: Path, search: Path) -> list[Path]:
    """Returns the originals of what it has copied."""
    binaries = own_binaries(prefix)
    needed = needed_libraries(binaries, search)
    folder = prefix / "lib/carl/deps"
    folder.mkdir(exist_ok=True)
    renames = []
    for name, original in needed.items():
        copy = folder / name.replace(".so", "-carl.so")
        shutil.copyfile(original, copy)
        if name == CPP_RUNTIME:
            output_of("strip", "--strip-unneeded", copy)  # most of it is for debuggers
            keep_symbols_apart(copy)
        output_of("patchelf", "--set-soname", copy.name, copy)
        renames += ["--replace-needed", name, copy.name]
        binaries.append(copy)

    for binary in binaries:
        if CPP_RUNTIME in needed:
            keep_versions_apart(binary)
        output_of("patchelf", *renames, binary)
        earlier = output_of("patchelf", "--print-rpath", binary).strip().split(":")
        kept = [path for path in earlier if path and Path(path) != search and binary.parent != folder]
        paths = [f"$ORIGIN/{os.path.relpath(folder, binary.parent)}", *kept]
        output_of("patchelf", "--set-rpath", ":".join(paths), binary)
    return list(needed.values())
