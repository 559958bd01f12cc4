# `text_blocks`: notes where listings, data tables and formulas are written. Offsets count bytes until the text is done.

cdef inline int note_block(Output output, BlockKind kind, Py_ssize_t start) except -1:
    """What has been written since `start` is a block."""
    if output.finds_blocks and start < output.out.size:
        (<TextBlock*>push(&output.blocks))[0] = TextBlock(kind, start, output.out.size)
    return 0


cdef int note_formula(Output output, Py_ssize_t start, int setting, bint goes_on) except -1:
    """One in a cell belongs to its table. `goes_on` says that it is a further line of the last one."""
    cdef TextBlock* last = <TextBlock*>top(&output.blocks) if output.blocks.count else NULL
    if setting & IN_CELL:
        return 0
    if goes_on and last and last.kind == MATH_BLOCK:
        last.end = output.out.size
        return 0
    return note_block(output, MATH_BLOCK, start)


cdef int shift_blocks(Output output, Py_ssize_t line) except -1:
    """A backslash has been put in at the start of the last line, which begins at `line`."""
    cdef TextBlock* block
    for index in range(output.blocks.count - 1, -1, -1):
        block = <TextBlock*>at(&output.blocks, index)
        if block.end <= line:
            break
        block.start, block.end = block.start + (block.start >= line), block.end + 1
    return 0


cdef bytes finish_blocks(Output output, Span text):
    """With offsets in the characters of `text`, which is the output less any blank space at its start."""
    cdef TextBlock* block
    cdef Bytes start, end = text.start
    cdef Py_ssize_t characters = 0
    if not output.blocks.count or is_empty(text):
        return None
    for index in range(output.blocks.count):
        block = <TextBlock*>at(&output.blocks, index)
        start = max(output.out.data + block.start, end)
        block.start = characters = characters + count_characters(span(end, start))
        end = max(output.out.data + block.end, start)
        block.end = characters = characters + count_characters(span(start, end))
    return as_bytes(whole(&output.blocks.memory))
