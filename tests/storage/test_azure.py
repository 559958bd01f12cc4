import pytest

from jobs import command, texts, write_pages
from storage.buckets import ACCOUNT_KEY
from storage.scenarios import AzureScenarios, Scenarios


class TestAzure(Scenarios, AzureScenarios):
    @pytest.fixture
    def bucket(self, azure):
        return azure


def test_a_name_that_the_client_would_tidy_is_not_read_from_another_blob(azure):
    azure.put("in/a.html", b"<p>a")
    blobs = azure.server.app.containers[azure.name]
    blobs["in/up/../a.html"] = blobs["in/a.html"]
    assert "in/up/../a.html" in command(["run", azure.uri("in"), "-o", "out"], status=1).stderr
    assert texts() == ["a"]


def test_wrong_calls_do_not_echo_the_key(azure):
    azure.server.judge = lambda method, path: "deny"
    uri = azure.uri("in")
    for wrong in (uri, uri.replace("enable_tls", "tls"), uri.replace("=false", "=no"), uri.replace(azure.name, "")):
        assert ACCOUNT_KEY[4:40] not in command(["run", wrong, "-o", "out"], status=2).stderr


def test_without_its_client_the_message_says_what_to_install(azure, inject):
    write_pages(count=1)
    inject("import sys; sys.modules.update(azure=None)")
    assert "`azure` extra" in command(["run", "in", "-o", azure.uri("out")], status=2).stderr
