"""The PyTorch peer: the GRU alone, or a whole se-hsg step, on the batches that carl_bench wrote.

Settings are checked and tried briefly, and the fastest are timed; bench/peers.h gives the output's form.
Batches are laid out and moved to the device beforehand, so the peer pays for no sampling and no transfer.
torch.nn.GRU applies its reset gate after the recurrent product, which changes the values but not the work.
"""

import argparse
import copy
import ctypes
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, logsigmoid
from torch.nn.utils.rnn import PackedSequence

BUCKETS = {"padded": 1, "4 buckets": 4, "8 buckets": 8}
LAYOUTS = [*BUCKETS, "packed"]
RATE = 0.003
LOSS_SCALE = 1024.0  # keeps half-precision gradients from underflowing; Adam's step ignores the scale

Run = Callable[[int], Tensor]  # works on one batch
Prepare = Callable[..., Run]  # takes a setting: one option of each choice


def load(folder: Path, name: str) -> Tensor:
    values = torch.from_numpy(np.load(folder / f"{name}.npy"))
    return values if values.is_floating_point() else values.flatten().long()


class Texts:
    """Texts in order of falling length, in one of LAYOUTS."""

    def __init__(self, offsets: Tensor, tokens: Tensor, layout: str, device: str) -> None:
        lengths = offsets.diff()
        times = torch.arange(int(lengths[0]))[:, None]
        real = times < lengths  # time x text
        grid = tokens[(offsets[:-1] + times).clamp(max=len(tokens) - 1)]
        self.lengths = lengths[:, None].to(device)
        self.batch_sizes = real.sum(1)
        self.buckets: list[tuple[Tensor, Tensor | None]] = []
        if layout == "packed":
            self.tokens = grid[real].to(device)
            self.owners = real.nonzero()[:, 1].to(device)
            return
        for ids, mask in zip(grid.chunk(BUCKETS[layout], 1), real.chunk(BUCKETS[layout], 1), strict=True):
            longest = int(mask[:, 0].sum())
            padding = None if mask[:longest].all() else mask[:longest, :, None].to(device)
            self.buckets.append((ids[:longest].contiguous().to(device), padding))

    def encode(self, gru: nn.GRU, words: Tensor) -> Tensor:
        """The mean state of each text."""
        if not self.buckets:
            states = gru(PackedSequence(embedding(self.tokens, words), self.batch_sizes))[0].data.float()
            sums = states.new_zeros(len(self.lengths), states.shape[1]).index_add_(0, self.owners, states)
            return sums / self.lengths
        parts = []
        for ids, mask in self.buckets:
            states = gru(embedding(ids, words))[0]
            parts.append((states if mask is None else states * mask).sum(0, dtype=torch.float32))
        return torch.cat(parts) / self.lengths


class Batch:
    """A step's texts and free nodes, and triplets that index their vectors, the texts' first."""

    def __init__(self, folder: Path, number: int, layout: str, device: str) -> None:
        def part(name: str) -> Tensor:
            return load(folder, f"{name}-{number}")

        self.texts = Texts(part("offsets"), part("tokens"), layout, device)
        self.free_nodes = part("free_nodes").to(device)
        place_of_row = torch.cat([part("text_rows"), part("free_rows")]).argsort()
        self.triplets = place_of_row[part("triplets")].view(-1, 3).T.contiguous().to(device)
        self.pairs = self.triplets[0] * len(place_of_row) + self.triplets[1:]

    def loss(self, vectors: Tensor, scoring: str) -> Tensor:
        if scoring == "gram":  # all pairs in one product: more arithmetic, but no rows are copied
            near, far = (vectors @ vectors.T).flatten().index_select(0, self.pairs.flatten()).view(2, -1)
        else:
            centres, contexts, negatives = (vectors.index_select(0, rows) for rows in self.triplets)
            near, far = (centres * contexts).sum(1), (centres * negatives).sum(1)
        return -(logsigmoid(near) + logsigmoid(-far)).mean()


def gru_task(folder: Path, device: str) -> Prepare:
    offsets, tokens, words = load(folder, "offsets"), load(folder, "tokens"), load(folder, "words").to(device)
    first = nn.GRU(words.shape[1], words.shape[1])
    out_gradient = torch.randn(len(offsets) - 1, words.shape[1], device=device)
    dtype = torch.float16 if device == "cuda" else torch.float32

    def prepare(layout: str) -> Run:
        gru = copy.deepcopy(first).to(device, dtype)
        gru.flatten_parameters()
        texts, inputs = Texts(offsets, tokens, layout, device), words.to(dtype)

        def run(_: int) -> Tensor:
            gru.zero_grad()
            encoded = texts.encode(gru, inputs)
            encoded.backward(out_gradient)
            return encoded.detach()

        return run

    return prepare


