"""What a shard says about itself. Footers are the job's only state; docs/contributing/storage.md has the format."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from htmlmill import __version__
from htmlmill.options import FIELDS, Options
from htmlmill.output.hosts import may_have_any
from htmlmill.output.packed import Packed
from htmlmill.rows.schema import page_schema
from htmlmill.rows.version import rows_identity
from htmlmill.rows.widening import unify
from htmlmill.sources.types import PAGE_FILES, RowlessResponse
from htmlmill.urls.rules import DomainRule, fixed_ending


class FileRecord(NamedTuple):
    """An input file as it was when it was read."""

    name: str
    size: int
    mtime: int
    ctime: int
    checksum: int
    digest: str = ""
    """Of the whole of a page file, or of the stretch of a table that goes with the shard's piece. May be unknown."""
    since: int = 0
    """The serial of the run that first saw this content under this name."""
    url: str = ""
    first_mtime: int = 0
    """The time that a file with this content had when the output first saw it, if that is not `mtime`."""
    first_read: int = 0
    """When the output first saw this content, by the clock, if that is known."""


class Trace(NamedTuple):
    """What `compact` keeps of a row at which its page's wording changed. `corpus/history/wordings.py` reads it."""

    page_key: str
    site: str
    fetched: int
    is_dated: bool
    text: int
    wording: int
    exact: int


TEXTS_MODULUS = (1 << 61) - 1


@dataclass(frozen=True)
class Recipe:
    """Everything but the input that rows depend on."""

    settings: dict[str, Any]
    shard_bytes: int
    rows: str
    """`rows_identity()`."""
    version: str
    """The release. One that changes no row redoes nothing, so it is only on record."""

    @classmethod
    def of(cls, options: Options) -> "Recipe":
        return cls(_settings(options), options.shard_bytes, rows_identity(), __version__)

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The settings that are not the defaults, so that a new option leaves old shards up to date."""
        defaults = _default_settings()
        return {name: value for name, value in self.settings.items() if value != defaults.get(name)}

    def setting(self, name: str) -> Any:
        """A setting's value. An option that is newer than the recipe has its default."""
        return self.settings.get(name, _default_settings().get(name))

    @cached_property
    def key(self) -> str:
        """Equal for recipes that give equal rows."""
        return digest([self.chosen, self.shard_bytes, self.rows])

    @cached_property
    def general_key(self) -> str:
        """Equal for recipes that differ only in their rules for domains."""
        general = {name: value for name, value in self.chosen.items() if name != "domains"}
        return digest([general, self.shard_bytes, self.rows])

    def hosts_changed_since(self, old: "Recipe") -> set[str]:
        """The endings of the hosts for which the two may have different rules."""
        if old.key not in self._changes:
            self._changes[old.key] = {fixed_ending(rule.pattern) for rule in self._rules ^ old._rules}
        return self._changes[old.key]

    @cached_property
    def _rules(self) -> set[DomainRule]:
        """The rules for domains. Other releases stored fewer keys for a rule, or may store more."""
        names = [member.name for member in fields(DomainRule)]
        return {DomainRule(*map(rule.get, names)) for rule in self.chosen.get("domains", ())}

    @cached_property
    def _changes(self) -> dict[str, set[str]]:
        return {}


def _settings(options: Options) -> dict[str, Any]:
    settings = {name: getattr(options, name) for name, option in FIELDS.items() if option.metadata["scope"] != "job"}
    return dict(json.loads(json.dumps(settings, default=vars)))


@cache
def _default_settings() -> dict[str, Any]:
    return _settings(Options())


