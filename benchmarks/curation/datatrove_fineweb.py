"""datatrove's side of pretraining.py. It needs `pip install 'datatrove[io,processing]' spacy lxml_html_clean`.

datatrove_fineweb.py filters TEXTS.parquet OUT
datatrove_fineweb.py all WARC_FOLDER OUT WORKERS LANGUAGE_MODEL
"""

import sys
from pathlib import Path

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline import filters
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.formatters import PIIFormatter
from datatrove.pipeline.readers import JsonlReader, ParquetReader, WarcReader
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter
from datatrove.utils.lid import FT176LID
from loguru import logger
from tldextract import TLDExtract


def quality() -> list:
    return [
        filters.GopherRepetitionFilter(),
        filters.GopherQualityFilter(),
        filters.C4QualityFilter(filter_no_terminal_punct=False),
        filters.FineWebQualityFilter(),
    ]


def run(stages: list[tuple[list, int]], output: str, workers: int) -> None:
    for number, (steps, tasks) in enumerate(stages):
        # Forked workers count towards this process's time, and do not import everything again.
        LocalPipelineExecutor(steps, tasks, min(tasks, workers), f"{output}/logs-{number}", start_method="fork").run()


def only_filters(texts: str, output: str) -> None:
    reader = ParquetReader(str(Path(texts).parent), glob_pattern=Path(texts).name)
    run([([reader, *quality(), ParquetWriter(f"{output}/corpus")], 1)], output, 1)


def whole_pipeline(crawl: str, output: str, workers: str, language_model: str) -> None:
    """The steps of datatrove's examples/fineweb.py, less the count of tokens and the files of dropped pages."""
    FT176LID.MODEL_URL, config, count = language_model, minhash.MinhashConfig(), int(workers)
    kept, signatures, buckets, clusters = (f"{output}/{name}" for name in ("kept", "signatures", "buckets", "clusters"))
    url_filter = filters.URLFilter()
    url_filter.tldextractor = TLDExtract(suffix_list_urls=())  # Its own copy of the suffixes, with no download.
    reading = [WarcReader(crawl), url_filter, Trafilatura(favour_precision=True), filters.LanguageFilter("en")]
    finishing = [minhash.MinhashDedupFilter(clusters), PIIFormatter(), ParquetWriter(f"{output}/corpus")]
    stages = [
        ([*reading, *quality(), JsonlWriter(kept)], count),
        ([JsonlReader(kept), minhash.MinhashDedupSignature(signatures, config)], count),
        ([minhash.MinhashDedupBuckets(signatures, buckets, config=config)], config.num_buckets),
        ([minhash.MinhashDedupCluster(buckets, clusters, config=config)], 1),
        ([JsonlReader(kept), *finishing], count),
    ]
    run(stages, output, count)


if __name__ == "__main__":
    logger.disable("datatrove")
    {"filters": only_filters, "all": whole_pipeline}[sys.argv[1]](*sys.argv[2:])
