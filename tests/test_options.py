import pytest

from htmlmill import UsageError
from htmlmill.options import make_options, read_config


@pytest.mark.parametrize(
    ("key", "given", "expected"),
    [
        ("format", " Markdown", "markdown"),
        ("workers", "3", 3),
        ("max_page_bytes", "1.5 MB", 1_500_000),
        ("shard-bytes", "1GiB", 1 << 30),
        ("page_timeout", "2m", 120),
        ("page_timeout", 0.5, 0.5),
        ("max_failed", "10%", 0.1),
        ("max_failed", 0.25, 0.25),
        ("max_failed", 0, 0),
        ("shard", "2/3", (2, 3)),
        ("shard", (0, 2), (0, 2)),
        ("encoding", "Latin1", "windows-1252"),
    ],
)
def test_values_as_people_type_them(key, given, expected):
    assert getattr(make_options({key: given}), key.replace("-", "_")) == expected


@pytest.mark.parametrize(
    ("key", "given"),
    [
        ("format", "pdf"),
        ("workers", True),
        ("workers", -1),
        ("prune", "no"),
        ("max_failed", 5),
        ("max_failed", "101%"),
        ("page_timeout", 0),
        ("page_timeout", "nan"),
        ("shard", "1"),
        ("shard", "0/0"),
        ("encoding", "utf-7"),
        ("keep", "p["),
        ("domains", {"example": {"org": {"encoding": "utf-8"}}}),
    ],
)
def test_a_wrong_value_names_its_option(key, given):
    with pytest.raises(UsageError, match=f"^{key}: "):
        make_options({key: given})


def test_an_unknown_key_suggests_the_nearest():
    with pytest.raises(UsageError, match="did you mean 'page_timeout'"):
        make_options({"page_timout": 1})


def test_later_layers_win_and_none_is_not_set():
    options = make_options({"format": "markdown", "workers": 2, "no_html": True}, {"workers": 3, "format": None})
    assert (options.format, options.workers, options.html, options.links) == ("markdown", 3, False, True)


@pytest.mark.parametrize(("content", "message"), [(b"format = text", "line 1"), ("a=1".encode("utf-16"), "not UTF-8")])
def test_a_broken_config_names_the_file_and_the_cause(tmp_path, content, message):
    (path := tmp_path / "c.toml").write_bytes(content)
    with pytest.raises(UsageError, match=f"c.toml.*{message}"):
        read_config(str(path))
