"""Finishes the staged files of a wheel, an archive or a .deb: bundles libraries, and adds the licences."""

import argparse
from pathlib import Path

from bundling import bundle_libraries
from licences import copy_licences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True)
    parser.add_argument("--licences", required=True, help="their folder, within the prefix")
    parser.add_argument(
        "--compiled-in", required=True, help="a file of each such library, as a list of CMake"
    )
    parser.add_argument("--bundle", action="store_true")
    parser.add_argument("--search", type=Path, required=True, help="a folder that has the linked libraries")
    arguments = parser.parse_args()
    prefix = arguments.prefix.resolve()
    held = [Path(file) for file in arguments.compiled_in.split(";")]
    if arguments.bundle:
        held += bundle_libraries(prefix, arguments.search)
    copy_licences(held, prefix / arguments.licences)


if __name__ == "__main__":
    main()
