"""Applies the changes that `htmlmill diff` found in chunks to a Qdrant store. Applying them twice does no harm.

    pip install qdrant-client sentence-transformers
    python load_qdrant.py changes.parquet index

Every column of the chunks becomes the payload, so a search can filter by those that `--chunk-columns` added.
"""

import sys
from contextlib import closing
from uuid import UUID

import pyarrow.parquet as pq
from qdrant_client import QdrantClient, models
from sentence_transformers import SentenceTransformer

MODEL, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
COLLECTION = "chunks"


def main(changes: str, folder: str) -> None:
    model = SentenceTransformer(MODEL)
    with closing(QdrantClient(path=folder)) as store:  # For a server, give its `url` instead.
        if not store.collection_exists(COLLECTION):
            store.create_collection(COLLECTION, models.VectorParams(size=DIMENSIONS, distance=models.Distance.COSINE))
        for batch in pq.ParquetFile(changes).iter_batches(256):
            rows: dict[str, dict[str, dict]] = {"added": {}, "changed": {}, "deleted": {}}
            for row in batch.to_pylist():
                rows[row.pop("change")][str(UUID(row["chunk_key"]))] = row
            if added := rows["added"]:
                vectors = model.encode([row["text"] for row in added.values()]).tolist()
                store.upsert(COLLECTION, models.Batch(ids=list(added), vectors=vectors, payloads=list(added.values())))
            for point, row in rows["changed"].items():  # Its text is the same, and so is its vector.
                store.overwrite_payload(COLLECTION, row, [point])
            if deleted := rows["deleted"]:
                store.delete(COLLECTION, list(deleted))


if __name__ == "__main__":
    main(*sys.argv[1:])
