"""The example pages under each shipped config."""

import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from htmlmill.options import Options, make_options, read_config

ROOT = Path(__file__).parents[1]


def rows_with(config, output):
    command = ["-m", "htmlmill", "run", ROOT / "examples", "-o", output, "--config", ROOT / "configs" / config]
    subprocess.run([sys.executable, *command], check=True)
    return {Path(row["source"]).stem: row for row in pq.read_table(output).to_pylist()}


def test_the_default_config_spells_out_the_defaults():
    assert make_options(read_config(str(ROOT / "configs" / "default.toml"))) == Options()


def test_every_example_reads_right(tmp_path):
    rows = rows_with("default.toml", tmp_path / "out")
    assert {name: (row["domain"], row["encoding"], row["title"]) for name, row in rows.items()} == {
        "index": ("harbour.example", "utf-8", "The north lock reopens"),
        "tides": ("harbour.example", "utf-8", "Tides"),
        "knots": ("harbour.example", "utf-8", "The bowline"),
        "carte": ("boulangerie.example", "windows-1252", "La carte"),
        "horaires": ("boulangerie.example", "utf-8", "Horaires"),
        "raspisanie": ("parom.example", "windows-1251", "Расписание паромов"),
        "tseny": ("parom.example", "windows-1251", "Цены"),
        "annai": ("minato.example", "shift_jis", "港の案内"),
        "tenki": ("minato.example", "euc-jp", "今日の天気"),
        "caidan": ("chaguan.example", "gbk", "茶单"),
        "dromologia": ("limani.example", "iso-8859-7", "Δρομολόγια"),
        "akhbar": ("mina.example", "utf-16le", "أخبار الميناء"),
    }
    preview = subprocess.check_output([sys.executable, ROOT / "examples" / "preview.py", tmp_path / "out"], text=True)
    assert len(preview.splitlines()) == 6


@pytest.mark.parametrize(
    ("config", "present", "absent"),
    [
        ("nightly.toml", "The chamber now fills in six minutes", "cookies"),
        ("prompts.toml", "[tide table](/tides.html)", "track("),
    ],
)
def test_other_configs(config, present, absent, tmp_path):
    text = rows_with(config, tmp_path / "out")["index"]["text"]
    assert present in text
    assert absent not in text
