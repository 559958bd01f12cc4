"""Loads tags.py into one hash table that compiled code can ask about any tag or attribute name."""

from libc.string cimport memset

from htmlmill.text.core.scan cimport Span, name_key, span_of

from htmlmill.text import tags

TAG_NAMES = [""]
cdef dict _numbers = {b"": 0}


cdef uint64_t _key(bytes name) noexcept:
    cdef Span text = span_of(name)
    return name_key(text.start, len(name), text.end) if name else 0


cdef Rule* rule_named(bytes name) except NULL:
    return rule_of(_key(name))


cdef Rule* _claim(bytes name) except NULL:
    number = _numbers.setdefault(name, len(_numbers))
    if number >= RULE_COUNT:
        raise OverflowError("tags.py has more names than RULE_COUNT in rules.pxd allows")
    RULES[number].key = _key(name)
    return &RULES[number]


cdef bint _try_index(int count) noexcept:
    memset(INDEX, 0, sizeof(INDEX))
    for number in range(1, count):
        if INDEX[RULES[number].key * MULTIPLIER >> 64 - INDEX_BITS]:
            return False
        INDEX[RULES[number].key * MULTIPLIER >> 64 - INDEX_BITS] = number
    return True


cdef Rule* _tag(str name) except NULL:
    cdef Rule* rule = _claim(name.encode())
    if not rule.tag:
        if len(TAG_NAMES) == TAG_COUNT:
            raise OverflowError("tags.py names more tags than TAG_COUNT in rules.pxd allows")
        rule.tag = len(TAG_NAMES)
        TAG_NAMES.append(name)
    return rule


cdef int tag_id(bytes name) except -1:
    return TAG_NAMES.index(name.decode())


def _pairs(table, members, prefix):
    return [(name, members[prefix + key.upper()]) for key, names in table.items() for name in names.split()]


def _load():
    for breaks, names in tags.BREAKS.items():
        for name in names.split():
            _tag(name).breaks = breaks
    for name, role in _pairs(tags.ROLES, Role, "ROLE_"):
        _tag(name).role = role
    for name, nesting in _pairs(tags.NESTING, Nesting, "NESTS_"):
        _tag(name).nesting = nesting
    for name, content in _pairs(tags.CONTENT, Content, "CONTENT_"):
        _tag(name).content = content
    for name, trait in _pairs(tags.TRAITS, Trait, ""):
        _tag(name).traits |= <int>trait
    for name, sign in _pairs(tags.SIGNS, Sign, ""):
        _tag(name).signs |= <int>sign
    for name in tags.OTHER.split():
        _tag(name)
    for name in tags.ATTRIBUTES.split():
        _claim(name.encode()).attribute = Attribute[name.upper().replace("-", "_").replace(":", "_")]
    for name, attribute in _pairs(tags.SYNONYMS, Attribute, ""):
        _claim(name.encode()).attribute = attribute
    RULES[0].signs = IS_NAMED  # A custom element.


_load()
MULTIPLIER = 1
while not _try_index(len(_numbers)):  # About one try in a hundred succeeds.
    MULTIPLIER = MULTIPLIER * 0x9E3779B97F4A7C15ULL + 2
