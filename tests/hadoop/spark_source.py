"""The data source against spark.read.text, in one JVM, whose open files the tests can see."""

import bz2
import os
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from spark_files import SparkTest, csv_text, numbered, values


class Rows(SparkTest):
    def test_any_bytes_at_any_cut(self):
        text = b"\xef\xbb\xbfa\r\n\nb\rc\x00d\n\xff\xfe\xc3\n" + numbered(50) + b"x" * 300 + b"\r\nlast"
        path = self.write("odd name %20#", text)
        for size in (37, 256, 1 << 20):
            self.cut_at(size)
            self.assertIn(b"\xff\xfe\xc3", self.assert_same())
        self.assertEqual(self.read().select("path").first()[0], "file:" + path)

    def test_codecs_and_other_file_systems(self):
        self.write("a.gz", numbered(3000))
        self.write("b.bz2", bz2.compress(numbered(20000), 1))
        self.write("c", numbered(3000))
        self.write("empty", b"")
        self.cut_at(20000)
        self.assertEqual(len(self.assert_same()), 26000)
        self.assertEqual(values(self.read(f"short://{self.folder}")), values(self.read()))

    def test_line_separator(self):
        self.write("a", "a\nb→c→→d".encode())
        self.assertEqual(self.assert_same(lineSep="→"), [b"", b"a\nb", b"c", b"d"])
        self.assertEqual(self.read(delimiter="→").count(), 4)
        self.assertEqual(len(self.assert_same(**{"textinputformat.record.delimiter": "→"})), 2)

    def test_options_of_the_reader(self):
        self.write("a", b"\xe9\na long line\n")
        self.assertEqual(values(self.read(encoding="ISO-8859-1", max_line_length=5)), ["é".encode()])

    def test_rows_that_outlive_their_batch(self):
        self.write("a", numbered(20000))
        self.write("b.gz", numbered(20000, "other"))
        queries = [
            lambda rows: rows.agg(
                F.min("value"), F.max("value"), F.first("value"), F.max_by("value", "value")
            ),
            lambda rows: rows.agg(F.hash(F.sort_array(F.collect_list("value")))),
            lambda rows: rows.groupBy(F.length("value")).agg(F.max("value"), F.size(F.collect_set("value"))),
            lambda rows: rows.orderBy(F.reverse("value")).limit(50),
            lambda rows: rows.join(F.broadcast(rows), "value").agg(F.sum(F.hash("value"))),
            lambda rows: rows.cache().agg(F.sum(F.hash("value"))),
        ]
        for generates_code in (True, False):
            self.spark.conf.set("spark.sql.codegen.wholeStage", generates_code)
            for query in queries:
                ours, stock = (
                    sorted(query(self.read(source=name)).collect()) for name in ("splitscan", "text")
                )
                self.assertEqual(ours, stock)
            self.spark.catalog.clearCache()

    def test_reads_that_differ_only_in_options_are_not_shared(self):
        self.write("a", b"a,b\nc")
        lines, fields = (self.read(lineSep=end).repartition(2) for end in "\n,")
        self.assertEqual(values(lines.union(fields)), [b"a", b"a,b", b"b\nc", b"c"])


class Formats(SparkTest):
    def test_csv_with_a_title_and_a_header(self):
        text, rows = csv_text(500)
        self.write("a.csv", b"A title\n" + text)
        self.write("b.csv.gz", b"A title\n" + text)
        self.cut_at(700)
        for scheme in ("file", "short"):
            frame = self.read(f"{scheme}://{self.folder}", csv=True, separator=",", skip=1, header=True)
            self.assertGreater(frame.rdd.getNumPartitions(), 10)
            fields = F.from_csv("value", "id INT, customer STRING, note STRING", {"escape": '"'})
            self.assertEqual(
                sorted(tuple(row[0]) for row in frame.select(fields).collect()), sorted(2 * rows)
            )
            self.assertEqual(
                [row[0] for row in frame.select("header").distinct().collect()], ["id,customer,note"]
            )

    def test_csv_that_spark_wrote(self):
        rows = csv_text(200)[1]
        schema = "id INT, customer STRING, note STRING"
        frame = self.spark.createDataFrame(rows, schema).coalesce(1)
        frame.write.mode("overwrite").csv(
            str(self.folder), ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False
        )
        self.cut_at(700)
        found = self.read(csv=True, escape="\\").select(F.from_csv("value", schema)).collect()
        self.assertEqual(sorted(tuple(row[0]) for row in found), rows)

    def test_fixed_length(self):
        self.write("a", bytes(range(250)))
        self.cut_at(33)
        self.assertEqual(
            values(self.read(record_length=10)), [bytes(range(i, i + 10)) for i in range(0, 250, 10)]
        )


