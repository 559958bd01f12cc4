# Lists the few nodes that may say something about the page, so that nothing else has to walk the whole outline.

# Numbers of nodes, in the page's order.
cdef struct Nodes:
    int* nodes
    int count

cdef struct Index:
    Buffer memory
    Nodes declarations  # <meta>, <link>, the title, JSON-LD and the like.
    Nodes telling  # The elements that may start a clue or a scope. The outline's end follows the last.
    Nodes links

cdef uint64_t DECLARING_ROLES = 1ULL << ROLE_METADATA | 1ULL << ROLE_ROOT | 1ULL << ROLE_NOTE
cdef uint64_t TELLING_ATTRIBUTES = (1ULL << ATTR_ITEMPROP | 1ULL << ATTR_ITEMTYPE | 1ULL << ATTR_REL
                                    | 1ULL << ATTR_PROPERTY)
cdef uint8_t IS_TELLING[TAG_COUNT]
for _name in b"article aside blockquote footer h1 h2 h3 nav time".split():
    IS_TELLING[rule_named(_name).tag] = True


cdef int make_index(Index* index, Outline* outline) except -1:
    """Every node is written to each list, and the next overwrites it unless it belongs. A branch would cost more."""
    cdef int number, role, is_telling, count = outline.end - outline.root
    cdef int declarations = 0, telling = 0, links = 0
    cdef uint64_t declaring_roles = DECLARING_ROLES, telling_attributes = TELLING_ATTRIBUTES
    cdef Node* root = outline.root
    reset(&index.memory)
    cdef int* first = <int*>extend(&index.memory, 3 * count * sizeof(int))
    cdef int* second = first + count
    cdef int* third = second + count
    for number in range(1, count):
        role = root[number].role
        is_telling = <int>(root[number].attributes & telling_attributes != 0) | IS_TELLING[root[number].tag]
        first[declarations] = second[telling] = third[links] = number
        declarations += declaring_roles >> role & 1
        telling += is_telling
        links += role == ROLE_LINK
    second[telling] = count
    index.declarations, index.telling = Nodes(first, declarations), Nodes(second, telling)
    index.links = Nodes(third, links)
    return 0
