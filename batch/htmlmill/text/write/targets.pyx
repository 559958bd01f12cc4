"""Resolves the URLs of links and images. That has to wait for the whole page, because <base> may come last."""

from htmlmill.text.core.buffer cimport part
from htmlmill.text.core.outline cimport IMAGE, REMOVED, Extent, Link, Outline, Run, link_at, run_at
from htmlmill.text.core.urls cimport append_resolved


cdef int resolve_targets(Writer writer, Base* base) except -1:
    """A link whose URL is invalid keeps only its text, and such an image goes."""
    cdef Outline outline = writer.outline
    cdef bint loses_images = False
    cdef Run* run
    for index in range(outline.runs.count if outline.links.count > 1 else 0):
        run = run_at(outline, index)
        if run.link and not _resolve(writer, base, link_at(outline, run.link)):
            run.link = 0
        if run.kind == IMAGE and not _resolve(writer, base, link_at(outline, run.image)):
            run.kind, loses_images = REMOVED, True
    return outline.drop_removed_runs() if loses_images else 0


cdef bint _resolve(Writer writer, Base* base, Link* link) except -1:
    cdef int start = writer.urls.size
    if not link.is_resolved:
        append_resolved(&writer.urls, base, part(&writer.outline.urls, link.url.start, link.url.end))
        link.url, link.is_resolved = Extent(start, writer.urls.size), True
    return link.url.start < link.url.end
