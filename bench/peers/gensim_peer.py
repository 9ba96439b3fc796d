"""The gensim peer: skip-gram over the sequences that carl_bench wrote, with CARL's settings.

One epoch from memory and one from a file pick the faster source. A whole run follows, whose vectors go to
vectors.npy. Each of its epochs, times their number, is a sample; bench/peers.h gives the output's form.
The scan for the vocabulary is not timed.
"""

import argparse
import itertools
import time
from pathlib import Path
from typing import Any

import gensim
import numpy as np
from gensim.models import Word2Vec


class Stopwatch:
    """A gensim callback that times each epoch."""

    def __init__(self) -> None:
        self.start = 0.0
        self.epochs: list[float] = []

    def on_epoch_begin(self, _: Word2Vec) -> None:
        self.start = time.perf_counter()

    def on_epoch_end(self, _: Word2Vec) -> None:
        self.epochs.append(time.perf_counter() - self.start)

    def on_train_begin(self, _: Word2Vec) -> None:
        pass

    def on_train_end(self, _: Word2Vec) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, required=True)
    arguments = parser.parse_args()
    folder = arguments.folder
    offsets, tokens, settings = (
        np.load(folder / f"{name}.npy").ravel().tolist() for name in ("offsets", "tokens", "settings")
    )
    ids, dim, window, epochs = settings
    names = [str(number) for number in range(ids)]
    corpus = [[names[t] for t in tokens[a:b]] for a, b in itertools.pairwise(offsets) if a < b]
    (folder / "corpus.txt").write_text("".join(" ".join(sequence) + "\n" for sequence in corpus))
    sources: dict[str, Any] = {"corpus_iterable": corpus, "corpus_file": str(folder / "corpus.txt")}

    def train(source: str, passes: int) -> tuple[Word2Vec, list[float]]:
        model = Word2Vec(
            vector_size=dim, window=window, sg=1, negative=5, min_count=1, workers=arguments.threads
        )
        model.build_vocab(corpus)
        watch = Stopwatch()
        sizes = {"total_examples": len(corpus), "total_words": len(tokens)}
        model.train(**{source: sources[source]}, **sizes, epochs=passes, callbacks=[watch])
        return model, watch.epochs

    best = min(sources, key=lambda source: sum(train(source, 1)[1]))
    model, seconds = train(best, epochs)
    vectors = np.zeros((ids, dim), np.float32)
    vectors[[int(name) for name in model.wv.index_to_key]] = model.wv.vectors
    np.save(folder / "vectors.npy", vectors)
    print(f"{gensim.__version__}, {best}", " ".join(str(epochs * one) for one in seconds), sep="\t")


if __name__ == "__main__":
    main()
