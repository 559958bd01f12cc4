"""Every option, defined once. A field's name is its flag, its TOML key and its keyword."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, TypeVar, cast

from htmlmill import values
from htmlmill.errors import UsageError
from htmlmill.urls.rules import DomainRule


def _option(default: Any, parse: Callable[[Any], Any], scope: str, metavar: str | None, help: str) -> Any:
    """`scope` is "page" (shapes one page's row), "input" (shapes which rows there are), "job" (shapes no row),
    "corpus" (shapes which rows `curate` keeps) or "chunks" (shapes their size).
    """
    return field(default=default, metadata={"parse": parse, "scope": scope, "metavar": metavar, "help": help})


def _choice(choices: str, scope: str, help: str) -> Any:
    names = choices.split("|")
    return _option(names[0], values.one_of(names), scope, choices, help)


def _switch(default: bool | None, scope: str, help: str) -> Any:
    return _option(default, values.boolean, scope, None, help)


@dataclass(frozen=True)
class JobOptions:
    """Those of every command that has workers."""

    workers: int | None = _option(None, values.count, "job", "N", "how many work at once (default: one a usable core)")
    executor: str = _choice("local|ray|inline", "job", "work in child processes, on Ray, or in this process")
    json: bool = _switch(False, "job", "print the summary as JSON on standard output")
    quiet: bool = _switch(False, "job", "print errors only")


@dataclass(frozen=True)
class _Shrinking(JobOptions):
    max_shrink: float = _option(
        0.5, values.share, "job", "SHARE", "keep the old rows and exit with 1 if more would go (default: 50%)"
    )


@dataclass(frozen=True)
class _Dated(JobOptions):
    date_column: str | None = _option(None, values.name, "input", "C", "the input's column of fetch times")


@dataclass(frozen=True)
class _WithHtml:
    html: bool = _switch(True, "page", "keep the decoded page in html_content")


@dataclass(frozen=True)
class _HeedingOptOuts:
    keep_opted_out: bool = _switch(False, "corpus", "keep pages that are marked noai or tdm-reservation")


@dataclass(frozen=True)
class _Ignoring:
    ignore: tuple[str, ...] = _option(
        (), values.conditions, "job", "REGEX", "changes within a match do not count; may repeat"
    )


@dataclass(frozen=True)
class Options(_Shrinking, _Dated, _WithHtml):
    """Those of `run`, and of converting one page."""

    format: str = _choice("text|markdown", "page", "how the text is laid out")
    content: str = _choice("all|main", "page", "the whole page, or its main content without menus and footers")
    links: bool = _switch(None, "page", "write links as [text](url) (default: on for markdown only)")
    images: bool = _switch(None, "page", "write images as ![alt](url) (default: on for markdown only)")
    metadata: bool = _switch(True, "page", "add the columns that describe a page; `curate` needs them")
    sections: bool = _switch(False, "page", "add the column sections: each heading's path, anchor and place in text")
    outlinks: bool = _switch(False, "page", "add the column outlinks: the page's links and frames, resolved")
    engine: str = _choice("visitor|elements", "page", "the compiled single pass, or a walk over an lxml tree")
    keep: str | None = _option(None, values.selector, "page", "CSS", "convert only the elements that match")
    drop: str | None = _option(None, values.selector, "page", "CSS", "leave out the elements that match")
    encoding: str | None = _option(None, values.encoding, "page", "LABEL", "decode every page with this encoding")
    detector: str = _choice("auto|charset-normalizer", "page", "what guesses the encoding of an undeclared page")
    domain_cache: bool = _switch(True, "page", "try a domain's earlier encodings before a detector")
    max_page_bytes: int = _option(64 << 20, values.size, "page", "SIZE", "larger pages get too_large (default: 64MiB)")
    domains: tuple[DomainRule, ...] = _option((), values.domain_rules, "page", None, "settings by site; no flag")

    html_column: str | None = _option(
        None, values.columns, "input", "C,...", "the input's column of HTML: the first of these that a table has"
    )
    url_column: str | None = _option(None, values.name, "input", "C", "the input's column of URLs")
    id_column: str | None = _option(None, values.name, "input", "C", "the input's column of ids")
    carry: tuple[str, ...] | None = _option(
        None, values.names, "input", "C,...", "the input's other columns to keep, or '' for none (default: all)"
    )
    base_url: str | None = _option(
        None, values.base_url, "input", "URL", "the address of the input folder, or https:// to use its host folders"
    )

    exclude: tuple[str, ...] = _option((), values.globs, "job", "GLOB", "leave out these files or folders; may repeat")
    shard: tuple[int, int] = _option((0, 1), values.part, "job", "I/N", "do part I of N of the job, I from 0")
    shard_bytes: int = _option(32 << 20, values.size, "job", "SIZE", "HTML in one output shard (default: 32MiB)")
    prune: bool = _switch(False, "job", "remove the rows of files that have gone or are not among the inputs")
    page_timeout: float = _option(60.0, values.seconds, "job", "SECONDS", "slower pages get timeout (default: 60)")
    max_failed: float = _option(0.05, values.share, "job", "SHARE", "exit with 1 if more pages fail (default: 5%)")
    max_empty: float = _option(0.8, values.share, "job", "SHARE", "exit with 1 if more pages are empty (default: 80%)")

    def __post_init__(self) -> None:
        for name in ("links", "images"):
            if getattr(self, name) is None:
                object.__setattr__(self, name, self.format == "markdown")


@dataclass(frozen=True)
class CurateOptions(_Shrinking, _Dated, _WithHtml, _HeedingOptOuts):
    preset: str | None = _option(
        None, values.one_of(["search", "pretraining"]), "corpus", "search|pretraining", "start from these settings"
    )
    duplicates: str = _choice("exact|near|keep", "corpus", "drop equal texts, nearly equal ones too, or neither")
    expire: float = _option(
        0.0, values.days, "corpus", "14d|never", "drop pages that were no longer fetched for so long (default: never)"
    )
    languages: tuple[str, ...] | None = _option(
        None, values.languages, "corpus", "CODE,...", "keep only these values of text_language, such as en,de"
    )
    min_language_score: float = _option(
        0.0, values.share, "corpus", "SHARE", "drop pages of which less is in their text_language"
    )
    steps: tuple[Any, ...] = _option(
        (),
        values.steps,
        "corpus",
        "FILE.py:NAME",
        "run this function or class, or MODULE:NAME, on the rows; may repeat",
    )
    where: tuple[str, ...] = _option(
        (), values.conditions, "corpus", "SQL", "keep only the rows that meet this; may repeat"
    )
    drop_noindex: bool = _switch(False, "corpus", "drop pages that ask not to be in a search index")
    drop_kinds: tuple[str, ...] = _option(
        (), values.some_of(["plain_text", "file_list"]), "corpus", "KIND,...", "drop plain_text, file_list or both"
    )
    drop_urls: tuple[str, ...] = _option(
        (), values.paths, "corpus", "FILE", "drop the hosts, URL prefixes and globs in this list; may repeat"
    )
    quality: tuple[str, ...] = _option(
        (), values.some_of(values.QUALITY_SETS), "corpus", "SET,...", "apply the rules of gopher, c4, fineweb"
    )
    thresholds: Mapping[str, Mapping[str, float | None]] | None = _option(
        None, values.thresholds, "corpus", None, "of --quality; no flag"
    )
    mask: tuple[str, ...] = _option(
        (), values.some_of(["email", "ip"]), "corpus", "email,ip", "replace these addresses, and leave html_content out"
    )
    min_words: int = _option(0, values.whole_number, "corpus", "N", "drop pages with fewer words and no code")
    max_repetition: float = _option(
        1.0, values.share, "corpus", "SHARE", "drop pages of which more repeats itself, as a log does"
    )
    drop_templates: bool = _switch(False, "corpus", "remove the lines that a site repeats on many of its pages")
    dropped: str | None = _option(None, values.path, "corpus", "FILE.parquet", "list the rows that go, with reasons")
    columns: tuple[str, ...] | None = _option(
        None, values.names, "corpus", "NAME,...", "keep only these columns, page_key and text_hash (default: all)"
    )


@dataclass(frozen=True)
class ChunkOptions(_Shrinking, _Dated, _HeedingOptOuts, _Ignoring):
    max_chars: int | None = _option(None, values.count, "chunks", "N", "the most characters in a chunk (default: 1500)")
    max_tokens: int | None = _option(None, values.count, "chunks", "N", "or the most tokens, with --tokenizer")
    tokenizer: str | None = _option(None, values.path, "chunks", "FILE", "the model's tokenizer.json")
    context: bool = _switch(False, "chunks", "begin each chunk with its page's title and the headings above it")
    chunk_columns: tuple[str, ...] = _option(
        (), values.names, "chunks", "NAME,...", "add these columns of the page, or `position`, to each chunk"
    )


@dataclass(frozen=True)
class DiffOptions(_Shrinking, _Ignoring):
    missing_ok: bool = _switch(False, "job", "take an OLD that does not exist as empty")


@dataclass(frozen=True)
class CompactOptions(_Dated):
    pass


COMMANDS: dict[str, type[JobOptions]] = {
    "run": Options,
    "curate": CurateOptions,
    "compact": CompactOptions,
    "diff": DiffOptions,
    "chunk": ChunkOptions,
}
FIELDS = {option.name: option for option in fields(Options)}
ALL_FIELDS = {option.name: option for command in COMMANDS.values() for option in fields(command)}

T = TypeVar("T", bound=JobOptions)


def names_of(command: type[JobOptions]) -> Collection[str]:
    return command.__dataclass_fields__.keys()


def command_with(name: str) -> str | None:
    """The first that takes an option."""
    return next((command for command, options in COMMANDS.items() if name in names_of(options)), None)


def make_options(*layers: Mapping[str, Any]) -> Options:
    return options_for(Options, *layers)


def options_for(command: type[T], *layers: Mapping[str, Any]) -> T:
    """A preset lies under all the layers, whichever of them names it."""
    if command is not CurateOptions:
        return command(**_merged(layers, names_of(command)))
    if preset := _merged(layers, ["preset"]).get("preset"):
        layers = (read_config(os.path.join(os.path.dirname(__file__), "presets", f"{preset}.toml")), *layers)
    settings = _merged(layers, names_of(command))
    settings.setdefault("html", not settings.get("mask"))
    return command(**settings)


def _merged(layers: Iterable[Mapping[str, Any]], names: Collection[str]) -> dict[str, Any]:
    """Check and merge settings as users write them. Later layers win, and None means not set.

    Those of other commands are checked and left out, so that one config file serves all.
    """
    settings: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            name, negated = _field_name(key)
            if value is None:
                continue
            try:
                parsed = ALL_FIELDS[name].metadata["parse"](value)
            except UsageError as error:
                raise UsageError(f"{key}: {error}") from None
            settings[name] = not parsed if negated else parsed
    return {name: value for name, value in settings.items() if name in names}


def options_of_call(keywords: Mapping[str, Any], command: type[T]) -> T:
    """The settings of a Python call. Its keywords beat the file that `config` names."""
    if command is Options and "config" not in keywords and {bool, int, str}.issuperset(map(type, keywords.values())):
        return cast(T, _options_of_plain_call(**keywords))
    return _options_of_call(keywords, command)


@lru_cache(maxsize=16, typed=True)
def _options_of_plain_call(**keywords: bool | int | str) -> Options:
    """Checking them again for each call would take as long as converting a small page."""
    return _options_of_call(keywords, Options)


def _options_of_call(keywords: Mapping[str, Any], command: type[T]) -> T:
    others = {key: value for key, value in keywords.items() if key != "config"}
    for key in others:
        if (name := _field_name(key)[0]) not in names_of(command):
            raise UsageError(f"{key!r} is an option of `{command_with(name)}`, not of this function")
    return options_for(command, read_config(os.fspath(keywords["config"])) if keywords.get("config") else {}, others)


def read_config(path: str) -> dict[str, Any]:
    import tomllib

    try:
        with open(path, encoding="utf-8-sig") as file:
            settings = tomllib.loads(file.read())
        make_options(settings)
    except OSError as error:
        raise UsageError(f"cannot read the config {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8; save it as UTF-8, as TOML requires") from None
    except (tomllib.TOMLDecodeError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None
    return settings


def _field_name(key: str) -> tuple[str, bool]:
    """The field for a key spelled like either its name or its flag, and whether the flag is a `no-` form."""
    name = "steps" if key == "step" else key.replace("-", "_")
    positive = name.removeprefix("no_")
    if positive != name and positive in ALL_FIELDS and ALL_FIELDS[positive].type is bool:
        return positive, True
    if name not in ALL_FIELDS:
        raise UsageError(f"unknown option {key!r}{values.suggestion(name, ALL_FIELDS)}")
    return name, False
