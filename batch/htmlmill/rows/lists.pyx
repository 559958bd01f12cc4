"""Arrow arrays from lists of plain values. For the few rows of a batch, `pyarrow.array` takes several times as long."""

from cpython.datetime cimport date
from libc.stdint cimport int32_t

from htmlmill.rows.arrays cimport OutputArray, Validity, add_validity, lend, validity_buffer
from htmlmill.text.core.buffer cimport Buffer, extend, release
from htmlmill.text.core.scan cimport span, span_of

import pyarrow as pa

cdef object STRING = pa.string(), INT32 = pa.int32(), FLOAT32 = pa.float32(), DATE32 = pa.date32()
cdef object STRING_LIST = pa.list_(STRING)
cdef int EPOCH = date(1970, 1, 1).toordinal()


cdef class _Numbers:
    """Four bytes for each row."""

    cdef Validity validity
    cdef Buffer values

    def __dealloc__(self):
        release(&self.validity.bits)
        release(&self.values)

    cdef void* add(self, value) except NULL:
        add_validity(&self.validity, value is not None)
        return extend(&self.values, 4)

    cdef object finish(self, kind, children=None):
        buffers = [validity_buffer(self, &self.validity), lend(self, &self.values)]
        return pa.Array.from_buffers(kind, self.validity.rows, buffers, self.validity.nulls, 0, children)


def array_of(list values not None, kind):
    cdef _Numbers numbers = _Numbers()
    if kind == STRING:
        return _strings(values)
    if kind == STRING_LIST:
        return _string_lists(values)
    if kind == INT32:
        for value in values:
            (<int32_t*>numbers.add(value))[0] = value or 0
    elif kind == FLOAT32:
        for value in values:
            (<float*>numbers.add(value))[0] = value or 0
    elif kind == DATE32:
        for value in values:
            (<int32_t*>numbers.add(value))[0] = 0 if value is None else value.toordinal() - EPOCH
    else:
        return pa.array(values, kind)
    return numbers.finish(kind)


cdef object _strings(list values):
    cdef OutputArray strings = OutputArray()
    cdef bytes utf8
    for value in values:
        utf8 = None if value is None else (<str?>value).encode()
        strings.add(span(NULL, NULL) if utf8 is None else span_of(utf8))
    return strings.finish()


cdef object _string_lists(list values):
    cdef _Numbers ends = _Numbers()
    cdef list items = []
    (<int32_t*>extend(&ends.values, 4))[0] = 0
    for value in values:
        items += value or ()
        (<int32_t*>ends.add(value))[0] = len(items)
    return ends.finish(STRING_LIST, [_strings(items)])
