"""Writes batch/htmlmill/corpus/filters/fineweb2.tsv: fineweb2_table.py CONFIGS.parquet > FILE

CONFIGS has a row for each file in configs/ of github.com/huggingface/fineweb-2, with its name as `language`. The codes
come from Debian's package iso-codes.
"""

import json
import sys
from pathlib import Path

import pyarrow.parquet as pq

from htmlmill.rows import _pycld2
from htmlmill.rows.derived import ISO_CODES

HEAD = """\
# Thresholds and stop words of FineWeb-2, by Hugging Face (github.com/huggingface/fineweb-2, Apache 2.0), for the values
# of text_language. Where one covers several of FineWeb-2's languages or scripts, it has the mildest of each threshold
# and all their stop words. benchmarks/curation/fineweb2_table.py writes this file."""

# The detector's languages that ISO 639-3 divides, or that it knows in several scripts.
MEMBERS = {
    "ak": "twi_Latn fat_Latn aka_Latn", "ar": "arb_Arab", "ay": "ayr_Latn", "az": "azj_Latn azj_Cyrl azb_Arab",
    "bh": "bho_Deva mai_Deva mag_Deva", "et": "ekk_Latn", "gn": "gug_Latn", "hmn": "mww_Latn hnj_Latn",
    "ik": "esk_Latn esi_Latn", "iu": "ike_Cans", "ku": "kmr_Latn ckb_Arab", "lv": "lvs_Latn", "mg": "plt_Latn",
    "mn": "khk_Cyrl", "ms": "zsm_Latn", "ne": "npi_Deva", "no": "nob_Latn", "om": "gaz_Latn", "or": "ory_Orya",
    "ps": "pbt_Arab", "qu": "quy_Latn quz_Latn quh_Latn", "sq": "als_Latn", "sr": "srp_Cyrl srp_Latn",
    "sw": "swh_Latn", "syr": "syc_Syrc aii_Syrc", "tl": "fil_Latn", "uz": "uzn_Latn uzn_Cyrl uzs_Arab",
    "yi": "ydd_Hebr", "za": "zyb_Latn", "zh": "cmn_Hani", "ro": "ron_Latn", "tk": "tuk_Latn tuk_Cyrl",
    "tt": "tat_Cyrl tat_Latn", "ug": "uig_Arab uig_Cyrl uig_Latn",
}  # fmt: skip
UPPER = {
    "gopher_duplicate_lines": "dup_line_frac",
    "gopher_long_words": "max_avg_word_length",
    "fineweb_lines_per_word": "new_line_ratio",
}
LOWER = {
    "gopher_short_words": "min_avg_word_length",
    "gopher_alphabetic_words": "max_non_alpha_words_ratio",
    "fineweb_line_punctuation": "line_punct_thr",
}


def thresholds(config: dict) -> dict[str, float]:
    return (
        {name: max(config[key], 0) for name, key in (UPPER | LOWER).items()}
        | {f"gopher_top_{limit['n']}_gram": limit["share"] for limit in config["top_n_grams"]}
        | {f"gopher_duplicate_{limit['n']}_grams": limit["share"] for limit in config["dup_n_grams"]}
    )


def main(path: str) -> None:
    configs = {config["language"]: config for config in pq.read_table(path).to_pylist()}
    iso = json.loads(Path("/usr/share/iso-codes/json/iso_639-3.json").read_text())["639-3"]
    long_codes = {language.get("alpha_2"): language["alpha_3"] for language in iso}
    codes = {name.lower(): ISO_CODES.get(code, code) for name, code in _pycld2.LANGUAGES}
    names = list(thresholds(configs["deu_Latn"]))
    print(HEAD, "\t".join(["language", "source", *names, "stop_words"]), sep="\n")
    for code in sorted({codes[name.lower()] for name in _pycld2.DETECTED_LANGUAGES} - {None, "en"}):
        own = [name for name in configs if name.startswith(f"{long_codes.get(code, code)}_")]
        own = [name for name in own if not name.endswith("Latn")] or own  # It does not detect a romanised language.
        if not (members := [name for name in MEMBERS.get(code, "").split() or own if name in configs]):
            print(f"FineWeb-2 lacks {code}", file=sys.stderr)
            continue
        all_thresholds = [thresholds(configs[member]) for member in members]
        mildest = [(min if name in LOWER else max)(limits[name] for limits in all_thresholds) for name in names]
        words = dict.fromkeys(
            word for member in members for word in configs[member]["stopwords"] if word.split() == [word]
        )
        print(code, " ".join(members), *(f"{limit:g}" for limit in mildest), " ".join(words), sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
