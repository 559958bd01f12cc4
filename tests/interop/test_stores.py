import os
import subprocess

import pyarrow.parquet as pq
import pytest

from htmlmill.storage import locate
from jobs import COMMAND, column, run
from storage.buckets import AzureContainer, GcsBucket, S3Bucket
from storage.scenarios import AzureScenarios, KeyScenarios, Scenarios, write_noise

pytestmark = pytest.mark.usefixtures("here")


class TestCeph(Scenarios, KeyScenarios):
    @pytest.fixture
    def bucket(self, ceph_port):
        return S3Bucket(ceph_port)

    @pytest.mark.skipif(not os.environ.get("LARGE"), reason="takes minutes and 17 GB of disk; set LARGE=1")
    def test_a_file_over_5_gib_is_committed_in_bounded_memory(self, bucket):
        write_noise("in/0.parquet", 64, "large", row_group_size=4)
        for number in range(1, 84):
            os.link("in/0.parquet", f"in/{number}.parquet")
        words = [*COMMAND, "run", "in", "-o", bucket.uri("all.parquet"), "--workers", "1"]
        _, status, usage = os.wait4(subprocess.Popen(words).pid, 0)
        assert status == 0 and bucket.stored() == ["all.parquet"] and bucket.uploads() == []
        storage, location = locate(bucket.uri("all.parquet"))
        size = storage.stat(location).size
        print(f"{size:,} bytes; the largest process took {usage.ru_maxrss >> 10} MiB")
        assert size > 5 << 30 and usage.ru_maxrss < 600 << 10
        with storage.open(location) as stream:
            file = pq.ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)
            assert sum(len(file.read_row_group(index)) for index in range(file.num_row_groups)) == 84 * 64


class TestAzurite(Scenarios, AzureScenarios):
    @pytest.fixture
    def bucket(self, azurite_port):
        return AzureContainer(azurite_port)


class TestGcsEmulator(Scenarios):
    @pytest.fixture
    def bucket(self, gcs_port):
        return GcsBucket(gcs_port)

    def test_odd_names_are_read_or_else_reported(self, bucket):
        names = ["in", "in/docs", "in/docs/a.html", "in/sp ace+%20#é.html"]
        for name in names:
            bucket.put(name, b"<html><p>page")
        assert run(bucket.uri("in"), "out").status == {"ok": 4} and sorted(column("id")) == names
        assert run(bucket.uri("in/*"), "glob").status == {"ok": 3}
        bucket.put("in/a//b.html", b"<p>page")
        assert [*run(bucket.uri("in"), "out").problems] == [f"gs://{bucket.name}/in/a//b.html"]
