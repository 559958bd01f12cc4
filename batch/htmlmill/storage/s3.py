"""Amazon S3 and the stores that speak its protocol. A URI takes the settings that it takes in Arrow."""

import base64
import os
import re
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from threading import Lock
from typing import Any, BinaryIO

import botocore.session
from botocore import UNSIGNED, exceptions
from botocore.config import Config
from botocore.parsers import ResponseParserError
from botocore.utils import parse_timestamp
from urllib3.exceptions import HTTPError

from htmlmill.errors import UsageError
from htmlmill.storage.base import Check, Entry
from htmlmill.storage.objects import ObjectStore, md5, send_parts
from htmlmill.storage.remote import (
    CONNECT_SECONDS,
    SILENT_SECONDS,
    Refused,
    Transient,
    http_error,
    not_found,
    retry,
    retry_checked,
)
from htmlmill.storage.uri import Uri, scrub

_SETTINGS = "region scheme endpoint_override tls_ca_file_path tls_verify_certificates allow_bucket_creation".split()
_IGNORED_SETTINGS = "allow_bucket_deletion allow_delayed_open smart_defaults".split()
_TRANSIENT_CODES = ("RequestTimeout", "BadDigest", "IncompleteBody", "OperationAborted", "InternalError", "SlowDown")
_BROKEN_CONNECTION = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    ResponseParserError,
    HTTPError,
)
_MAKING_CLIENT = Lock()


@dataclass(frozen=True, repr=False)
class _Access:
    endpoint: str
    region: str
    key: str
    secret: str
    verify: str | bool
    environment: int
    """A hash of the variables that a client reads, so that a caller who changes them gets a new one."""


def open_store(uri: Uri) -> tuple["S3", str]:
    uri.check_settings(_SETTINGS + _IGNORED_SETTINGS)
    if not uri.host:
        raise UsageError("an s3:// URI needs a bucket: s3://BUCKET/KEY")
    settings = uri.settings
    variables = {name: value for name, value in os.environ.items() if re.search("^AWS_|(?i:_proxy)$", name)}
    endpoint = (
        settings.get("endpoint_override")
        or variables.get("AWS_ENDPOINT_URL_S3")
        or variables.get("AWS_ENDPOINT_URL", "")
    )
    if endpoint and "://" not in endpoint:
        endpoint = f"{settings.get('scheme', 'https')}://{endpoint}"
    verify = uri.is_set("tls_verify_certificates", True) and settings.get("tls_ca_file_path", True)
    key = uri.user if uri.password else ""
    access = _Access(endpoint, settings.get("region", ""), key, uri.password, verify, hash(str(variables)))
    secrets = (*uri.secrets, variables.get("AWS_ACCESS_KEY_ID", ""))
    return S3(f"s3://{uri.host}", endpoint, secrets, access, uri.is_set("allow_bucket_creation", False)), uri.path


@cache
def _client(access: _Access) -> Any:
    session = botocore.session.Session()
    session.get_component("response_parser_factory").set_parser_defaults(timestamp_parser=_parse_time)
    config = Config(
        signature_version=None if access.key or session.get_credentials() else UNSIGNED,  # Public buckets need no key.
        retries={"total_max_attempts": 1},  # Each new try of a change needs a new check of the lease.
        connect_timeout=CONNECT_SECONDS,
        read_timeout=SILENT_SECONDS,
        max_pool_connections=32,
        request_checksum_calculation="when_required",  # Many stores do not know the newer checksums.
        response_checksum_validation="when_required",
    )
    trusted = session.get_config_variable("ca_bundle") or ssl.get_default_verify_paths().cafile
    return session.create_client(
        "s3",
        region_name=access.region or os.environ.get("AWS_REGION"),
        endpoint_url=access.endpoint or None,
        aws_access_key_id=access.key or None,
        aws_secret_access_key=access.secret or None,
        verify=trusted if access.verify is True else access.verify,
        config=config,
    )


def _parse_time(text: str) -> datetime:
    """Parses a timestamp. botocore's own parser takes most of the time of a listing."""
    parsed: datetime = datetime.fromisoformat(text) if str(text).endswith("Z") else parse_timestamp(text)
    return parsed