def step_task(folder: Path, device: str, count: int) -> Prepare:
    words, first_table = load(folder, "words").to(device), load(folder, "table")
    first_gru = nn.GRU(words.shape[1], words.shape[1])
    half = device == "cuda"
    words = words.half() if half else words

    def prepare(layout: str, scoring: str, adam: str) -> Run:
        batches = [Batch(folder, number, layout, device) for number in range(count)]
        gru = copy.deepcopy(first_gru).to(device)
        gru.flatten_parameters()
        table = nn.Parameter(first_table.to(device, copy=True))
        sparse = adam == "sparse"
        optimisers = [torch.optim.Adam([*gru.parameters(), *([] if sparse else [table])], RATE, fused=True)]
        if sparse:
            optimisers.append(torch.optim.SparseAdam([table], RATE))

        def run(number: int) -> Tensor:
            batch = batches[number]
            with torch.autocast(device, torch.float16 if half else None, enabled=half):
                encoded = batch.texts.encode(gru, words)
            loss = batch.loss(
                torch.cat([encoded, embedding(batch.free_nodes, table, sparse=sparse)]), scoring
            )
            (loss * LOSS_SCALE).backward()
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            return loss.detach()

        return run

    return prepare


def sample(run: Run, batches: list[int], device: str, seconds: float, count: int) -> list[float]:
    """At least `count` passes over the batches, as seconds a batch."""
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    samples: list[float] = []
    end = time.perf_counter() + seconds
    while len(samples) < count or time.perf_counter() < end:
        wait()
        start = time.perf_counter()
        for number in batches:
            run(number)
        wait()
        samples.append((time.perf_counter() - start) / len(batches))
    return samples


def race(prepare: Prepare, choices: list[list[str]], batches: list[int], device: str, seconds: float) -> None:
    """Settles one choice at a time by short trials, then times the winner in full, and a close second."""
    results: list[Tensor] = []
    trials: dict[tuple[str, ...], float] = {}
    best = tuple(options[0] for options in choices)
    for i, options in enumerate(choices):
        for setting in ((*best[:i], option, *best[i + 1 :]) for option in options):
            if setting in trials:
                continue
            run = prepare(*setting)
            start = time.perf_counter()
            try:
                results.append(run(0))
            except torch.cuda.OutOfMemoryError:
                continue
            took = time.perf_counter() - start
            if not (results[-1] - results[0]).norm() <= 0.01 * results[0].norm():
                sys.exit(f"the setting {setting} disagrees with the first")
            hopeless = device == "cpu" and took > 3 * min(trials.values(), default=took)
            trials[setting] = took if hopeless else min(sample(run, [0], device, seconds / 5, 2))
        best = min(trials, key=trials.__getitem__)
    for setting in sorted(trials, key=trials.__getitem__)[:2]:
        if trials[setting] > 1.15 * trials[best]:
            break
        run = prepare(*setting)
        run(0)
        samples = sample(run, batches, device, 2 * seconds, 3)
        print(", ".join([torch.__version__.split("+")[0], *setting]), " ".join(map(str, samples)), sep="\t")


def keep_freed_memory() -> None:
    """glibc would return each large tensor to the kernel, and every step would fault its pages in again."""
    trim_threshold, mmap_max = -1, -4  # from malloc.h
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(mmap_max, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("task", choices=["gru", "step"])
    parser.add_argument("--device", choices=["cpu", "cuda"], required=True)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--seconds", type=float, required=True)
    arguments = parser.parse_args()
    folder, device = arguments.folder, arguments.device
    if device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")

    keep_freed_memory()
    torch.set_flush_denormal(True)  # before any thread starts, so that all inherit it
    torch.set_num_threads(arguments.threads)
    torch.manual_seed(0)
    if device == "cuda":
        torch.set_float32_matmul_precision("high")
    if arguments.task == "gru":
        # Several calls in a row keep a GPU's queue full.
        batches = [0] * (4 if device == "cuda" else 1)
        race(gru_task(folder, device), [LAYOUTS], batches, device, arguments.seconds)
    else:
        count = len(list(folder.glob("triplets-*.npy")))
        choices = [LAYOUTS, ["rows", "gram"], ["sparse", "fused"]]
        race(step_task(folder, device, count), choices, list(range(count)), device, arguments.seconds)


if __name__ == "__main__":
    main()
