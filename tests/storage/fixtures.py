import pytest

from htmlmill.storage import remote
from storage.buckets import AzureContainer, S3Bucket, clear_environment
from storage.mocks import BlobService, Unreliable, served

pytest.register_assert_rewrite("storage.scenarios")


@pytest.fixture(scope="session")
def _store_server():
    """One port serves all tests, since a client for a new one takes a tenth of a second to make."""
    with served(None) as server:
        yield server


@pytest.fixture(scope="session")
def _moto():
    from moto.server import create_backend_app

    return create_backend_app("s3")


def _bucket(kind, app, server, monkeypatch):
    clear_environment(monkeypatch)
    monkeypatch.setattr(remote, "_PAUSES", [pause / 100 for pause in remote._PAUSES])
    server.app = Unreliable(app)
    bucket = kind(server.port)
    bucket.server = server.app
    return bucket


@pytest.fixture
def s3(here, _moto, _store_server, monkeypatch):
    return _bucket(S3Bucket, _moto, _store_server, monkeypatch)


@pytest.fixture
def azure(here, _store_server, monkeypatch):
    return _bucket(AzureContainer, BlobService(), _store_server, monkeypatch)
