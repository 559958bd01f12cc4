"""A new bucket on a loopback server, seen through a client that is not htmlmill's. All keys are made up."""

import base64
import json
import os
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen

from jobs import write

KEY, SECRET = "MADEUPKEYID", "made/up+secret"
ACCOUNT, ACCOUNT_KEY = "madeup", base64.b64encode(b"\xd7\x6f\xfe" + b"made up key " * 5 + b"!").decode()  # 12/+...


def clear_environment(monkeypatch):
    """No client may find real credentials, or look for them."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)


class Bucket:
    def __init__(self, port):
        self.port, self.name = port, f"b{os.urandom(6).hex()}"

    def upload(self, *paths):
        for path in filter(Path.is_file, map(Path, paths or Path("in").rglob("*"))):
            self.put(str(path), path.read_bytes())

    def download(self, prefix):
        """Everything below a prefix, in a new folder."""
        os.mkdir(folder := f"download-{os.urandom(4).hex()}")
        for key in self.stored(prefix):
            write(f"{folder}/{key.removeprefix(prefix)}", self.get(key))
        return folder


class S3Bucket(Bucket):
    secrets = (KEY, "up+secret", "127.0.0.1")

    def __init__(self, port):
        import boto3

        super().__init__(port)
        keys = {"aws_access_key_id": KEY, "aws_secret_access_key": SECRET}
        self.client = boto3.client("s3", "us-east-1", endpoint_url=f"http://127.0.0.1:{port}", **keys)
        self.client.create_bucket(Bucket=self.name)

    def uri(self, key):
        query = f"endpoint_override=127.0.0.1:{self.port}&scheme=http&region=us-east-1"
        return f"s3://{KEY}:{SECRET}@{self.name}/{key}?{query}"

    def put(self, key, data):
        self.client.put_object(Bucket=self.name, Key=key, Body=data)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def delete(self, key):
        self.client.delete_object(Bucket=self.name, Key=key)

    def stored(self, prefix=""):
        listing = self.client.list_objects_v2(Bucket=self.name, Prefix=prefix)
        return [item["Key"] for item in listing.get("Contents", ())]

    def uploads(self):
        return [item["Key"] for item in self.client.list_multipart_uploads(Bucket=self.name).get("Uploads", ())]


class AzureContainer(Bucket):
    secrets = (ACCOUNT_KEY[4:40], "127.0.0.1")

    def __init__(self, port):
        from azure.storage.blob import ContainerClient

        super().__init__(port)
        credential = {"account_name": ACCOUNT, "account_key": ACCOUNT_KEY}
        self.client = ContainerClient(f"http://127.0.0.1:{port}/{ACCOUNT}", self.name, credential)
        self.client.create_container()
        self.query = f"blob_storage_authority=127.0.0.1:{port}&enable_tls=false"

    def uri(self, key):
        return f"abfs://{self.name}:{ACCOUNT_KEY}@{ACCOUNT}.dfs.core.windows.net/{key}?{self.query}"

    def signature(self):
        from azure.storage.blob import generate_container_sas

        return generate_container_sas(ACCOUNT, self.name, ACCOUNT_KEY, permission="rwdl", expiry="2099-01-01T00:00:00Z")

    def put(self, key, data, **settings):
        self.client.upload_blob(key, data, overwrite=True, **settings)

    def get(self, key):
        return self.client.download_blob(key).readall()

    def delete(self, key):
        self.client.delete_blob(key)

    def stored(self, prefix=""):
        return [blob.name for blob in self.client.list_blobs(prefix or None)]


class GcsBucket(Bucket):
    secrets = ("127.0.0.1",)

    def __init__(self, port):
        super().__init__(port)
        self._ask("POST", "storage/v1/b?project=madeup", json.dumps({"name": self.name}).encode(), "application/json")

    def uri(self, key):
        return f"gs://anonymous@{self.name}/{key}?endpoint_override=127.0.0.1:{self.port}&scheme=http"

    def put(self, key, data):
        self._ask("POST", f"upload/storage/v1/b/{self.name}/o?uploadType=media&name={quote(key, safe='')}", data)

    def get(self, key):
        return self._ask("GET", f"storage/v1/b/{self.name}/o/{quote(key, safe='')}?alt=media")

    def delete(self, key):
        self._ask("DELETE", f"storage/v1/b/{self.name}/o/{quote(key, safe='')}")

    def stored(self, prefix=""):
        listing = json.loads(self._ask("GET", f"storage/v1/b/{self.name}/o"))
        return [item["name"] for item in listing["items"] if item["name"].startswith(prefix)]

    def _ask(self, method, path, data=None, kind="application/octet-stream"):
        request = Request(f"http://127.0.0.1:{self.port}/{path}", data, {"Content-Type": kind}, method=method)
        with urlopen(request) as answer:
            return answer.read()
