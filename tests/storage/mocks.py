"""Store servers that run in the test's own process, on loopback, and can be made to fail."""

import base64
import hashlib
import io
import os
import re
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from types import SimpleNamespace
from xml.sax.saxutils import escape

from werkzeug import Request, Response, serving

from storage.buckets import KEY


@contextmanager
def served(app):
    server = serving.make_server("127.0.0.1", 0, Unreliable(app), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()


class Unreliable:
    """`judge` gives the verdict on each request, and `edit` may change a listing.

    deny: refuse it. drop: end the answer half way. forget: carry it out, but answer with an error.
    flip: change a bit of it on the way. cut: accept it, but store only half.
    """

    def __init__(self, app):
        self.app, self.judge, self.edit = app, lambda method, path: None, lambda body: body
        self.largest, self.authorization = 0, None

    def __call__(self, environ, respond):
        request = Request(environ)
        data, self.authorization = request.get_data(), request.headers.get("Authorization")
        self.largest = max(self.largest, len(data))
        verdict = self.judge(request.method, environ["PATH_INFO"])
        if verdict == "flip":
            data = bytes([data[0] ^ 1]) + data[1:]
        digest = base64.b64encode(hashlib.md5(data).digest()).decode()
        if verdict == "deny" or "x-amz-copy-source" in request.headers:  # S3 copies no more than 5 GB.
            return _error(403, "AccessDenied", f"{KEY} may not")(environ, respond)
        if request.headers.get("Content-MD5", digest) != digest:
            return _error(400, "Md5Mismatch" if "x-ms-version" in request.headers else "BadDigest")(environ, respond)
        if verdict == "cut":
            data = data[: len(data) // 2]
        environ |= {"wsgi.input": io.BytesIO(data), "CONTENT_LENGTH": str(len(data))}
        answer = Response.from_app(self.app, environ, buffered=True)
        if verdict == "forget":
            answer = _error(500, "InternalError")
        elif verdict == "drop":
            answer.response = [answer.data[: len(answer.data) // 2]]
        elif "list-type" in request.args:
            answer.data = self.edit(answer.data)
        return answer(environ, respond)


def _error(status, code, message="it failed"):
    body = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    return Response(body, status, {"x-ms-error-code": code}, content_type="application/xml")


class BlobService:
    """As much of a flat Azure account as htmlmill uses. tests/interop runs the same scenarios on Azurite."""

    def __init__(self):
        self.containers, self.blocks = {}, {}

    @Request.application
    def __call__(self, request):
        _, _, container, name = [*request.path.split("/", 3), ""][:4]
        if (request.method, name) == ("PUT", ""):
            self.containers[container] = {}
            return Response(status=201)
        if (blobs := self.containers.get(container)) is None:
            return _error(404, "ContainerNotFound")
        if request.args.get("comp") == "list":
            return _listing(dict(blobs), request.args)
        if request.method == "PUT":
            return self._put(request, blobs, name)
        if not (blob := blobs.pop(name, None) if request.method == "DELETE" else blobs.get(name)):
            return _error(404, "BlobNotFound")
        return Response(status=202) if request.method == "DELETE" else _content(blob, request.headers.get("x-ms-range"))

    def _put(self, request, blobs, name):
        data = request.get_data()
        if request.args.get("comp") == "block":
            self.blocks[name, request.args["blockid"]] = data
            return Response(status=201)
        if request.args.get("comp") == "blocklist":
            data = b"".join(self.blocks[name, block] for block in re.findall("<Latest>(.*?)<", data.decode()))
        is_folder = "x-ms-meta-mode" in request.headers  # The server drops hdi_isfolder, for its underscore.
        modified = formatdate(time.time(), usegmt=True)
        blobs[name] = SimpleNamespace(data=data, modified=modified, etag=os.urandom(8).hex(), is_folder=is_folder)
        return Response(status=201)


def _content(blob, wanted):
    headers = {"Last-Modified": blob.modified, "ETag": f'"{blob.etag}"', "x-ms-blob-type": "BlockBlob"}
    if not wanted:
        return Response(blob.data, 200, headers)
    first, last = map(int, re.findall(r"\d+", wanted))
    if not (data := blob.data[first : last + 1]):
        return _error(416, "InvalidRange")
    return Response(data, 206, headers | {"Content-Range": f"bytes {first}-{first + len(data) - 1}/{len(blob.data)}"})


def _listing(blobs, query):
    prefix, items = query.get("prefix", ""), {}
    for name, blob in sorted(blobs.items()):
        if not name.startswith(prefix):
            continue
        if "delimiter" in query and (end := name.find("/", len(prefix)) + 1):
            items[name[:end]] = f"<BlobPrefix><Name>{escape(name[:end])}</Name></BlobPrefix>"
            continue
        facts = f"<Last-Modified>{blob.modified}</Last-Modified><Etag>{blob.etag}</Etag><BlobType>BlockBlob</BlobType>"
        facts = f"<Properties>{facts}<Content-Length>{len(blob.data)}</Content-Length></Properties>"
        facts += "<Metadata><hdi_isfolder>true</hdi_isfolder></Metadata>" * blob.is_folder
        items[name] = f"<Blob><Name>{escape(name)}</Name>{facts}</Blob>"
    first = int(query.get("marker", 0))
    stop = first + min(int(query.get("maxresults", 7)), 7)  # Short pages, as Azure may give at any time.
    page = f"<Blobs>{''.join([*items.values()][first:stop])}</Blobs>"
    page += f"<NextMarker>{stop if stop < len(items) else ''}</NextMarker>"
    return Response(f"<EnumerationResults>{page}</EnumerationResults>", content_type="application/xml")
