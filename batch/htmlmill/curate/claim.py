"""The hidden folder beside a result, in which it is made, and the files on their way from there to their names."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO

from htmlmill.errors import UsageError
from htmlmill.output.lock import locked
from htmlmill.storage import Local, Storage, cause


@dataclass(frozen=True)
class Place:
    storage: Storage
    folder: str

    def open_draft(self) -> BinaryIO:
        if isinstance(self.storage, Local):
            return open(f"{self.folder}/.htmlmill-0of1-{os.urandom(6).hex()}.tmp", "w+b")
        return tempfile.TemporaryFile()

    def publish(self, file: BinaryIO, location: str) -> None:
        file.flush()
        if isinstance(self.storage, Local):
            os.fsync(file.fileno())
            self.storage.rename(file.name, location)
        else:
            file.seek(0)
            with self.storage.create(location) as upload:
                shutil.copyfileobj(file, upload)

    def sweep(self) -> None:
        for name in self.storage.names(self.folder):
            if name.endswith(".tmp"):
                self.storage.delete(f"{self.folder}/{name}")


@contextmanager
def claim_place(storage: Storage, location: str) -> Iterator[Place]:
    parent, name = os.path.split(location)
    place = Place(storage, f"{parent}/.{name}.shards")
    if not isinstance(storage, Local):
        yield place
        return
    made, folder = [place.folder], parent
    while not os.path.exists(folder):
        made.append(folder)
        folder = os.path.dirname(folder)
    try:
        storage.make_folder(place.folder)
    except OSError as error:
        raise UsageError(f"cannot create {location}: {cause(error)}") from None
    try:
        with locked(place.folder, (0, 1)):
            yield place
    finally:
        for folder in made:
            with suppress(OSError):
                os.rmdir(folder)
