"""Plans and splits: each is some splits of one native plan, with the options to read them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, overload

from . import _native
from ._options import ListingOptions, Paths, SplitOptions, encode_paths, for_library

_PLANNING = ListingOptions.__optional_keys__ | SplitOptions.__optional_keys__


class Range(NamedTuple):
    """Some bytes of a file, as it is stored."""

    path: str
    start: int
    length: int


class Selection:
    def __init__(self, plan: object, numbers: Sequence[int], options: dict[str, Any]) -> None:
        self._plan = plan
        self._numbers = numbers
        self._options = options

    def _for_library(self) -> tuple[tuple[object, Sequence[int]], dict[str, object]]:
        return (self._plan, self._numbers), for_library(self._options)

    def __reduce__(self) -> tuple[Callable[..., Selection], tuple[object, ...]]:
        saved = _native.save_plan(*self._for_library())
        return _unpickle, (type(self), saved, self._numbers, self._options)


_Kind = TypeVar("_Kind", bound=Selection)


def _unpickle(kind: type[_Kind], saved: bytes, numbers: Sequence[int], options: dict[str, Any]) -> _Kind:
    plan = _native.parse_plan(saved) if numbers else make_plan([], {}, stack_level=1)._plan
    return kind(plan, numbers, options)


class Split(Selection):
    """One task's share of a plan. It can be pickled, and records() and scan() take it."""

    @property
    def number(self) -> int:
        """Its place in the whole plan, from 0."""
        return self._numbers[0]

    @property
    def ranges(self) -> list[Range]:
        """One, or several where splits are combined."""
        return [Range(*fields) for fields in _native.list_ranges(self._plan, self.number)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Split) and (self.ranges, self._options) == (other.ranges, other._options)

    def __hash__(self) -> int:
        return hash(tuple(self.ranges))

    def __repr__(self) -> str:
        return f"<Split {self.number}: {self.ranges}>"


class Plan(Selection, Sequence[Split]):
    """The splits of some files, in order. It can be sliced and pickled, and records() and scan() take it."""

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Split: ...
    @overload
    def __getitem__(self, index: slice) -> Plan: ...
    def __getitem__(self, index: int | slice) -> Split | Plan:
        if not isinstance(index, slice):
            return Split(self._plan, (self._numbers[index],), self._options)
        if (index.step or 1) < 0:
            raise ValueError("a plan keeps its order: use reversed() for its splits from the last")
        return Plan(self._plan, self._numbers[index], self._options)

    def shard(self, index: int, count: int) -> Plan:
        """Share `index` of `count`, from 0: a run of whole splits with an even share of the bytes."""
        if not 0 <= index < count:
            raise ValueError(f"there is no shard {index} of {count}: they count from 0")
        return Plan(self._plan, _native.shard_plan((self._plan, self._numbers), index, count), self._options)

    def __repr__(self) -> str:
        return f"<Plan of {len(self)} split{'s' * (len(self) != 1)}>"


def make_plan(paths: Paths, given: Mapping[str, Any], stack_level: int) -> Plan:
    """`stack_level` leads from this function's caller to the user's code, for a warning."""
    options = dict(given)
    include, exclude = (encode_paths(options.pop(name, None) or ()) for name in ("include", "exclude"))
    no_split = options.pop("no_split", False)
    plan, count, empty = _native.make_plan(
        encode_paths(paths), for_library(options), include, exclude, no_split
    )
    cause = (
        " passes include and exclude"
        if include or exclude
        else " (names that start with _ or . are left out)"
    )
    for name in empty:
        warnings.warn(f"{name}: no file to read{cause}", stacklevel=stack_level + 1)
    return Plan(plan, range(count), {name: value for name, value in options.items() if name not in _PLANNING})


def select(source: Paths | Selection, given: Mapping[str, Any], no_split: bool) -> Selection:
    """The splits to read. Options that are given replace those of a plan."""
    if not isinstance(source, Selection):
        if isinstance(source, (list, tuple)) and source and isinstance(source[0], Split):
            raise TypeError("several splits must come as a plan: take a slice or a shard of theirs")
        source = make_plan(source, {**given, "no_split": no_split or given.get("no_split")}, stack_level=3)
        given = {}
    elif late := _PLANNING.intersection(given):
        raise TypeError(f"the files are planned already: give {min(late)} to plan()")
    return Selection(source._plan, source._numbers, {**source._options, **given})
