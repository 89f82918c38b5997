import csv
import errno
import gzip
import os
from pathlib import Path

import pytest
import splitscan


def read(content, **options):
    Path("text").write_bytes(content)
    return list(splitscan.records("text", **options))


def test_lines_are_those_of_splitlines(rng):
    content = bytes(rng.choices(b"ab\0\xff\r\n", [30, 30, 1, 1, 2, 3], k=700_000))
    assert read(content) == content.splitlines()
    assert read(gzip.compress(content, 1), backend="read,buffer=777") == content.splitlines()
    assert read(b"") == []


def test_paths_of_every_kind():
    os.makedirs("in/deep")
    Path("in/a.log").write_text("1\n")
    Path("in/deep/b.txt").write_text("2\n")
    Path(os.fsdecode(b"in/\xff.log")).write_text("3\n")
    assert list(splitscan.records(Path("in/a.log"))) == [b"1"]
    assert list(splitscan.records([b"in/\xff.log", "in/*/*"])) == [b"3", b"2"]
    assert list(splitscan.records(Path("in").glob("a*"))) == [b"1"]
    assert list(splitscan.records([])) == []
    assert list(splitscan.records("in", recursive=True, include="*.{txt,csv}")) == [b"2"]
    assert list(splitscan.records("in", recursive=True, exclude=["deep", "a.*"], with_path=True)) == [
        (os.fsdecode(b"in/\xff.log"), b"3")
    ]
    with pytest.warns(UserWarning, match="in: no file to read passes include") as caught:
        assert list(splitscan.records("in", ignore_subdirs=True, include="*.gz")) == []
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (b"a\0\nb\0", {"delimiter": b"\0"}, [b"a", b"\nb"]),
        ("a§b".encode(), {"delimiter": "§"}, [b"a", b"b"]),
        (b"a\nlong\nb", {"max_line_length": 3}, [b"a", b"b"]),
        (b"abcdef", {"record_length": 3}, [b"abc", b"def"]),
        (b"1\n x\n2\n", {"record_start": r"\d"}, [b"1\n x", b"2"]),
        (b"title\nname\na\n", {"skip": 1, "header": True}, [b"a"]),
        (
            b"a;'b\\'\n'\nc",
            {"csv": True, "separator": ";", "quote": "'", "escape": "\\"},
            [b"a;'b\\'\n'", b"c"],
        ),
        (b"a\nb", {"delimiter": None, "with_offset": True}, [(0, b"a"), (2, b"b")]),
        (b"\xef\xbb\xbfcaf\xc3\xa9", {"encoding": "UTF8"}, ["café"]),
        (b"caf\xe9", {"encoding": "utf-8", "errors": "replace"}, ["caf\ufffd"]),
    ],
)
def test_options(content, options, expected):
    assert read(content, **options) == expected


@pytest.mark.parametrize(
    "encoding",
    ["latin-1", "cp1252", "utf-16", "utf-16-le", "utf_32_be", "mac_roman", "cp437", "gb18030", "euc_jp"],
)
def test_encodings_have_pythons_names(encoding):
    assert read("é\nà".encode(encoding), encoding=encoding) == ["é", "à"]


def test_csv_rows_are_those_of_the_csv_module(rng):
    rows = [["".join(rng.choices('ab,"\n', k=rng.randrange(9))) for _ in range(3)] for _ in range(5000)]
    with open("rows.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert list(csv.reader(splitscan.records("rows.csv", csv=True, encoding="utf-8"))) == rows


def test_the_header_follows_the_file():
    Path("a").write_text("x\n1\n")
    Path("b").write_text("y\n2\n")
    Path("empty").touch()
    records = splitscan.records(splitscan.plan(["a", "b"], header=True, combine=True))
    assert records.header == b"x"
    assert [(records.header, record) for record in records] == [(b"x", b"1"), (b"y", b"2")]
    assert splitscan.header("b", encoding="utf-8") == "y"
    assert splitscan.header("empty") is None


def test_skipped_records_are_counted():
    Path("a").write_text("long\n1\nlong\n")
    records = splitscan.records(["a", "a"], max_line_length=3)
    assert (list(records), records.skipped) == ([b"1", b"1"], 4)


def test_closing_lets_go_of_the_file():
    Path("a").write_text("1\n2\n")
    before = os.listdir("/proc/self/fd")
    with splitscan.records("a") as records:
        assert next(records) == b"1"
    assert os.listdir("/proc/self/fd") == before
    with pytest.raises(ValueError, match="closed"):
        next(records)


@pytest.mark.parametrize(
    ("source", "options", "kind", "message"),
    [
        ("absent", {}, FileNotFoundError, "absent"),
        ("*.absent", {}, FileNotFoundError, "matches no files"),
        (".", {}, IsADirectoryError, "recursive=True"),
        ("a\0b", {}, ValueError, "null"),
        (3, {}, TypeError, "PathLike"),
        ("a", {"recursiv": True}, TypeError, "recursiv"),
        ("a", {"header": 0}, TypeError, "True or False"),
        ("a", {"skip": 1.5}, TypeError, "skip"),
        ("a", {"skip": -1}, ValueError, "skip"),
        ("a", {"skip": 2**70}, ValueError, "skip"),
        ("a", {"threads": 2**32 + 1}, ValueError, "threads"),
        ("a", {"record_length": 0}, ValueError, "record_length"),
        ("a", {"max_line_length": "3Q"}, ValueError, "max_line_length"),
        ("a", {"delimiter": ""}, ValueError, "delimiter"),
        ("a", {"csv": True, "separator": "ab"}, ValueError, "one byte"),
        ("a", {"record_start": "("}, ValueError, "record start"),
        ("a", {"backend": "nonesuch"}, ValueError, "nonesuch"),
        ("a", {"encoding": "nonesuch"}, ValueError, "nonesuch"),
        ("a", {"encoding": "utf-8", "errors": "nonesuch"}, LookupError, "nonesuch"),
    ],
)
def test_a_bad_request_fails_at_once(source, options, kind, message):
    Path("a").touch()
    Path("folder").mkdir()
    with pytest.raises(kind, match=message):
        splitscan.records(source, **options)


def test_a_file_that_goes_away():
    Path("a").write_text("1\n")
    records = splitscan.records("a")
    os.remove("a")
    with pytest.raises(FileNotFoundError) as caught:
        next(records)
    assert caught.value.errno == errno.ENOENT


def test_damage_is_never_taken_for_the_end():
    Path("cut.gz").write_bytes(gzip.compress(b"line\n" * 1000)[:-5])
    records = splitscan.records("cut.gz")
    for _ in range(2):
        with pytest.raises(ValueError, match=r"cut\.gz: .* cut short"):
            list(records)


def test_invalid_utf8_names_its_place():
    with pytest.raises(UnicodeDecodeError, match="text: the record at offset 3 .*errors="):
        read(b"ok\ncaf\xe9", encoding="utf-8")


def test_a_header_that_cannot_be_decoded_loses_no_record():
    Path("a").write_bytes(b"\xff\n1\n2\n")
    records = splitscan.records("a", header=True, encoding="utf-8")
    for _ in range(2):
        with pytest.raises(UnicodeDecodeError, match="offset 0"):
            next(records)
    assert (records.header, list(records)) == (None, ["1", "2"])
