import pytest

from storage.buckets import AzureContainer, S3Bucket, clear_environment
from storage.mocks import BlobService, served

pytest.register_assert_rewrite("storage.scenarios")


def _bucket(kind, app, monkeypatch):
    clear_environment(monkeypatch)
    with served(app) as server:
        bucket = kind(server.port)
        bucket.server = server.app
        yield bucket


@pytest.fixture
def s3(here, monkeypatch):
    from moto.server import create_backend_app

    yield from _bucket(S3Bucket, create_backend_app("s3"), monkeypatch)


@pytest.fixture
def azure(here, monkeypatch):
    yield from _bucket(AzureContainer, BlobService(), monkeypatch)
