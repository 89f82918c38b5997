"""Times the module beside Python's own files, pyarrow, Polars and DuckDB. readers/python/benchmark runs it.

Usage: benchmark.py ROUNDS INPUT...
An input is a plain file, or a folder of .gz files. The tables go to standard output, as Markdown.
"""

import gzip
import os
import platform
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import polars
import pyarrow
import pyarrow.csv
import pyarrow.dataset
import splitscan

THREADS = len(os.sched_getaffinity(0))
HOPELESS = 0.7  # a way with less than this share of its reader's best speed is timed no further
ABSENT = "\x01"  # as the separator, it makes each line one field
CSV_READ = pyarrow.csv.ReadOptions(column_names=["value"])
CSV_PARSE = pyarrow.csv.ParseOptions(delimiter=ABSENT, quote_char=False, ignore_empty_lines=False)
CSV_CONVERT = pyarrow.csv.ConvertOptions(column_types={"value": pyarrow.string()})
DATABASE = duckdb.connect(config={"threads": THREADS})

Files = list[str]
Way = Callable[[Files], Iterable[Any]]  # gives a file's lines, or a table, for each item


def splitscan_lines(files: Files) -> list[Iterable[bytes]]:
    return [splitscan.records(files)]


def python_lines(files: Files) -> Iterator[Iterable[bytes]]:
    for path in files:
        with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as file:
            yield file


def splitscan_stream(files: Files) -> Any:
    return pyarrow.RecordBatchReader.from_stream(splitscan.scan(files, threads=THREADS))


def pyarrow_stream(files: Files) -> Iterator[Any]:
    for path in files:
        yield from pyarrow.csv.open_csv(path, CSV_READ, CSV_PARSE, CSV_CONVERT)


def pyarrow_dataset(files: Files) -> Any:
    form = pyarrow.dataset.CsvFileFormat(CSV_PARSE, read_options=CSV_READ, convert_options=CSV_CONVERT)
    return pyarrow.dataset.dataset(files, format=form).to_batches()


def pyarrow_tables(files: Files) -> list[Any]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(
            pool.map(lambda path: pyarrow.csv.read_csv(path, CSV_READ, CSV_PARSE, CSV_CONVERT), files)
        )


def duckdb_query(files: Files) -> Any:
    return DATABASE.execute(
        "FROM read_csv($1, columns = {value: 'VARCHAR'}, delim = $2, nullstr = $3, quote = '', escape = '',"
        " header = false, auto_detect = false)",
        [files, ABSENT, "\x02"],
    )


# Each reader's best way counts. One that keeps the whole table also counts as streaming.
LOOPS: dict[str, list[Way]] = {"Splitscan": [splitscan_lines], "`open` or `gzip.open`": [python_lines]}
TABLES: dict[str, list[Way]] = {
    "Splitscan": [lambda files: [splitscan_stream(files).read_all()]],
    "pyarrow": [pyarrow_tables],
    "Polars": [lambda files: [polars.scan_lines(files).collect()]],
    "DuckDB": [lambda files: [duckdb_query(files).to_arrow_table()]],
}
STREAMS: dict[str, list[Way]] = {
    "Splitscan": [splitscan_stream],
    "pyarrow": [pyarrow_stream, pyarrow_dataset, *TABLES["pyarrow"]],
    "Polars": [lambda files: polars.scan_lines(files).collect_batches(), *TABLES["Polars"]],
    "DuckDB": [lambda files: duckdb_query(files).to_arrow_reader(122880), *TABLES["DuckDB"]],
}


class Text(NamedTuple):
    """What an input holds. Every line ends with LF."""

    size: int
    lines: int
    last_line: bytes
    checksum: int


def describe(chunks: Iterable[bytes]) -> Text:
    size = lines = checksum = 0
    tail = b""
    for chunk in chunks:
        size, lines, checksum = size + len(chunk), lines + chunk.count(b"\n"), zlib.crc32(chunk, checksum)
        tail = chunk or tail
    return Text(size, lines, tail[tail.rfind(b"\n", 0, -1) + 1 : -1], checksum)


def run_loop(way: Way, files: Files, expected: Text) -> bool:
    line = b""
    for lines in way(files):
        for line in lines:
            pass
    return line.rstrip(b"\n") == expected.last_line


def run_arrow(way: Way, files: Files, expected: Text) -> bool:
    return sum(map(len, way(files))) == expected.lines


def text_of(item: Any) -> bytes:
    if hasattr(item, "schema"):
        return polars.DataFrame(item).write_csv(include_header=False, quote_style="never").encode()
    return b"\n".join(item) + b"\n" if isinstance(item, splitscan.Records) else b"".join(item)


def measure(files: Files, rounds: int) -> dict[Way, float]:
    """The median GB/s of each way. A first pass checks all of its text, and each timed pass what it can see."""
    expected = describe(file.read() for file in python_lines(files))  # type: ignore[attr-defined]
    runs = {way: run_loop for ways in LOOPS.values() for way in ways}
    runs |= {way: run_arrow for readers in (STREAMS, TABLES) for ways in readers.values() for way in ways}
    speeds: dict[Way, list[float]] = {way: [] for way in runs}
    for way in runs:
        if describe(map(text_of, way(files))) != expected:
            sys.exit(f"benchmark: {way} gives wrong lines for {files[0]}")
    for _ in range(rounds):
        for way, run in runs.items():
            start = time.perf_counter()
            is_right = run(way, files, expected)
            speeds[way].append(expected.size / (time.perf_counter() - start) / 1e9)
            if not is_right:
                sys.exit(f"benchmark: {way} gives a wrong answer for {files[0]}")
        for ways in STREAMS.values():
            best = max(max(speeds[way]) for way in ways)
            for way in ways:
                if max(speeds[way]) < HOPELESS * best and not any(way in kept for kept in TABLES.values()):
                    runs.pop(way, None)
    return {way: statistics.median(samples) for way, samples in speeds.items()}


def print_table(title: str, readers: dict[str, list[Way]], results: dict[str, dict[Way, float]]) -> None:
    print(f"| {title} | {' | '.join(readers)} | x best peer |\n|---|{'--:|' * (len(readers) + 1)}")
    for name, speeds in results.items():
        ours, *peers = best = [max(speeds[way] for way in ways) for ways in readers.values()]
        print(f"| {name} | {' | '.join(f'{speed:.2f}' for speed in best)} | {ours / max(peers):.1f} |")
    print()


def main() -> None:
    pyarrow.set_cpu_count(THREADS)
    results = {}
    for path in map(Path, sys.argv[2:]):
        files = sorted(map(str, path.iterdir())) if path.is_dir() else [str(path)]
        name = f"{path.name}, {len(files)} .gz files" if path.is_dir() else path.name
        results[name] = measure(files, int(sys.argv[1]))
    print_table("a `for` loop", LOOPS, results)
    print_table("streaming into Arrow", STREAMS, results)
    print_table("keeping the whole table", TABLES, results)
    print(
        f"GB/s of text, warm, the median of {sys.argv[1]} rounds. Arrow is read as strings, on {THREADS} threads.\n"
        f"Python {platform.python_version()}, pyarrow {pyarrow.__version__}, Polars {polars.__version__}, "
        f"DuckDB {duckdb.__version__}."
    )


if __name__ == "__main__":
    main()
