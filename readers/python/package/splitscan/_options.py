"""The keywords that the functions share, and their way to the library."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable, Mapping
from typing import TypedDict

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Paths = Path | Iterable[Path]
Size = int | str | None
Text = str | bytes | None


class ListingOptions(TypedDict, total=False):
    recursive: bool
    ignore_subdirs: bool
    include: Paths | None
    exclude: Paths | None


class Options(ListingOptions, total=False):
    delimiter: Text
    csv: bool
    separator: Text
    quote: Text
    escape: Text
    max_quoted_length: Size
    record_start: Text
    record_length: Size
    skip: int | None
    header: bool
    max_line_length: Size
    codec: str | None
    backend: str | None
    threads: int | None
    memory: Size


class SplitOptions(TypedDict, total=False):
    min_split_size: Size
    max_split_size: Size
    block_size: Size
    combine: bool
    no_split: bool
    lines_per_split: int | None


class PlanOptions(Options, SplitOptions, total=False):
    pass


# Where iconv knows neither Python's name nor that name with hyphens.
_ICONV_NAMES = {
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "utf-32-le": "UTF-32LE",
    "utf-32-be": "UTF-32BE",
    "mac-roman": "MACINTOSH",
    "iso2022_jp": "ISO-2022-JP",
    "iso2022_kr": "ISO-2022-KR",
}


def _iconv_name(encoding: str) -> str | None:
    """None for UTF-8, since a file that is converted cannot be split."""
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        return encoding
    return None if name in ("utf-8", "utf-8-sig") else _ICONV_NAMES.get(name, name.replace("_", "-"))


def for_library(options: Mapping[str, object]) -> dict[str, object]:
    encoding = options.get("encoding")
    if isinstance(encoding, str):
        options = {**options, "encoding": _iconv_name(encoding)}
    return {name: value.encode() if isinstance(value, str) else value for name, value in options.items()}


def encode_paths(paths: Paths) -> list[bytes]:
    is_one = isinstance(paths, (str, bytes, os.PathLike)) or not isinstance(paths, Iterable)
    return [os.fsencode(path) for path in ([paths] if is_one else paths)]  # type: ignore[arg-type, union-attr]