@dataclass(frozen=True)
class S3(ObjectStore):
    access: _Access = field(repr=False)
    may_create_bucket: bool

    def list_page(self, start: str, recursive: bool, size: int, token: str) -> tuple[list[Entry], str]:
        more = ({} if recursive else {"Delimiter": "/"}) | ({"ContinuationToken": token} if token else {})
        try:
            page = self._call("list_objects_v2", Prefix=self._key(start), MaxKeys=size, **more)
        except Refused as error:
            if self.may_create_bucket and str(error).startswith("NoSuchBucket"):
                return [], ""
            raise
        entries = [
            self.entry(f"{self.prefix}/{item['Key']}", item["Size"], item["LastModified"], item.get("ETag", ""))
            for item in page.get("Contents", ())
        ]
        entries += [Entry(f"{self.prefix}/{item['Prefix']}", "folder") for item in page.get("CommonPrefixes", ())]
        if page.get("IsTruncated") and not page.get("NextContinuationToken"):
            raise Refused("the store broke off a listing without saying how to go on")
        return entries, page["NextContinuationToken"] if page.get("IsTruncated") else ""

    def head(self, location: str) -> Entry:
        response = self._call("head_object", Key=self._key(location))
        return self.entry(location, response["ContentLength"], response["LastModified"], response.get("ETag", ""))

    def get(self, location: str, position: int, size: int) -> bytes:
        with suppress(EOFError), self._errors():
            last = position + size - 1
            response = self._call("get_object", Key=self._key(location), Range=f"bytes={position}-{last}")
            return bytes(response["Body"].read())
        return b""

    def put(self, location: str, data: bytes) -> None:
        self._call("put_object", Key=self._key(location), **_body(data))

    def remove(self, location: str) -> None:
        self._call("delete_object", Key=self._key(location))

    def upload_in_parts(self, file: BinaryIO, location: str, before: Check) -> None:
        key = self._key(location)
        upload = retry(lambda: self._call("create_multipart_upload", Key=key))["UploadId"]
        call = partial(self._call, Key=key, UploadId=upload)

        def send(number: int, data: bytes) -> dict[str, Any]:
            return {"PartNumber": number, "ETag": call("upload_part", PartNumber=number, **_body(data))["ETag"]}

        try:
            parts = send_parts(file, send)
            retry_checked(before, lambda: call("complete_multipart_upload", MultipartUpload={"Parts": parts}))
        except Exception:
            self._abort(key, upload)
            raise

    def unfinished_uploads(self, prefix: str) -> list[tuple[str, Callable[[], None]]]:
        try:
            page = retry(lambda: self._call("list_multipart_uploads", Prefix=self._key(prefix)))
        except (Refused, FileNotFoundError):  # It takes a permission of its own, which the job can do without.
            return []
        uploads = page.get("Uploads", ())
        return [
            (f"{self.prefix}/{upload['Key']}", partial(self._abort, upload["Key"], upload["UploadId"]))
            for upload in uploads
        ]

    def make_folder(self, location: str) -> None:
        if self.may_create_bucket:
            region = self._client().meta.region_name
            is_default = region in ("us-east-1", "aws-global")
            where = {} if is_default else {"CreateBucketConfiguration": {"LocationConstraint": region}}
            with suppress(Refused):  # It exists, or else the first write will say what is wrong.
                retry(lambda: self._call("create_bucket", **where))

    def _abort(self, key: str, upload: str) -> None:
        with suppress(OSError, Transient):  # The next run tries again.
            self._call("abort_multipart_upload", Key=key, UploadId=upload)

    def _key(self, location: str) -> str:
        return location.removeprefix(f"{self.prefix}/")

    def _client(self) -> Any:
        with _MAKING_CLIENT, self._errors():
            try:
                return _client(self.access)
            except ValueError:
                raise Refused("its endpoint or region is malformed") from None

    def _call(self, operation: str, **arguments: Any) -> Any:
        with self._errors():
            return getattr(self._client(), operation)(Bucket=self.prefix.removeprefix("s3://"), **arguments)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except exceptions.ClientError as error:
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            raise self._exception_for(status, error.response["Error"]) from None
        except (exceptions.BotoCoreError, *_BROKEN_CONNECTION) as error:
            message = re.sub(r"proxy URL: \S+", "the proxy", str(error))
            message = scrub(re.sub(r'((the )?endpoint URL: )?"?https?://\S+', "the store", message), self.secrets)
            raise (Transient if isinstance(error, _BROKEN_CONNECTION) else Refused)(message) from None

    def _exception_for(self, status: int, details: dict[str, str]) -> Exception:
        code = details.get("Code") or str(status)
        message = scrub(": ".join(filter(None, [code, details.get("Message")])), self.secrets)
        if status == 416:
            return EOFError()
        if status == 404 and code != "NoSuchBucket":
            return not_found()
        if "Token" in code or "AccessKey" in code:  # A caller may try again with a new credentials file.
            _client.cache_clear()
        return Transient(message) if code in _TRANSIENT_CODES else http_error(status, message)


def _body(data: bytes) -> dict[str, Any]:
    return {"Body": data, "ContentMD5": base64.b64encode(md5(data)).decode()}
