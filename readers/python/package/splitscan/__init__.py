"""The lines, CSV rows and log events of text files, plain or compressed.

    for line in splitscan.records("logs/", recursive=True): ...
    frame = polars.DataFrame(splitscan.scan("logs/*.gz"))
    for split in splitscan.plan("big.csv", csv=True): ...

The options are those of the splitscan program, with underscores. A size is an int, or a str such as "64M".

    Records     delimiter, csv, separator, quote, escape, max_quoted_length, record_start, record_length,
                skip, header, max_line_length
    Reading     codec, encoding, backend; for scan() also threads and memory
    Listing     recursive, ignore_subdirs, include, exclude
    For plan()  min_split_size, max_split_size, block_size, combine, no_split, lines_per_split
"""

from __future__ import annotations

import codecs
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._native import Records
from ._options import Options, Paths, PlanOptions
from ._plans import Plan, Range, Selection, Split, make_plan, select

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Plan", "Range", "Records", "Scan", "Split", "header", "plan", "records", "scan"]
__version__ = _native.version

_Source = Paths | Plan | Split


def plan(paths: Paths, *, encoding: str | None = None, **options: Unpack[PlanOptions]) -> Plan:
    """Lists files, directories and globs, and cuts them into splits, which keep the options.

    Read one after another, the splits give exactly the records of the files.
    """
    result = make_plan(paths, {"encoding": encoding, **options}, stack_level=2)
    records(result[:0])  # a bad option fails here, and not in each worker
    return result


@overload
def records(
    source: Paths,
    *,
    encoding: None = None,
    with_path: Literal[False] = False,
    with_offset: Literal[False] = False,
    **options: Unpack[Options],
) -> Records[bytes, bytes]: ...
@overload
def records(
    source: _Source,
    *,
    encoding: str,
    errors: str = "strict",
    with_path: Literal[False] = False,
    with_offset: Literal[False] = False,
    **options: Unpack[Options],
) -> Records[str, str]: ...
@overload
def records(
    source: _Source,
    *,
    encoding: str | None = None,
    errors: str = "strict",
    with_path: bool = False,
    with_offset: bool = False,
    **options: Unpack[Options],
) -> Records[Any, Any]: ...
def records(
    source: _Source,
    *,
    encoding: str | None = None,
    errors: str = "strict",
    with_path: bool = False,
    with_offset: bool = False,
    **options: Unpack[Options],
) -> Records[Any, Any]:
    """Iterates over the records of files, directories and globs, or of a plan or split.

    A record has no terminator. It is bytes, or str if there is an `encoding`; `errors` then says what becomes of
    invalid UTF-8, as for open(). `with_path` and `with_offset` make it the last of a tuple, in that order.
    """
    splits = select(source, _with_encoding(options, encoding), no_split=True)
    codecs.lookup_error(errors)
    handler = None if splits._options.get("encoding") is None else errors
    return Records(*splits._for_library(), handler, with_path, with_offset)


@overload
def header(source: Paths, *, encoding: None = None, **options: Unpack[Options]) -> bytes | None: ...
@overload
def header(source: _Source, *, encoding: str, **options: Unpack[Options]) -> str | None: ...
@overload
def header(source: Plan | Split, **options: Unpack[Options]) -> Any: ...
def header(source: _Source, *, encoding: str | None = None, **options: Unpack[Options]) -> Any:
    """The header of the source's first file, wherever a split starts in it. None if that has no record."""
    options["header"] = True
    with records(source, encoding=encoding, **options) as opened:
        return opened.header


class Scan:
    """Records for Polars, DuckDB, pyarrow and any other library that takes an Arrow stream.

    Each use reads the files again, as they were listed.
    """

    def __init__(self, splits: Selection, *columns: bool) -> None:
        self._splits = splits
        self._columns = columns
        self.__arrow_c_stream__()  # a bad option fails here, and not inside a consumer

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A capsule with a new ArrowArrayStream. A consumer that wants other types must cast."""
        return _native.make_stream(*self._splits._for_library(), *self._columns)


def scan(
    source: _Source,
    *,
    encoding: str | None = None,
    binary: bool = False,
    with_path: bool = False,
    with_offset: bool = False,
    **options: Unpack[Options],
) -> Scan:
    """The records of files, directories and globs, or of a plan or split, as Arrow data read on several threads.

    The column `value` has strings, and invalid UTF-8 is an error; with `binary` it has bytes. `with_path` and
    `with_offset` put the columns `path` and `offset` before it.
    """
    splits = select(source, _with_encoding(options, encoding), no_split=False)
    return Scan(splits, binary, with_path, with_offset)


def _with_encoding(options: Options, encoding: str | None) -> dict[str, Any]:
    return dict(options) if encoding is None else {**options, "encoding": encoding}
