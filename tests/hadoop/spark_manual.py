"""The manual's PySpark snippets, and the rows of spark.read.text, on two executor processes."""

import re
import unittest
from pathlib import Path

from pyspark.sql import SparkSession
from spark_files import SparkTest, csv_text, numbered, values

PAGE = Path(__file__).resolve().parents[2] / "docs" / "spark.md"


class TwoExecutors(SparkTest):
    def test_the_rows_of_read_text(self):
        self.write("a", numbered(30000))
        self.write("b.gz", numbered(30000))
        self.cut_at(50000)
        self.assertEqual(len(self.assert_same()), 60000)
        process = "java_method('java.lang.System', 'getProperty', 'user.dir')"
        self.assertEqual(self.read().selectExpr(process).distinct().count(), 2)

    def test_the_manual(self):
        self.write("logs/a.log", b"INFO a\nERROR b\n")
        self.write("logs/b.log.gz", b"ERROR c\nERROR d\n")
        text, rows = csv_text(300)
        self.write("orders.csv", text + b"\n")
        crash = b"2026-03-01 ERROR\njava.lang.Error\n\tat Main.main"
        self.write("server.log", (b"2026-03-01 INFO\n" + crash + b"\n") * 100)
        self.cut_at(1000)
        names = {"spark": self.spark}
        for snippet in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
            exec(snippet.replace("/data/", f"{self.folder}/"), names)  # noqa: S102
        by_file = {Path(path).name: count for path, count in names["by_file"].collect()}
        self.assertEqual(by_file, {"a.log": 1, "b.log.gz": 2})
        self.assertEqual(names["in_gzip"].first()[0], 2)
        self.assertEqual(sorted(names["orders"].collect()), rows)
        self.assertEqual(values(names["crashes"]), [crash] * 100)


if __name__ == "__main__":
    builder = SparkSession.builder.config("spark.scheduler.minRegisteredResourcesRatio", 1)
    builder.config("spark.scheduler.maxRegisteredResourcesWaitingTime", "600s")
    with builder.config("spark.cores.max", 2).getOrCreate():
        unittest.main(warnings="ignore")  # PySpark leaves its sockets to the garbage collector