class Listing(SparkTest):
    def test_paths_globs_and_hidden_files(self):
        for name in (
            "a.log",
            "b.txt",
            "_SUCCESS",
            ".hidden",
            "c._COPYING_",
            "x,y",
            "sub/d.log",
            "sub/deep/e",
        ):
            self.write(name, name.encode())
        self.assertEqual(self.assert_same(), [b"a.log", b"b.txt", b"x,y"])
        self.assertEqual(len(self.assert_same(recursiveFileLookup=True)), 5)
        self.assertEqual(
            self.assert_same(recursiveFileLookup=True, pathGlobFilter="*.log"), [b"a.log", b"sub/d.log"]
        )
        self.assertEqual(
            len(self.assert_same([f"{self.folder}/{name}" for name in ("{a,b}.*", "x,y", "sub")])), 4
        )
        self.assertEqual(sorted(self.read().inputFiles()), sorted(self.read(source="text").inputFiles()))

    def test_times_of_modification(self):
        os.utime(self.write("old", b"old"), (1e9, 1e9))
        self.write("new", b"new")
        self.assertEqual(self.assert_same(modifiedBefore="2010-01-01T00:00:00", timeZone="UTC"), [b"old"])
        self.assertEqual(self.assert_same(modifiedAfter="2010-01-01T00:00:00"), [b"new"])

    def test_an_empty_folder_and_a_missing_one(self):
        self.assertEqual(self.assert_same(), [])
        self.assertRaisesRegex(Exception, "PATH_NOT_FOUND", self.read, f"{self.folder}/missing")

    def test_partition_columns(self):
        self.write("day=2026-03-01/n=1/a", b"a\nb")
        self.write("day=2026-03-02/n=__HIVE_DEFAULT_PARTITION__/a", b"c")
        damaged = self.write("day=2026-03-03/n=3/a.gz", b"d")
        Path(damaged).write_bytes(b"not gzip")
        ours, stock = (self.read(source=name).filter("day < '2026-03-03'") for name in ("splitscan", "text"))
        self.assertEqual(ours.dtypes, stock.dtypes)
        self.assertEqual(sorted(ours.collect()), sorted(stock.collect()))
        self.assertEqual(
            ours.filter("value = 'a'").select("n", F.right("path", F.lit(5))).first(), (1, "n=1/a")
        )

    def test_partitions_are_those_of_read_text(self):
        for i in range(30):
            self.write(f"{i}.gz" if i % 5 == 0 else str(i), numbered(10 * i + 1, i))
        counts = []
        for size, open_cost in ((1 << 20, 0), (1 << 20, 1 << 19), (3000, 100)):
            self.cut_at(size)
            self.spark.conf.set("spark.sql.files.openCostInBytes", open_cost)
            place = [F.spark_partition_id(), F.input_file_name(), F.input_file_block_start(), "value"]
            ours, stock = (self.read(source=name).select(place).collect() for name in ("splitscan", "text"))
            self.assertEqual(sorted(ours), sorted(stock))
            counts.append(ours[-1][0])
        self.assertEqual(counts, sorted(set(counts)))

    def test_locality(self):
        self.write("a", b"a")
        plan = self.read(f"short://{self.folder}")._jdf.queryExecution().toRdd()
        hosts = self.spark._jsc.sc().getPreferredLocs(plan, 0)
        self.assertEqual(hosts.head().host(), "holder")


