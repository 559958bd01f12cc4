"""The files that a Delta table's log counts as live."""

import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from urllib.parse import unquote

import pyarrow as pa

from htmlmill.sources.folders import partitions
from htmlmill.sources.kinds import refusal
from htmlmill.sources.types import Damaged
from htmlmill.storage import Local, Storage, cause

LOG = "_delta_log"
_HARMLESS_FEATURES = {"timestampntz", "timestampwithouttimezone", "v2checkpoint", "vacuumprotocolcheck"}
_HARMLESS_FEATURES |= {"typewidening", "typewideningpreview", "varianttype", "varianttypepreview"}
_CHECKED_FEATURES = {"deletionvectors", "columnmapping"}
_COPY = "copy it to a new table or to plain Parquet"


def live_files(storage: Storage, root: str) -> dict[str, int]:
    """The table's live files, each with the time of its newest rows if they were copied from older files, or else 0.

    Raises Damaged if these files alone would not give the table's rows.
    """
    try:
        from deltalake import DeltaTable
    except ImportError:
        raise Damaged("it is a Delta table, whose log needs the extra `delta`: pip install '.[delta]'") from None
    with tempfile.TemporaryDirectory() as scratch:
        # With a copy of the log, deltalake needs neither a store's credentials nor its own way to reach it.
        if isinstance(storage, Local):
            os.symlink(f"{root}/{LOG}", f"{scratch}/{LOG}")
        else:
            _copy_log(storage, f"{root}/{LOG}", f"{scratch}/{LOG}")
        try:
            table = DeltaTable(scratch)
            features, metadata = table.protocol().reader_features or [], table.metadata()
            files = pa.table(table.get_add_actions(flatten=True))
            has_vectors = "deletionvectors" in map(_bare_feature, features) and _has_vectors(table)
            times = _times_of_copies(f"{scratch}/{LOG}")
        except Exception as error:  # deltalake has no common base class for its errors.
            reason = cause(error).replace(scratch, root)
            raise Damaged(f"it is a Delta table whose log cannot be read ({reason}); {_COPY}") from None
    if has_vectors:
        raise Damaged(refusal("a Delta table with deletion vectors", "run `REORG TABLE ... APPLY (PURGE)` on it"))
    if metadata.configuration.get("delta.columnMapping.mode", "none") != "none":
        raise Damaged(refusal("a Delta table with column mapping", _COPY))
    for feature in features:
        if _bare_feature(feature) not in _HARMLESS_FEATURES | _CHECKED_FEATURES:
            raise Damaged(refusal(f"a Delta table with the feature {feature}", _COPY))
    paths = list(map(unquote, files["path"].to_pylist())) if len(files) else []
    if any(path.startswith(("/", "../", "file:")) or "://" in path for path in paths):
        raise Damaged(refusal("a Delta table with files outside its folder, as a shallow clone has", _COPY))
    if any(len(partitions(path)) < len(metadata.partition_columns) for path in paths):
        raise Damaged(refusal("a Delta table whose folders do not name its partitions", _COPY))
    return {f"{root}/{path}": times.get(path, 0) for path in paths}


def _times_of_copies(log: str) -> dict[str, int]:
    """The files that hold copied rows, each with the time at which the newest of those was first written.

    OPTIMIZE and edits move old rows into new files. The commits that the log still has say which.
    """
    written, copies = dict[str, int](), dict[str, int]()
    for name in sorted(filter(re.compile(r"\d{20}\.json").fullmatch, os.listdir(log))):
        with open(f"{log}/{name}", "rb") as file:
            actions = [json.loads(line) for line in file if line.strip()]
        operations = (action.get("commitInfo", {}).get("operation") for action in actions)
        is_edit = any(operation in ("DELETE", "UPDATE", "MERGE") for operation in operations)
        sources = defaultdict(list)
        for path in (unquote(action["remove"]["path"]) for action in actions if "remove" in action):
            sources[os.path.dirname(path)].append(written.get(path, 0))
        for added in (action["add"] for action in actions if "add" in action):
            modified = added["modificationTime"] * 10**6
            path = unquote(added["path"])
            written[path] = modified
            if (is_edit or not added["dataChange"]) and (newest := max(sources[os.path.dirname(path)], default=0)):
                written[path] = copies[path] = newest
    return copies


def _bare_feature(feature: str) -> str:
    return re.sub("[^a-z0-9]", "", feature.lower())


def _has_vectors(table: object) -> bool:
    """Whether a table has deletion vectors. It may allow them and have none.

    An error counts as yes: only the log was copied, so a vector in a file of its own cannot be loaded.
    """
    try:
        return bool(pa.table(table.deletion_vectors()).num_rows)  # type: ignore[attr-defined]
    except Exception:
        return True


def _copy_log(storage: Storage, log: str, copy: str) -> None:
    """Copies a remote log from its last checkpoint but one, or else from the start. The last may be unfinished."""
    names = {entry.location.removeprefix(f"{log}/") for entry in storage.walk(log, frozenset())}
    checkpoints = sorted({name[:20] for name in names if name[20:].startswith(".checkpoint.")})
    first = checkpoints[-2] if len(checkpoints) > 1 else ""
    os.makedirs(f"{copy}/_sidecars")
    for name in names:
        if re.fullmatch(r"_sidecars/[\w-][\w.-]*", name) or (re.fullmatch(r"\d{20}\.[\w.-]+", name) and name >= first):
            with storage.open(f"{log}/{name}") as file, open(f"{copy}/{name}", "wb") as target:
                shutil.copyfileobj(file, target)
