"""datatrove's four MinHash stages, with its default settings: datatrove_minhash.py CORPUS OUT WORKERS

It needs `pip install 'datatrove[processing]' pyarrow spacy orjson`.
"""

import sys

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.readers import ParquetReader
from datatrove.pipeline.writers import ParquetWriter
from loguru import logger


def main(corpus: str, output: str, workers: int) -> None:
    config = minhash.MinhashConfig()
    signatures, buckets, clusters = (f"{output}/{name}" for name in ("signatures", "buckets", "clusters"))
    stages = [
        [ParquetReader(corpus, read_metadata=False), minhash.MinhashDedupSignature(signatures, config)],
        [minhash.MinhashDedupBuckets(signatures, buckets, config=config)],
        [minhash.MinhashDedupCluster(buckets, clusters, config=config)],
        [
            ParquetReader(corpus, read_metadata=False),
            minhash.MinhashDedupFilter(clusters),
            ParquetWriter(f"{output}/kept"),
        ],
    ]
    for number, (stage, tasks) in enumerate(zip(stages, (workers, config.num_buckets, 1, workers), strict=True)):
        logs = f"{output}/logs-{number}"
        # Forked workers count towards this process's time, and do not import everything again.
        LocalPipelineExecutor(stage, tasks, min(tasks, workers), logs, start_method="fork").run()


if __name__ == "__main__":
    logger.disable("datatrove")
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