class Columns(SparkTest):
    def test_only_what_is_named_is_read(self):
        path = self.write("a", b"a\nb\n")
        self.assertEqual(self.read().columns, ["value"])
        self.assertEqual(self.read().count(), 2)
        self.assertEqual(self.read().select("path", "value").first(), ("file:" + path, "a"))
        self.assertEqual(self.read().groupBy("path").count().first(), ("file:" + path, 2))

    def test_a_schema_renames_the_value(self):
        self.write("a", b"a\n")
        for name in ("line", "path"):
            self.assertEqual(self.read(schema=f"{name} STRING").first().asDict(), {name: "a"})

    def test_a_table_in_the_catalog(self):
        path = self.write("a", b"a;b")
        self.spark.sql(f"CREATE TABLE kept USING splitscan OPTIONS (lineSep ';') LOCATION '{self.folder}'")
        self.assertEqual(values(self.spark.table("kept")), [b"a", b"b"])
        self.assertRaisesRegex(
            Exception, "only reads|not support", self.spark.sql, "INSERT INTO kept VALUES ('c')"
        )
        self.spark.sql("DROP TABLE kept")
        self.assertEqual(list(self.folder.iterdir()), [Path(path)])


class Refusals(SparkTest):
    def test_wrong_options(self):
        for options, message in [
            ({"multiLine": True}, "no option 'multiLine'"),
            ({"wholetext": True}, "spark.read.text"),
            ({"lineSep": ""}, "delimiter"),
            ({"lineSep": "a", "delimiter": "b"}, "one option"),
            ({"header": "yes"}, "true or false"),
            ({"max_line_length": "-1"}, "max_line_length"),
            ({"codec": "rar"}, "rar"),
            ({"csv": True, "quote": ""}, "unset"),
            ({"record_start": "("}, "parenthesis"),
            ({"csv": True, "delimiter": ";"}, "csv"),
            ({"ignoreCorruptFiles": "yes"}, "yes"),
            ({"schema": "a STRING, b STRING"}, "from_csv"),
            ({"schema": "a INT"}, "from_csv"),
        ]:
            self.assertRaisesRegex(Exception, message, self.read, **options)

    def test_what_is_not_there(self):
        path = self.write("a", b"a")
        rows = self.read()
        rows.createTempView("lines")
        for action, message in [
            (lambda: rows.write.format("splitscan").save(f"{self.folder}/out"), "only reads"),
            (
                lambda: rows.write.format("splitscan").mode("overwrite").save(str(self.folder)),
                "only reads",
            ),
            (lambda: self.spark.sql("INSERT INTO lines VALUES ('b')"), "only reads"),
            (lambda: self.spark.readStream.format("splitscan").load(str(self.folder)), "stream"),
            (lambda: self.spark.sql(f"SELECT * FROM splitscan.`{path}`"), "splitscan"),
            (lambda: rows.select("_metadata"), "UNRESOLVED_COLUMN"),
            (lambda: rows.select("header"), "UNRESOLVED_COLUMN"),
        ]:
            self.assertRaisesRegex(Exception, message, action)
        self.assertEqual(list(self.folder.iterdir()), [Path(path)])


