from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.scan cimport Span

# Memory that serves one text after another. It starts as zeros.
cdef struct Sampler:
    Stack lines
    Buffer sample

cdef Span take_sample(Sampler* sampler, Span text, Py_ssize_t size) except *
cdef void release_sampler(Sampler* sampler) noexcept
