"""The gzip module is the reference: for what comes out, and for the words about damage."""

import gzip
import io
from random import Random

import pytest

from htmlmill.sources.gunzip import Gunzip
from random_archives import damaged, gzipped, named_gzip

TEXT = b"Some words. " * 40


def outcome(read, size=1 << 17):
    parts = []
    try:
        while part := read(size):
            assert len(part) <= size
            parts.append(part)
    except EOFError:
        return b"".join(parts), "cut"
    except Exception as error:
        return b"".join(parts), str(error)
    return b"".join(parts), None


def assert_as_the_gzip_module(data, size=1 << 17):
    inflated, error = outcome(Gunzip(io.BytesIO(data)).read, size)
    expected, expected_error = outcome(gzip.GzipFile(fileobj=io.BytesIO(data)).read1, size)
    assert error == expected_error
    if "while decompressing" in str(error):  # Each drops the step in which it meets broken data.
        assert inflated.startswith(expected) or expected.startswith(inflated)
    else:
        assert inflated == expected


@pytest.mark.parametrize("seed", range(4))
def test_sound_and_damaged_members(seed):
    random = Random(seed)
    contents = [b"", TEXT, TEXT, gzipped(TEXT), random.randbytes(20_000), bytes(4) + gzipped(TEXT)]
    packers = [gzipped, named_gzip, lambda data: gzipped(data, 0), lambda data: gzipped(data) + bytes(3)]
    for _ in range(300):
        data = b"".join(random.choice(packers)(random.choice(contents)) for _ in range(random.randrange(1, 6)))
        size = random.choice([100, 1 << 17])
        assert_as_the_gzip_module(data, size)
        assert_as_the_gzip_module(data[:3] + damaged(random, data[3:]), size)


def test_a_member_whose_signature_is_broken_is_not_taken_for_the_end_of_an_equal_one():
    member = gzipped(TEXT)
    assert outcome(Gunzip(io.BytesIO(member + b"X" + member[1:] + member)).read) == (
        TEXT,
        "Not a gzipped file (b'X\\x8b')",
    )


def test_large_members_between_small_ones():
    large = [gzipped(bytes(9 << 20), 1), gzipped(Random(0).randbytes(3 << 20), 0)]
    assert_as_the_gzip_module(gzipped(TEXT).join([b"", *large, b""]))


def test_what_came_before_a_failing_read_is_kept():
    class Failing(io.BytesIO):
        def read(self, size):
            if data := super().read(size):
                return data
            raise OSError("the disk is gone")

    noise = Random(0).randbytes(30_000)
    assert outcome(Gunzip(Failing(gzipped(TEXT) + gzipped(noise)[:-8])).read) == (TEXT + noise, "the disk is gone")
