import gzip
import os
from pathlib import Path

import duckdb
import polars
import pyarrow
import pytest
import splitscan


def by_pyarrow(scan):
    table = pyarrow.table(scan)
    table.validate(full=True)
    return list(zip(*table.to_pydict().values(), strict=True))


CONSUMERS = {
    "pyarrow": by_pyarrow,
    "polars": lambda scan: polars.DataFrame(scan).rows(),
    "lazy polars": lambda scan: polars.scan_arrow_c_stream(scan).collect().rows(),
    "duckdb": lambda scan: duckdb.from_arrow(scan).fetchall(),
}


@pytest.fixture(params=CONSUMERS)
def rows_of(request):
    return CONSUMERS[request.param]


def test_the_rows_are_those_of_records(rows_of, rng):
    content = "".join(rng.choices("abé€😀\n", k=300_000)).encode() * 4
    os.mkdir("in")
    Path("in/a").write_bytes(content)
    Path("in/a longer name.gz").write_bytes(gzip.compress(content, 1))
    Path("in/empty").touch()
    columns = {"with_path": True, "with_offset": True}
    scan = splitscan.scan("in", threads=3, **columns)
    assert rows_of(scan) == list(splitscan.records("in", encoding="utf-8", **columns))
    assert rows_of(splitscan.scan("in/empty")) == []


def test_binary_and_other_encodings(rows_of):
    Path("a").write_bytes(b"caf\xe9 and more than twelve\n")
    assert rows_of(splitscan.scan("a", binary=True)) == [(b"caf\xe9 and more than twelve",)]
    assert rows_of(splitscan.scan("a", encoding="latin-1")) == [("café and more than twelve",)]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"line\n" * 600_000 + b"\xff", {}, "offset 3000000 is not valid UTF-8.*binary=True"),
        ("aé".encode() * 2, {"record_length": 2}, "offset 0 is not valid UTF-8"),
        (gzip.compress(b"line\n" * 600_000)[:-5], {}, "cut short"),
        (b"a\n" * 600_000 + b'"open', {"csv": True}, "1200000"),
    ],
    ids=["invalid", "cut character", "damage", "open quote"],
)
def test_a_late_failure_is_no_short_table(rows_of, content, options, message):
    Path(os.fsdecode(b"bad\xff")).write_bytes(content)
    with pytest.raises((pyarrow.ArrowInvalid, polars.exceptions.ComputeError, duckdb.Error), match=message):
        rows_of(splitscan.scan(b"bad\xff", **options))


def test_utf8_is_what_python_takes_for_it(rng):
    pieces = [b"a" * 29, *(character.encode() for character in "aé€😀\ud7ff\U0010ffff")]
    faults = [b"", b"", b"\x80", b"\xc3", b"\xe2\x82", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
    for _ in range(300):
        before, after = (b"".join(rng.choices(pieces, k=rng.randrange(most))) for most in (30, 3))
        fault = rng.choice(faults)
        Path("a").write_bytes(b"a" + before + fault + after)
        if fault:
            with pytest.raises(pyarrow.ArrowInvalid, match="UTF-8"):
                pyarrow.table(splitscan.scan("a"))
        else:
            assert by_pyarrow(splitscan.scan("a")) == [(Path("a").read_text("utf-8"),)]


def test_the_longest_record():
    longest = 2**31 - 1
    with open("sparse", "wb") as file:
        file.write(b"the line before it\n")
        file.seek(longest, os.SEEK_CUR)
        file.write(b"\nthe line after it\n")
    values = pyarrow.table(splitscan.scan("sparse"))["value"]
    assert [value.as_buffer().size for value in values] == [18, longest, 17]
    assert values[2].as_py() == "the line after it"


def test_memory_is_what_the_consumer_holds(python):
    Path("a").write_bytes(b"a line of some length, like those of a log\n" * 200_000)
    output = python("""
        import resource, time, pyarrow, splitscan
        def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        pyarrow.table(splitscan.scan("a", threads=2))
        before = peak()
        batches = pyarrow.RecordBatchReader.from_stream(splitscan.scan(["a"] * 100, threads=2))
        rows = len(next(batches))
        time.sleep(0.3)
        print(rows + sum(map(len, batches)), peak() - before < 64)
    """)
    assert output == "20000000 True\n"
