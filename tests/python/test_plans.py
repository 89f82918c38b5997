import multiprocessing
import os
import pickle
from pathlib import Path

import pyarrow
import pytest
import splitscan

ROWS = [b'%d,"a\n%d,b"' % (number, number) for number in range(2000)]


@pytest.fixture
def plan():
    Path("rows.csv").write_bytes(b"\n".join([b"id,text", *ROWS]))
    return splitscan.plan("rows.csv", csv=True, header=True, max_split_size=997)


def rows_of(source):
    return list(splitscan.records(source))


def test_the_splits_give_the_rows_and_the_header(plan):
    assert len(plan) > 20
    assert [row for split in plan for row in rows_of(split)] == ROWS == rows_of(plan)
    assert [
        row for split in plan for row in pyarrow.table(splitscan.scan(split, binary=True))[0].to_pylist()
    ] == ROWS
    assert {splitscan.header(split) for split in plan} == {b"id,text"}
    assert plan[1].ranges == [("rows.csv", 997, 997)]
    assert (plan[-1].number, plan.index(plan[3])) == (len(plan) - 1, 3)


def test_slices_and_shards(plan):
    assert rows_of(plan[1::3]) == [row for split in list(plan)[1::3] for row in rows_of(split)]
    assert pyarrow.table(splitscan.scan(plan[1::3], binary=True))[0].to_pylist() == rows_of(plan[1::3])
    for count in (1, 3, 100):
        shards = pickle.loads(pickle.dumps([plan.shard(index, count) for index in range(count)]))
        assert [row for shard in shards for row in rows_of(shard)] == ROWS
    assert pyarrow.table(splitscan.scan(plan[:0])).num_rows == 0
    with pytest.raises(ValueError, match="no shard 3 of 3"):
        plan.shard(3, 3)
    with pytest.raises(ValueError, match="order"):
        plan[::-1]


def test_planning_options():
    Path("a").write_text("1\n2\n3\n")
    assert [rows_of(split) for split in splitscan.plan("a", lines_per_split=2)] == [[b"1", b"2"], [b"3"]]
    assert len(splitscan.plan("a", block_size=2, encoding="utf-8")) == 3
    assert len(splitscan.plan("a", block_size=2, no_split=True)) == 1
    assert len(splitscan.plan(["a", "a"], combine=True)[0].ranges) == 2
    assert rows_of(splitscan.plan("a", encoding="utf-8")[0]) == ["1", "2", "3"]
    with pytest.raises(TypeError, match="give recursive to plan"):
        splitscan.records(splitscan.plan("a"), recursive=True)
    with pytest.raises(TypeError, match="slice"):
        splitscan.records(list(splitscan.plan("a")))
    with pytest.raises(ValueError, match="record start"):
        splitscan.plan("a", record_start="(")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_read_pickled_splits(plan, method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        parts = pool.map(splitscan.header, plan), pool.map(pyarrow.table, map(splitscan.scan, plan[:3]))
    assert set(parts[0]) == {b"id,text"}
    assert sum(map(len, parts[1])) == len(rows_of(plan[:3]))


def test_a_pickle_is_small_and_notices_another_file(plan):
    pickled = pickle.dumps(plan[5])
    assert len(pickled) < 1000
    assert pickle.loads(pickle.dumps(pickle.loads(pickled))) == plan[5]
    Path("other").write_bytes(Path("rows.csv").read_bytes().upper())
    os.replace("other", "rows.csv")
    with pytest.raises(OSError, match="rows.csv"):
        rows_of(pickle.loads(pickled))
