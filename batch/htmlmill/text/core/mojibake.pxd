from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span

cdef bint repair_mojibake(Buffer* out, Span text, bint is_expected) except -1
