from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport LINKED
from htmlmill.text.record.builder cimport Builder
from htmlmill.text.record.context cimport Context, Frame
from htmlmill.text.record.formulas cimport Formulas

cdef int open_role(Formulas formulas, Context* context, Stack* frames, int tag, Attributes* attributes) except -1
cdef int close_role(Formulas formulas, Context* context, Frame* frame) except -1


cdef inline void end_marks(Builder builder, Frame* frame) noexcept:
    builder.marks &= ~frame.marks
    if frame.marks & LINKED:
        builder.link = 0
