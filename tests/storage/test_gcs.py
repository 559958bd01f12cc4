"""Objects with `Content-Encoding: gzip`, which Google lists with their packed size and serves unpacked and whole."""

import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from werkzeug import Request, Response

from jobs import command, json_lines, rows, run, warc_record, write, zip_of
from storage.buckets import clear_environment
from storage.mocks import served

PAGES = [f"<html><p>{at} {'word ' * 2000} end".encode() for at in range(30)]


class Transcoding:
    def __init__(self, objects):
        self.objects, self.downloads = objects, 0

    def facts(self, name):
        size = len(gzip.compress(self.objects[name]))
        times = dict.fromkeys(["timeCreated", "updated"], "2024-05-06T07:08:09Z")
        return {"bucket": "b", "name": name, "size": str(size), "generation": "1", "contentEncoding": "gzip", **times}

    @Request.application
    def __call__(self, request):
        name = request.path.partition("/o/")[2]
        if not name:
            items = [self.facts(name) for name in self.objects if name.startswith(request.args.get("prefix", ""))]
            return Response(json.dumps({"items": items}))
        if name not in self.objects:
            return Response("{}", 404)
        if request.args.get("alt") != "media":
            return Response(json.dumps(self.facts(name)))
        self.downloads += 1
        headers = {"x-guploader-response-body-transformations": "gunzipped", "x-goog-stored-content-encoding": "gzip"}
        return Response(self.objects[name], headers=headers | {"x-goog-generation": "1"})


def as_parquet():
    pq.write_table(pa.table({"html": PAGES}), file := io.BytesIO(), compression="none", row_group_size=5)
    return file.getvalue()


OBJECTS = {
    "a.html": lambda: PAGES[0],
    "bare": lambda: PAGES[0],
    "a.jsonl": lambda: json_lines(*({"html": page.decode()} for page in PAGES)),
    "a.csv": lambda: b"\n".join([b"html", *PAGES]),
    "a.parquet": as_parquet,
    "a.warc.gz": lambda: b"".join(warc_record(page, number=at) for at, page in enumerate(PAGES)),
    "a.zip": lambda: zip_of({f"{at}.html": page for at, page in enumerate(PAGES)}, 0),
}


@pytest.mark.parametrize("name", OBJECTS)
def test_an_object_that_is_served_unpacked_is_read_whole(name, here, monkeypatch):
    clear_environment(monkeypatch)
    store = Transcoding({f"in/{name}": write(f"in/{name}", OBJECTS[name]()).read_bytes()})
    with served(store) as server:
        uri = f"gs://anonymous@b/in?endpoint_override=127.0.0.1:{server.port}&scheme=http"
        # Pages are fetched in one way and all tables in another. Arrow waits a second after each drop.
        verdicts = ["drop"] * (name in ("a.html", "bare", "a.parquet"))
        server.app.judge = lambda method, path: verdicts.pop() if verdicts and store.downloads == 2 else None
        # In another process, since Arrow holds the GIL during some requests.
        command(line := f"run {uri} -o out --shard-bytes 30KB")
        assert "(0 converted" in command(line).stderr
    run("in", "local")
    assert rows() == rows("local") and all(row["text"].endswith("word end") for row in rows())
