# cython: infer_types=True
"""`page_kind`: whether a page is what its URL promised, or a message that stands in its place.

It is judged from the outline of the whole page, before any selection, so no option has a say. Calling a real page
anything but content is the worse error, so every doubt is for content.
"""

from htmlmill.text.publication cimport LANGUAGE, TITLE

from htmlmill.text.vocabulary import messages as vocabulary

include "outline.pxi"
include "core/phrases.pxi"
include "kind/messages.pxi"
include "kind/evidence.pxi"
include "kind/markup.pxi"
include "kind/notices.pxi"
include "kind/rules.pxi"
include "kind/forms.pxi"
include "kind/stand_ins.pxi"

cdef enum:
    # Bytes of text outside links, up to which a page may be a message that stands
    SMALL_PAGE = 1500  # anywhere,
    MIDDLE_PAGE = 6000  # in an <h2>,
    LARGE_PAGE = 30_000  # or in the title or an <h1>. A footer or a cookie notice can be that long.
    # With the links.
    MOST_OF_SMALL = 12_000
    MOST_OF_LARGE = 100_000
    LONGEST_PLAIN_MESSAGE = 300  # Some servers answer in plain text, as with "404 page not found".

cdef struct KindRule:
    const char* kind
    bint (*holds)(Evidence* page) except -1
    const char* reason

# The first that holds gives the kind. `show --explain` prints its reason.
cdef KindRule[12] RULES = [
    KindRule(b"blocked", is_challenge, b"it is short, and has the markup of a bot filter's challenge"),
    KindRule(b"blocked", is_refusal, b"it says little more than that access is refused"),
    KindRule(b"http_error", is_server_error, b"it says little more than that the server is in trouble"),
    KindRule(b"not_found", is_not_found, b"it says little more than that nothing was found"),
    KindRule(b"blocked", is_login_wall, b"it asks for a login, and has little else"),
    KindRule(b"blocked", is_password_form, b"it is little more than a form that asks for a password"),
    KindRule(b"blocked", is_account_form, b"it is little more than a form to register or to reset a password"),
    KindRule(b"not_found", shows_404, b"it is short, and shows the code 404 as an error page does"),
    KindRule(b"not_found", is_parked, b"it says little more than that its domain is for sale or has expired"),
    KindRule(b"blocked", is_consent_wall, b"it asks for consent, and has little else"),
    KindRule(b"redirect", is_redirect, b"it only leads elsewhere"),
    KindRule(b"needs_script", is_shell, b"it has next to no text until a script runs"),
]


@cython.final
cdef class Classifier:
    cdef Evidence evidence

    def __dealloc__(self):
        release(&self.evidence.text)
        release(&self.evidence.scratch)
        release(&self.evidence.lines.memory)
        release(&self.evidence.clauses.memory)
        release(&self.evidence.ancestors.memory)
        release(&self.evidence.fields.memory)

    def classify(self, Document document not None):
        """Sets the document's kind, and the reason for it."""
        cdef Evidence* page = &self.evidence
        start_evidence(page, document)
        if is_file_list(page):
            document.kind, document.kind_reason = b"file_list", b"its links name the files of one folder"
            return
        if _may_be_message(page):
            read_lines(page)
            for index in range(sizeof(RULES) // sizeof(KindRule)):
                if RULES[index].holds(page):
                    document.kind, document.kind_reason = RULES[index].kind, RULES[index].reason
                    return
        if document.outline.is_plain_text:
            document.kind, document.kind_reason = b"plain_text", b"it is no HTML, by its type or for lack of markup"
        else:
            document.kind, document.kind_reason = b"content", b"no rule says otherwise"


cdef bint _may_be_message(Evidence* page) except -1:
    """The more text a page has, the more prominent its message must be."""
    cdef Outline* outline = page.outline
    cdef Node* node = outline.root
    cdef int unlinked = outline.text.size
    if outline.is_plain_text or unlinked > MOST_OF_LARGE:
        return unlinked <= LONGEST_PLAIN_MESSAGE
    if unlinked <= SMALL_PAGE:
        return True
    while (node := node + 1) < outline.end:
        unlinked -= (node[1].position - node.position) & -(node.marks & LINKED != 0)
    if unlinked > LARGE_PAGE:
        return False
    if unlinked <= SMALL_PAGE and outline.text.size <= MOST_OF_SMALL or page.says_not_found or (
            _has_message(page, &page.title)):
        return True
    node = outline.root
    while (node := node + 1) < outline.end:
        if (node.tag == TAG_H1 or node.tag == TAG_H2 and unlinked <= MIDDLE_PAGE) and (
                _has_message(page, read_heading(page, node))):
            return True
    return False


cdef bint _has_message(Evidence* page, Line* line) except -1:
    """Many pages have a form to log in or a notice about cookies, but not in their title or their headline."""
    cdef Clause* clause
    for index in range(clause_count(page, line)):
        clause = clause_of(page, line, index)
        if clause.topic and not (clause.topic == MOVED and clause.strength == WEAK) and (
                line.level < 2 or clause.strength == SENTENCE or clause.topic not in (SIGN_IN, CONSENT_WALL)):
            return True
    return line.level < 2 and names_account_form(page, line, False)
