# Loads vocabulary/tags.py into one hash table that answers for any tag or attribute name.

from htmlmill.text.vocabulary import tags

TAG_NAMES = [""]
cdef dict _rule_numbers = {b"": 0}


cdef Rule* rule_named(bytes name) except NULL:
    return rule_of(key_of(span_of(name)))


cdef Rule* _claim(str name) except NULL:
    cdef bytes written = name.encode()
    number = _rule_numbers.setdefault(written, len(_rule_numbers))
    if number >= RULE_COUNT:
        raise OverflowError("tags.py has more names than RULE_COUNT in core.pxd allows")
    TABLES.rules[number].key = key_of(span_of(written))
    return &TABLES.rules[number]


cdef Rule* _tag(str name) except NULL:
    cdef Rule* rule = _claim(name)
    if not rule.tag:
        if len(TAG_NAMES) == TAG_COUNT:
            raise OverflowError("tags.py names more tags than TAG_COUNT in core.pxd allows")
        rule.tag, rule.name_size = len(TAG_NAMES), len(name) if len(name) < 8 and name != "form" else 0
        TAG_NAMES.append(name)
    return rule


cdef bint _try_index(int count) noexcept:
    cdef uint8_t* place
    memset(TABLES.index, 0, sizeof(TABLES.index))
    for number in range(1, count):
        place = &TABLES.index[TABLES.rules[number].key * TABLES.multiplier >> 64 - INDEX_BITS]
        if place[0]:
            return False
        place[0] = number
    return True


def _entries(table, members, prefix=""):
    """Each name of a table, with the member of an enum that its key names."""
    return [(name, int(members[prefix + key.upper()])) for key, names in table.items() for name in names.split()]


def _load_tags():
    for name in [tag.name.removeprefix("TAG_").lower() for tag in TagId] + tags.OTHER.split():
        _tag(name)
    for breaks, names in tags.BREAKS.items():
        for name in names.split():
            _tag(name).breaks = breaks
    for name, role in _entries(tags.ROLES, Role, "ROLE_"):
        _tag(name).role = TABLES.roles[_tag(name).tag] = role
    for name, mark in _entries(tags.MARKS, Mark):
        _tag(name).marks = mark
    for name, nesting in _entries(tags.NESTING, Nesting, "NESTS_"):
        _tag(name).nesting = nesting
    for name, content in _entries(tags.CONTENT, Content, "CONTENT_"):
        _tag(name).content = content
    for name, trait in _entries(tags.TRAITS, Trait):
        _tag(name).traits |= <int>trait
    for name, flag in _entries(tags.FLAGS, Flag):
        _tag(name).flags |= <int>flag
    for name, attribute in [(member.name, int(member)) for member in Attribute]:
        if name.startswith("ATTR_"):
            _claim(name.removeprefix("ATTR_").lower().replace("xml_", "xml:").replace("_", "-")).attribute = attribute
    for name, attribute in _entries(tags.SYNONYMS, Attribute, "ATTR_"):
        _claim(name).attribute = attribute
    TABLES.rules[0].flags = IS_NAMED  # A custom element.
    TABLES.multiplier = 1
    while not _try_index(len(_rule_numbers)):  # About one try in a hundred succeeds.
        TABLES.multiplier = TABLES.multiplier * SCATTER + 2


_load_tags()
