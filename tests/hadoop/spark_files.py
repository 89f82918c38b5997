"""What the tests of the Spark data source share."""

import csv
import gzip
import io
import random
import tempfile
import unittest
from pathlib import Path

from pyspark.sql import SparkSession


def values(frame):
    """The bytes of the rows, sorted."""
    return sorted(bytes(row[0]) for row in frame.select(frame[0].cast("binary")).collect())


def numbered(count, prefix="line"):
    return "".join(f"{prefix} {i} {'x' * (i % 37)}\n" for i in range(count)).encode()


def csv_text(count):
    """A header and rows, with fields that look like rows."""
    chance = random.Random(1)
    notes = ["plain", "a,b", 'a 5" pipe', "two\nlines", '\n7,"x",y\n', "é\n\nü"]
    text = io.StringIO()
    rows = [(i, f"name {i}", chance.choice(notes)) for i in range(count)]
    csv.writer(text, lineterminator="\n").writerows([("id", "customer", "note"), *rows])
    return text.getvalue().encode(), rows


class SparkTest(unittest.TestCase):
    def setUp(self):
        self.spark = SparkSession.active().newSession()
        self.spark.conf.set("spark.sql.shuffle.partitions", 2)
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return str(path)

    def read(self, paths=None, source="splitscan", **options):
        return self.spark.read.format(source).load(paths or str(self.folder), **options)

    def cut_at(self, size):
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", size)

    def assert_same(self, paths=None, **options):
        """Holds the rows to those of read.text, and returns them."""
        ours = values(self.read(paths, **options))
        self.assertEqual(ours, values(self.read(paths, "text", **options)))
        return ours
