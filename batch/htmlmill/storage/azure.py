"""Azure Blob Storage, flat or with a hierarchical namespace. A URI may have any of the forms that Arrow takes.

However it is spelled, a location is `abfss://ACCOUNT.blob.core.windows.net/CONTAINER/NAME`.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, BinaryIO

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
    retry_checked,
)
from htmlmill.storage.uri import Uri, scrub

try:
    from azure.core.exceptions import AzureError, ClientAuthenticationError
    from azure.storage.blob import BlobPrefix, BlobServiceClient
except ImportError:
    raise UsageError("abfs:// needs Azure's client; install htmlmill with its `azure` extra") from None

_SETTINGS = "blob_storage_authority dfs_storage_authority enable_tls credential_kind".split()
_SIGNATURE = "sv ss srt sr sp st se si sip spr sig sdd ses skoid sktid skt ske sks skv saoid suoid scid".split()
_CLOUD_HOST = re.compile(r"(?P<account>[a-z0-9]+)\.(?:blob|dfs)\.(?P<cloud>core\.[a-z.]+)")


@dataclass(frozen=True, repr=False)
class _Access:
    url: str
    account: str
    key: str
    signature: str
    is_anonymous: bool


def open_store(uri: Uri) -> tuple["Azure", str]:
    uri.check_settings(_SETTINGS + _SIGNATURE)
    account, server, path = _split(uri)
    if not account or not path.strip("/"):
        raise UsageError("an Azure URI is written abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/NAME")
    prefix = f"abfss://{account}{server}" if server.startswith(".") else f"abfss://{account}@{server}"
    server = uri.settings.get("blob_storage_authority", server)
    scheme = "https" if uri.is_set("enable_tls", True) else "http"
    url = f"{scheme}://{account}{server}" if server.startswith(".") else f"{scheme}://{server}/{account}"
    key, kind = uri.password, uri.settings.get("credential_kind")
    signature = "&".join(pair for pair in uri.query.split("&") if pair.partition("=")[0] in _SIGNATURE)
    if not (key or signature or kind):
        key, signature = os.environ.get("AZURE_STORAGE_KEY", ""), os.environ.get("AZURE_STORAGE_SAS_TOKEN", "")
    secrets = (key, *re.findall("sig=([^&]*)", signature), *(secret for secret in uri.secrets if secret != uri.user))
    return Azure(prefix, url, secrets, _Access(url, account, key, signature, kind == "anonymous")), path


def _split(uri: Uri) -> tuple[str, str, str]:
    """The account, the server, and the path from the container on. A server with a leading dot follows the account."""
    if cloud := _CLOUD_HOST.fullmatch(uri.host.lower()):
        return cloud["account"], f".blob.{cloud['cloud']}", f"/{uri.user}{uri.path}" if uri.user else uri.path
    if re.search("[.:]", uri.host):
        return uri.user, uri.host, uri.path
    return uri.user, ".blob.core.windows.net", f"/{uri.host}{uri.path}"


@cache
def _client(access: _Access) -> Any:
    credential: Any = access.signature or None
    if access.key:
        credential = {"account_name": access.account, "account_key": access.key}
    elif not credential and not access.is_anonymous:
        from azure.identity import DefaultAzureCredential

        credential = DefaultAzureCredential()
    # Each retry of a write needs a new check of the lease, so the client must not retry by itself.
    limits = {"retry_total": 0, "connection_timeout": CONNECT_SECONDS, "read_timeout": SILENT_SECONDS}
    return BlobServiceClient(access.url, credential, **limits)


@dataclass(frozen=True)
class Azure(ObjectStore):
    access: _Access = field(repr=False)

    def list_page(self, start: str, recursive: bool, size: int, token: str) -> tuple[list[Entry], str]:
        name, slash, key = start.removeprefix(f"{self.prefix}/").partition("/")
        if not slash:
            return [Entry(f"{start}/", "folder")], ""
        with self._errors():
            container = _client(self.access).get_container_client(name)
            lister = container.list_blobs if recursive else container.walk_blobs
            pages = lister(key or None, include=["metadata"], results_per_page=size).by_page(token or None)
            entries = [self._entry(f"{self.prefix}/{name}/{blob.name}", blob) for blob in next(pages)]
            return entries, pages.continuation_token or ""

    def head(self, location: str) -> Entry:
        with self._blob(location) as blob:
            return self._entry(location, blob.get_blob_properties())

    def get(self, location: str, position: int, size: int) -> bytes:
        with suppress(EOFError), self._blob(location) as blob:
            return bytes(blob.download_blob(position, size, decompress=False).readall())
        return b""

    def put(self, location: str, data: bytes) -> None:
        with self._blob(location) as blob:
            blob.upload_blob(data, overwrite=True, validate_content=True)

    def remove(self, location: str) -> None:
        with self._blob(location) as blob:
            blob.delete_blob(delete_snapshots="include")

    def upload_in_parts(self, file: BinaryIO, location: str, before: Check) -> None:
        """Stages the file in blocks and commits them. Azure itself drops blocks that are never committed."""

        def send(number: int, data: bytes) -> str:
            # Named by content, because two parts of a job may write the same shard at once.
            with self._blob(location) as blob:
                block = f"{number:05}{md5(data).hex()}"
                blob.stage_block(block, data, validate_content=True)
            return block

        def commit() -> None:
            with self._blob(location) as blob:
                blob.commit_block_list(blocks)

        blocks = send_parts(file, send)
        retry_checked(before, commit)

    def _entry(self, location: str, blob: Any) -> Entry:
        if isinstance(blob, BlobPrefix):
            return Entry(location, "folder")
        if any(name.lower() == "hdi_isfolder" for name in blob.metadata or ()) and not blob.size:
            return Entry(location if location.endswith("/") else f"{location}/", "folder")
        return self.entry(location, blob.size, blob.last_modified, blob.etag)

    @contextmanager
    def _blob(self, location: str) -> Iterator[Any]:
        container, _, name = location.removeprefix(f"{self.prefix}/").partition("/")
        if not name:
            raise Refused("the container cannot be listed")
        if {".", ".."} & set(name.split("/")):
            raise Refused("Azure's client would read another blob for a name with /./ or /../ in it")
        with self._errors():
            yield _client(self.access).get_blob_client(container, name)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (AzureError, ValueError) as error:
            status, code = getattr(error, "status_code", None) or 0, getattr(error, "error_code", None)
            code = getattr(code, "value", code)
            if status == 416:
                raise EOFError from None
            if (status == 404 and code != "ContainerNotFound") or code == "InvalidBlockList":
                raise not_found() from None
            message = scrub(": ".join(filter(None, [code, str(error).partition("\n")[0]])), self.secrets)
            if status >= 400 and code != "Md5Mismatch":
                raise http_error(status, message) from None
            if isinstance(error, ClientAuthenticationError | ValueError):
                raise Refused(message) from None
            raise Transient(message) from None
