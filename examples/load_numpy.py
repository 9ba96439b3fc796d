"""Reproduces a search with NumPy alone. usage: load_numpy.py MODEL TYPE ID"""

import sys
from pathlib import Path

import numpy as np


def main(model: str, kind: str, wanted: str) -> None:
    vectors = np.load(Path(model, f"{kind}.npy"))
    # Not splitlines(), which also splits at characters that an id may hold.
    ids = Path(model, f"{kind}.ids").read_text(encoding="utf-8").split("\n")[:-1]
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    row = ids.index(wanted)
    cosines = unit @ unit[row]
    for other in [i for i in np.argsort(-cosines)[:11] if i != row][:10]:
        print(f"{cosines[other]:.4f}\t{kind}:{ids[other]}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
