# From a name to its place in the tables. Every stage includes this, because it is asked of every element.


cdef inline uint64_t key_of(Span name) noexcept:
    return name_key(name.start, size_of(name), name.end) if name.start < name.end else 0


cdef inline unsigned int slot_of(uint64_t key) noexcept:
    """For the small hash tables that stages keep of names."""
    return key * SCATTER >> 64 - SLOT_BITS


cdef inline Rule* rule_of(uint64_t key) noexcept:
    cdef Rule* rules = TABLES.rules
    cdef Rule* rule = rules + TABLES.index[key * TABLES.multiplier >> 64 - INDEX_BITS]
    return rule if rule.key == key else rules


cdef inline unsigned int leading_place(Span names, Bytes readable) noexcept:
    """By the first name's first eight bytes. `readable` says how far a load may reach."""
    cdef uint64_t start = load_word(names.start, readable)
    cdef Py_ssize_t size = min(size_of(names), 8)
    start &= ~0ULL >> 64 - 8 * size if size else 0
    cdef uint64_t ends = (start - 0x2121212121212121ULL) & ~start & 0x8080808080808080ULL  # Marks the first blank.
    return ((start | 0x2020202020202020ULL) & (((ends & -ends) >> 7) - 1)) * SCATTER >> 64 - INDEX_BITS


cdef inline uint8_t leading_kinds(Span names, Bytes readable) noexcept:
    return meaning_of_first(names) if TABLES.may_lead[leading_place(names, readable)] else 0


cdef inline uint32_t kinds_in(Span names) noexcept:
    """Of `TextName`."""
    return meaning_of(names).text if names.start < names.end else 0
