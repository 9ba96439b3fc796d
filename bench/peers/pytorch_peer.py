"""The PyTorch peer: the GRU alone, or a whole step of a preset, on the batches that carl_bench wrote.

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
from torch.nn.functional import embedding, embedding_bag, logsigmoid, normalize
from torch.nn.utils.rnn import PackedSequence

BUCKETS = {"padded": 1, "4 buckets": 4, "8 buckets": 8}
LAYOUTS = [*BUCKETS, "packed"]
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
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
    """A step's texts and free nodes. A row of the batch is the sum of a text's vector and a free one."""

    def __init__(self, folder: Path, number: int, layout: str, device: str) -> None:
        def part(name: str) -> Tensor:
            return load(folder, f"{name}-{number}").flatten().to(device)

        nodes, tokens = part("free_nodes"), part("tokens").cpu()
        self.rows, self.text_rows = len(nodes), part("text_rows")
        self.free_rows = (nodes >= 0).nonzero().flatten()
        self.free_nodes = nodes[self.free_rows]
        if (folder / f"triplets-{number}.npy").exists():
            self.triplets = part("triplets").view(-1, 3).T.contiguous()
            self.pairs = self.triplets[0] * self.rows + self.triplets[1:]
        else:
            # Each distinct word is looked up once, so that its gradient is one row.
            self.words, places = torch.cat([tokens.to(device), part("bag_columns")]).unique(
                return_inverse=True
            )
            tokens, self.bag_words = places[: len(tokens)].cpu(), places[len(tokens) :]
            self.bag_starts, self.bag_weights = part("bag_offsets")[:-1], part("bag_values")
            self.centres = torch.repeat_interleave(part("context_offsets").diff())
            self.contexts, self.weights = part("context_columns"), part("context_values")
            self.bias, groups = part("bias"), part("groups").unique()
            self.group_sizes = groups.diff().tolist()
            self.group_weights = self.weights.new_zeros(len(groups) - 1, self.rows).index_put_(
                (torch.bucketize(self.contexts, groups, right=True) - 1, self.centres), self.weights, True
            )
        self.texts = None if len(tokens) == 0 else Texts(part("offsets").cpu(), tokens, layout, device)

    def vectors(self, encoded: Tensor, table: Tensor, sparse: bool) -> Tensor:
        rows = encoded.new_zeros(self.rows, encoded.shape[1]).index_add_(0, self.text_rows, encoded)
        return rows.index_add_(0, self.free_rows, embedding(self.free_nodes, table, sparse=sparse))

    def triplet_loss(self, vectors: Tensor, scoring: str) -> Tensor:
        if scoring == "gram":  # all pairs in one product: more arithmetic, but no rows are copied
            near, far = (vectors @ vectors.T).flatten().index_select(0, self.pairs.flatten()).view(2, -1)
        else:
            centres, contexts, negatives = (vectors.index_select(0, rows) for rows in self.triplets)
            near, far = (centres * contexts).sum(1), (centres * negatives).sum(1)
        return -(logsigmoid(near) + logsigmoid(-far)).mean()

    def softmax_loss(self, vectors: Tensor, temperature: float, dtype: torch.dtype) -> Tensor:
        """One softmax for each row and type of node, which leaves the row itself out."""
        unit = normalize(vectors).to(dtype)
        logits = torch.addmm(self.bias.to(dtype), unit / temperature, unit.T).float().fill_diagonal_(-1e4)
        partitions = torch.stack([group.logsumexp(1) for group in logits.split(self.group_sizes, 1)])
        targets = logits.flatten().index_select(0, self.centres * self.rows + self.contexts)
        return (partitions * self.group_weights).sum() - targets @ self.weights


def precisions(device: str) -> list[str]:
    if device == "cuda":
        return ["fp16"]
    return ["fp32", "bf16"] if torch.ops.mkldnn._is_mkldnn_bf16_supported() else ["fp32"]


def gru_task(folder: Path, device: str) -> Prepare:
    offsets, tokens, words = load(folder, "offsets"), load(folder, "tokens"), load(folder, "words").to(device)
    first = nn.GRU(words.shape[1], words.shape[1])
    out_gradient = torch.randn(len(offsets) - 1, words.shape[1], device=device)

    def prepare(precision: str, layout: str) -> Run:
        gru = copy.deepcopy(first).to(device, DTYPES[precision])
        gru.flatten_parameters()
        texts, inputs = Texts(offsets, tokens, layout, device), words.to(DTYPES[precision])

        def run(_: int) -> Tensor:
            gru.zero_grad()
            encoded = texts.encode(gru, inputs)
            encoded.backward(out_gradient)
            return encoded.detach()

        return run

    return prepare


def step_task(folder: Path, device: str, count: int, preset: str) -> Prepare:
    first_words, first_table = load(folder, "words"), load(folder, "table")
    first_gru = nn.GRU(first_words.shape[1], first_words.shape[1])
    temperature = float(load(folder, "temperature"))

    def prepare(precision: str, layout: str, adam: str, scoring: str = "") -> Run:
        batches = [Batch(folder, number, layout, device) for number in range(count)]
        dtype, sparse = DTYPES[precision], adam == "sparse"
        # The GRU runs in the lower precision, and Adam updates a copy of its weights in fp32.
        gru = copy.deepcopy(first_gru).to(device, dtype)
        gru.flatten_parameters()
        weights_of_gru = [] if preset == "fast" else list(gru.parameters())
        masters = [weights.detach().to(device, copy=True) for weights in first_gru.parameters()]
        masters = masters[: len(weights_of_gru)]
        table = nn.Parameter(first_table.to(device, copy=True))
        words = first_words.to(device, dtype if preset == "paper" else None, copy=True)
        tables = [table] if preset == "paper" else [table, words.requires_grad_()]
        dense = [*masters, *([] if sparse else tables)]
        optimisers = [torch.optim.Adam(dense, RATE, fused=True)] if dense else []
        if sparse:
            optimisers.append(torch.optim.SparseAdam(tables, RATE))

        def loss_of(batch: Batch) -> Tensor:
            if preset == "paper" and batch.texts:
                return batch.triplet_loss(
                    batch.vectors(batch.texts.encode(gru, words), table, sparse), scoring
                )
            own = embedding(batch.words, words, sparse=sparse)
            bags = embedding_bag(
                batch.bag_words, own, batch.bag_starts, mode="sum", per_sample_weights=batch.bag_weights
            )
            encoded = batch.texts.encode(gru, own.to(dtype)) + bags if batch.texts else bags
            return batch.softmax_loss(batch.vectors(encoded, table, sparse), temperature, dtype)

        def run(number: int) -> Tensor:
            loss = loss_of(batches[number])
            (loss * LOSS_SCALE).backward()
            for master, weights in zip(masters, weights_of_gru, strict=True):
                master.grad, weights.grad = weights.grad.float(), None
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            for master, weights in zip(masters, weights_of_gru, strict=True):
                weights.detach().copy_(master)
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
            if not (results[-1] - results[0]).norm() <= 0.02 * results[0].norm():
                if setting[0] == best[0]:
                    sys.exit(f"the setting {setting} disagrees with the first")
                continue  # a lower precision that is too coarse for this work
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
    parser.add_argument("task", choices=["gru", "paper", "default", "fast"])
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
        race(gru_task(folder, device), [precisions(device), LAYOUTS], batches, device, arguments.seconds)
    else:
        count = len(list(folder.glob("tokens-*.npy")))
        choices = [
            precisions(device),
            LAYOUTS[:1] if arguments.task == "fast" else LAYOUTS,
            ["sparse", "fused"],
        ]
        if arguments.task == "paper":
            choices.append(["rows", "gram"])
        race(
            step_task(folder, device, count, arguments.task),
            choices,
            list(range(count)),
            device,
            arguments.seconds,
        )


if __name__ == "__main__":
    main()
