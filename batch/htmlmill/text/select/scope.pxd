# Whether text is wanted, from how many of the open elements --keep and --drop match.

from htmlmill.text.record.builder cimport Builder

cdef enum Action:
    KEEP = 1
    DROP = 2

cdef struct Scope:
    int kept  # Starts at 1 if there is no --keep.
    int dropped


cdef inline void change_scope(Scope* scope, Builder builder, int actions, int step) noexcept:
    """`step` is 1 as an element with these actions opens, and -1 as it ends. Each kept one starts a line."""
    if actions & KEEP and not scope.kept:
        builder.breaks = max(builder.breaks, 1)
        builder.outline.has_keep = True
    scope.kept += step if actions & KEEP else 0
    scope.dropped += step if actions & DROP else 0
    builder.selected = scope.kept > 0 and not scope.dropped