@dataclass(slots=True)
class Footer:
    kind: str
    """`files` for page files; else the kind of the one table that this shard is a piece of."""
    base: list[str]
    """The folder that the files' names start from: relative to the output's parent, and absolute."""
    files: list[FileRecord]
    recipe: Recipe
    columns: str
    """The schema that these rows would have alone."""
    piece: int = 0
    pieces: int = 1
    serial: int = 1
    """Higher in later runs, whatever the clocks say."""
    edition: int = 0
    """Counts the changes to a table that left its size, its time and its checksum as they were."""
    pruning: str = ""
    """A digest of the names that the run was to prune."""
    mounts: list[str] = field(default_factory=list)
    layout: str = ""
    """A digest of the schema that the rows are stored in."""
    revision: int = 0
    origin: str = ""
    """The name of the shard that this one is a revision of."""
    retry: bool = False
    problems: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    usable: int = 0
    """Rows that are `ok` and of a usable kind."""
    responses: Packed[RowlessResponse] = field(default_factory=Packed)
    traces: Packed[Trace] = field(default_factory=Packed)
    texts: int = 0
    """This piece's share of the fingerprint of its table's texts. The shares add up modulo `TEXTS_MODULUS`."""
    table: str = ""
    """The name of the group of tables with the same ids that `compact` found this one to be in."""
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    run: dict[str, float] = field(default_factory=dict)
    """For the report: when the rows were `converted`, how many were `added` and `changed`, the run's `parts`, and its
    `max_failed` and `max_empty`."""
    hosts: str = ""
    """The hosts of its pages, as `packed_hosts` gives them. Empty if they are unknown."""
    stored_as: dict[str, str] = field(default_factory=dict)
    """Columns whose name in the file has since become one of htmlmill's own."""

    @property
    def of_page_files(self) -> bool:
        return self.kind == PAGE_FILES

    @property
    def first_name(self) -> str:
        """The name of its table, or of the first of its page files."""
        return self.files[0].name

    @property
    def version(self) -> tuple[Any, ...]:
        """A key that is equal for the pieces of one reading, and for those made again for a domain's new rule.

        A change time differs between copies of a file, so it is left out.
        """
        files = tuple((record.name, record.size, record.mtime, record.checksum, record.url) for record in self.files)
        return files, self.recipe.general_key, self.edition

    def fits(self, recipe: Recipe) -> bool:
        """Whether that recipe gives the same rows as its own did."""
        return self.recipe.key == recipe.key or (
            self.recipe.general_key == recipe.general_key and self.has_rules_of(recipe)
        )

    def has_rules_of(self, recipe: Recipe) -> bool:
        return not may_have_any(self.hosts, recipe.hosts_changed_since(self.recipe))

    @property
    def is_trimmed(self) -> bool:
        """Some of its sources' rows were taken out since it was made, and with them the counts of its reading."""
        return "decoder" not in self.counts

    @property
    def rows_read(self) -> int:
        """Its rows, with those that `compact` has removed."""
        return self.rows + sum(self.counts.get("compacted", {}).values())

    @property
    def is_whole_table(self) -> bool:
        return self.pieces == 1 and not self.of_page_files

    def rows_of(self, names: Collection[str]) -> int:
        return self.share_of(self.rows, names)

    def share_of(self, rows: int, names: Collection[str]) -> int:
        """The share of `rows` that falls to the named sources. For some of its page files, that is an estimate."""
        return -(-rows * len(names) // len(self.files))

    @property
    def name(self) -> str:
        """A file name that sorts a file's pieces in order, and that only a shard with the same rows can have."""
        identity = [self.version, self.layout, self.revision, self.retry, self.problems, self.rows, self.counts]
        identity.append([record.digest for record in self.files])
        if self.recipe.key != self.recipe.general_key:
            identity.append(self.recipe.key)
        return f"part-{digest(self.first_name)[:8]}-{self.piece:05}-{digest(identity)}.parquet"


def digest(value: Any) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def schema_digest(schema: pa.Schema) -> str:
    return digest([(field.name, str(field.type)) for field in schema])


def pack_schema(schema: pa.Schema) -> str:
    return base64.b64encode(schema.serialize()).decode()


@lru_cache(maxsize=256)
def unpack_schema(text: str) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text)))


def common_schema(footers: Iterable[Footer], options: Options) -> pa.Schema:
    """One schema for the rows of all these shards. It has today's page columns even if only older rows are left."""
    names: dict[str, str] = {}
    for footer in footers:
        names[footer.columns] = min(footer.first_name, names.get(footer.columns, footer.first_name))
    named = sorted((name, packed) for packed, name in names.items())
    return unify([*((name, unpack_schema(packed)) for name, packed in named), ("", page_schema(options))])
