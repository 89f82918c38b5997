"""How the package behaves in its process: threads, signals, fork() and libraries."""

import os
import subprocess
import threading
from pathlib import Path

import polars
import pyarrow
import pytest
import splitscan


@pytest.mark.parametrize(
    "read",
    [
        lambda path: list(splitscan.records(path)),
        lambda path: pyarrow.table(splitscan.scan(path)),
        lambda path: polars.DataFrame(splitscan.scan(path)),
    ],
)
def test_another_thread_can_feed_the_pipe(read):
    os.mkfifo("pipe")
    writer = threading.Timer(0.05, Path("pipe").write_bytes, [b"line\n" * 500_000])
    writer.start()
    assert len(read("pipe")) == 500_000
    writer.join()


def test_threads_that_share_an_iterator_get_an_error():
    os.mkfifo("pipe")
    records = splitscan.records("pipe")
    reader = threading.Thread(target=list, args=[records])
    reader.start()
    with open("pipe", "w"):  # once the reader has opened it
        for use in (records.__next__, records.close):
            with pytest.raises(ValueError, match="each thread"):
                use()
    reader.join()


@pytest.mark.parametrize(
    "read",
    [
        "next(splitscan.records('no_writer'))",
        "list(splitscan.records(idle))",
        "next(splitscan.records('/dev/zero', max_line_length=10))",
        "collections.deque(splitscan.records('/dev/zero', record_length=9), 0)",
        "splitscan.plan('huge', lines_per_split=10, max_line_length=10)",
        "import pyarrow; pyarrow.table(splitscan.scan(idle))",
        "import polars; polars.DataFrame(splitscan.scan('/dev/zero', max_line_length=10))",
    ],
)
def test_ctrl_c_ends_a_read_that_never_would(python, read):
    os.mkfifo("no_writer")
    with open("huge", "wb") as file:
        file.truncate(2**41)
    imports, _, read = read.rpartition("; ")
    output = python(f"""
        import collections, os, signal, threading, time, splitscan
        {imports}
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        idle = f"/dev/fd/{{os.pipe()[0]}}"
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            try:
                {read}
            finally:
                (lambda: None)()
        except KeyboardInterrupt:
            print("interrupted")
    """)
    assert output == "interrupted\n"


def test_a_handler_that_returns_does_not_end_the_read(python):
    output = python("""
        import os, signal, splitscan
        source, sink = os.pipe()
        signal.signal(signal.SIGALRM, lambda *_: (os.write(sink, b"late\\n"), os.close(sink)))
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        print(list(splitscan.records(f"/dev/fd/{source}")))
    """)
    assert output == "[b'late']\n"


def test_a_forked_child_goes_on(python):
    Path("a").write_bytes(b"a line of some length\n" * 1_000_000)
    output = python("""
        import os, pyarrow, splitscan
        records, scan = splitscan.records("a"), splitscan.scan("a")
        started = pyarrow.RecordBatchReader.from_stream(scan)
        next(records), next(started)
        child = os.fork()
        if child:
            os.waitpid(child, 0)
        try:
            print(len(list(records)), len(pyarrow.table(scan)), len(next(started)) > 0)
        except pyarrow.ArrowInvalid as error:
            print(error)
        print(len(pyarrow.table(scan)), flush=True)
    """)
    assert output.splitlines() == [
        "the stream was started before fork(): make a new one in the child",
        "1000000",
        "999999 1000000 True",
        "1000000",
    ]


def test_only_a_backend_maps_a_file_or_takes_a_signal(python):
    Path("large").write_bytes((b"x" * 1000 + b"\n") * 20_000 + b"y" * 5_000_000)
    output = python("""
        import signal, pyarrow, splitscan
        def takes_sigbus():
            caught = next(line for line in open("/proc/self/status") if line.startswith("SigCgt"))
            return bool(int(caught.split()[1], 16) >> signal.SIGBUS - 1 & 1)
        for backend in None, "mmap":
            plan = splitscan.plan("large", lines_per_split=5000, backend=backend)
            print(len(list(splitscan.records(plan))), len(pyarrow.table(splitscan.scan(plan))), takes_sigbus())
    """)
    assert output == "20001 20001 False\n20001 20001 True\n"


def test_every_codec_comes_with_the_package(python):
    Path("plain").write_text("line\n")
    for tool in ("gzip", "bzip2", "zstd", "xz", "lz4"):
        subprocess.run(f"{tool} -c <plain >in.{tool}", shell=True, check=True)
    Path("in.snappy").write_bytes(b"\0\0\0\5\0\0\0\7\5\x10line\n")
    output = python("""
        def libraries(): return {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
        before = libraries()
        import splitscan
        print(list(splitscan.records("in.*", record_start="l")))
        splitscan.scan("plain")
        for path in libraries() - before:
            if "/splitscan/" not in path and "/lib-dynload/" not in path:
                print(path.split("/")[-1].split(".")[0])
    """)
    records, *foreign = output.splitlines()
    assert records == str([b"line"] * 6)
    assert set(foreign) <= {"libstdc++", "libgcc_s", "libm"}
