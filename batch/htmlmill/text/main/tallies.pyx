"""Finds the blocks that are alike."""

from libc.stdint cimport int64_t

from htmlmill.text.core.buffer cimport at, push_zeroed, restart
from htmlmill.text.main.analysis cimport all_blocks, block_of, own_region
from htmlmill.text.main.blocks cimport ENDS_CUT, ENDS_SENTENCE, Block

cdef enum:
    # After so many tries, a key shares another's tally. That costs a little accuracy, never time.
    LONGEST_PROBE = 32


cdef int tally_blocks(Analysis* page) except -1:
    cdef int index, count = all_blocks(page).end
    cdef Block* block
    restart(&page.tallies, sizeof(Tally))
    push_zeroed(&page.tallies)  # What an empty slot refers to.
    restart(&page.tally_slots, sizeof(int))
    for _ in range(4 * count):
        push_zeroed(&page.tally_slots)
    for index in range(count):
        block = block_of(page, index)
        block.same_text = _count(page, 2 * block.fingerprint, index)
        block.same_path = _count(page, 2 * own_region(page, index).path + 1, index)
    return 0


cdef inline int _count(Analysis* page, uint32_t key, int index) except -1:
    cdef int slot = <int64_t><uint32_t>(key * 0x9E3779B1U) * page.tally_slots.count >> 32
    cdef int* number = NULL
    for _ in range(LONGEST_PROBE):
        number = <int*>at(&page.tally_slots, slot)
        if not number[0] or tally_at(page, number[0]).key == key:
            break
        slot = slot + 1 if slot + 1 < page.tally_slots.count else 0
    if not number[0]:
        number[0] = page.tallies.count
        push_zeroed(&page.tallies)
    cdef Tally* tally = tally_at(page, number[0])
    if not tally.count:
        tally.key, tally.first = key, index
    tally.stretches += not tally.count or tally.last + 1 < index
    tally.last = index
    tally.count += 1
    tally.sentences += block_of(page, index).ending == ENDS_SENTENCE
    tally.cut_short += block_of(page, index).ending == ENDS_CUT
    tally.size += block_of(page, index).size
    tally.linked += block_of(page, index).linked
    return number[0]
