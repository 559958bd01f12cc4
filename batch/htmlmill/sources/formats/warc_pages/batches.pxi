# Gathers pages in a batch. Each is copied to the batch's buffer while it is still in the cache.


def in_batches(items):
    """Pages become batches, and the rows of other files between them pass. Those before a failure still come out."""
    cdef Batch batch = None
    try:
        for item in items:
            if batch is not None and not (isinstance(item, Page) and batch.has_room_for(item)):
                full, batch = batch.finished(), None
                yield full
                del full
            if not isinstance(item, Page):
                yield item
                continue
            if batch is None:
                batch = Batch(item)
            batch.add(item)
    except Exception:
        if batch is not None:
            yield batch.finished()
        raise
    if batch is not None:
        yield batch.finished()


@cython.final
cdef class Batch:
    cdef object bodies
    cdef char* data
    cdef Py_ssize_t size, capacity
    cdef list pages, ends

    def __init__(self, Page first):
        self.capacity = max(BATCH_BYTES, len(first.body))
        self.bodies = pa.allocate_buffer(self.capacity, resizable=True)
        self.data, self.pages, self.ends = <char*><uintptr_t>self.bodies.address, [], [0]

    cdef bint has_room_for(self, Page page) except -1:
        return len(page.body) <= self.capacity - self.size and len(self.pages) < BATCH_ROWS

    cdef int add(self, Page page) except -1:
        memcpy(self.data + self.size, <char*>page.body, len(page.body))
        self.size, page.body = self.size + len(page.body), None
        self.pages.append(page)
        self.ends.append(self.size)
        return 0

    cdef object finished(self):
        cdef Page page
        cdef list pages = self.pages
        has_body, ends = pa.array([page.fault is None for page in pages], pa.bool_()), pa.array(self.ends, pa.int64())
        # The writer may hold on to the buffers of thousands of small archives.
        self.bodies.resize(self.size, shrink_to_fit=self.size < self.capacity // 2)
        buffers = [has_body.buffers()[1], ends.buffers()[1], self.bodies]
        columns = {
            "html": pa.Array.from_buffers(pa.large_binary(), len(pages), buffers),
            "id": [page.id for page in pages],
            "url": [page.url for page in pages],
            "domain": pa.nulls(len(pages), pa.string()),
            "robots": [page.robots for page in pages],
            "warc_date": [page.date for page in pages],
            "http_status": [page.status for page in pages],
            "content_type": [page.content_type for page in pages],
            "warc_truncated": [page.truncated for page in pages],
            "http_method": [page.method for page in pages],
        }
        return RawBatch(
            pa.RecordBatch.from_pydict(columns, SCHEMA),
            {index: page.fault for index, page in enumerate(pages) if page.fault is not None},
            {index: page.failure for index, page in enumerate(pages) if page.failure is not None},
        )
