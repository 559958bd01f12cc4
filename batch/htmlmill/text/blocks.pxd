# `text_blocks` as the writer hands them on: an array of these, in the bytes of one Python object for each page.

cdef enum BlockKind:
    CODE_BLOCK, TABLE_BLOCK, MATH_BLOCK  # In the order of BLOCK_KINDS in rows/columns.py.

cdef struct TextBlock:
    int kind
    int start
    int end