class Failures(SparkTest):
    def outcome(self, source, name, **options):
        """Counts the named file between two healthy ones, in one task."""
        self.spark.conf.set("spark.sql.files.minPartitionNum", 1)
        paths = [self.write(file, numbered(lines)) for file, lines in (("large", 9), (name, 5), ("small", 1))]
        Path(paths[1]).write_bytes(numbered(5))
        scheme = "short://" if name in ("blockless", "broken") else ""
        rows = self.read([paths[0], scheme + paths[1], paths[2]], source, **options)
        if name == "gone":
            os.remove(paths[1])
        try:
            return rows.filter("value > 'line 4'" if name == "broken" else "true").count()
        except Py4JJavaError as failure:
            self.assertRegex(str(failure), f"FAILED_READ_FILE.*{name}")
            return "fails"

    def test_what_is_ignored(self):
        for name, remedy in (
            ("not.gz", "Corrupt"),
            ("broken", "Corrupt"),
            ("gone", "Missing"),
            ("blockless", ""),
        ):
            for ignored in ("Corrupt", "Missing"):
                options = {f"ignore{ignored}Files": True}
                found = self.outcome("splitscan", name, **options)
                self.assertEqual(found, self.outcome("text", name, **options), (name, ignored))
                self.assertEqual(found != "fails", ignored == remedy, (name, ignored))

    def test_the_settings_of_the_session(self):
        self.assertEqual(self.outcome("splitscan", "not.gz"), "fails")
        self.spark.conf.set("spark.sql.files.ignoreCorruptFiles", True)
        self.spark.conf.set("spark.sql.files.ignoreMissingFiles", True)
        self.assertEqual([self.outcome("splitscan", name) for name in ("not.gz", "gone")], [10, 10])
        self.assertEqual(self.outcome("splitscan", "not.gz", ignoreCorruptFiles=False), "fails")

    def test_a_backend_that_cannot_run_is_no_corrupt_file(self):
        self.write("a", b"a")
        rows = self.read(backend="hyperscan", ignoreCorruptFiles=True)
        self.assertRaisesRegex(Exception, "not built", rows.count)


class Tasks(SparkTest):
    def setUp(self):
        super().setUp()
        self.text = numbered(1000) * 1500
        self.path = self.write("large", self.text)
        self.process = Path(f"/proc/{self.spark._jvm.ProcessHandle.current().pid()}")

    def is_open(self):
        return self.path in (os.path.realpath(link) for link in (self.process / "fd").iterdir())

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_metrics(self):
        rows = self.read()
        context = self.spark.sparkContext
        context.setJobGroup("measured", "")
        rows.write.format("noop").mode("append").save()
        context._jsc.sc().listenerBus().waitUntilEmpty()
        (job,) = context.statusTracker().getJobIdsForGroup("measured")
        stage = (
            context._jsc.sc()
            .statusStore()
            .lastStageAttempt(context.statusTracker().getJobInfo(job).stageIds[0])
        )
        context._jsc.clearJobGroup()
        self.assertEqual((stage.inputBytes(), stage.inputRecords()), (len(self.text), 1500000))

    def test_a_limit_closes_the_reader(self):
        self.assertEqual(len(self.read().limit(3).collect()), 3)
        self.assertFalse(self.is_open())

    def test_a_consumer_that_outlasts_its_task(self):
        for _ in range(5):
            piped = self.read(backend="mmap")._jdf.rdd().pipe("cat")
            self.assertEqual(piped.first(), "[line 0 ]")
        self.wait_until(lambda: not self.is_open())

    def test_cancelling_closes_the_reader_and_only_a_named_backend_maps(self):
        for backend in ("auto", "mmap"):
            slow = self.read(backend=backend).filter(F.length(F.sha2(F.repeat("value", 10000), 512)) == 0)
            count = ThreadPoolExecutor().submit(slow.count)
            self.wait_until(self.is_open)
            time.sleep(0.3)
            self.assertEqual(self.path in (self.process / "maps").read_text(), backend == "mmap")
            self.spark.sparkContext.cancelAllJobs()
            self.assertIn("cancel", str(count.exception()))
            self.wait_until(
                lambda: not self.is_open() and self.path not in (self.process / "maps").read_text()
            )


if __name__ == "__main__":
    builder = SparkSession.builder.master("local[2]").config("spark.hadoop.fs.short.impl", "TestFileSystem")
    with builder.config("spark.log.level", "OFF").getOrCreate():
        unittest.main(warnings="ignore")  # PySpark leaves its sockets to the garbage collector
