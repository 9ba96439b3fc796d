"""From a search's arguments to the engine's, and from its answers to rows."""

from collections.abc import Iterable, Mapping, Sequence

from . import _native
from ._arguments import Names, Time, names_of, time_of
from ._errors import InputError
from ._rows import HitsOfSeveral, Rows
from ._tables import is_frame, plain, values_of
from ._watcher import Watcher


def search_options(
    type_: str,
    relation: str,
    k: int,
    rank: str,
    unlike: Names | None,
    among: Names | None,
    min_links: int,
    since: Time | None,
    before: Time | None,
    exclude_linked: bool,
    anonymous: bool,
    topic: Names | None,
    venue: Names | None,
    institution: Names | None,
    abstracts: bool,
) -> _native.Search:
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
    options = _native.Search(
        type_,
        k,
        None if among is None else names_of(among),
        min_links,
        None if since is None else time_of("since", since),
        bool(exclude_linked),
        None if before is None else time_of("before", before),
        () if unlike is None else names_of(unlike),
        rank,
        bool(anonymous),
        relation,
    )
    if abstracts or not (topic is venue is institution is None):  # most searches have none
        options.topics = names_of(topic)
        options.venues = names_of(venue)
        options.institutions = names_of(institution)
        options.abstracts = bool(abstracts)
    return options


def texts_of(texts: Iterable[str], method: str, method_for_records: str) -> list[str]:
    """A missing text is an empty one."""
    if isinstance(texts, str):
        return [texts]
    advice = f"for whole records, use {method_for_records}(papers=...)"
    if is_frame(texts) or isinstance(texts, Mapping):
        raise TypeError(f"{method} takes texts, such as one column; {advice}")
    given = [plain(text) for text in values_of(texts)]
    if any(isinstance(text, (list, dict)) for text in given):
        raise TypeError(f"{method} takes texts; {advice}")
    return ["" if text is None else str(text) for text in given]


def report_faults(faults: Sequence[str], queries: int, watcher: Watcher) -> None:
    """Warns of the queries that have no answer, and raises an error if none has one."""
    if faults and len(faults) == queries:
        raise InputError(faults[0])
    for fault in faults:
        watcher.warn(fault)


def rows_of_answers(answers: "Sequence[_native.Results]", watcher: Watcher) -> Rows:
    rows = HitsOfSeveral()
    for hits, notes, query, *_ in answers:
        rows += hits
        for line in notes:
            watcher.note(f"{query}: {line}")
    report_faults([fault for *_, fault, _ in answers if fault], len(answers), watcher)
    rows.notes = watcher.notes
    return rows
