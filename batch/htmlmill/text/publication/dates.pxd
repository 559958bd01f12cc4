from htmlmill.text.core.scan cimport Span

# How a page's language reads 3/4/2024.
cdef enum Order:
    UNKNOWN_ORDER, DAY_FIRST, MONTH_FIRST

cdef struct Date:
    int year  # 0 if there is no date.
    int month
    int day
    int minute  # Of the day, or -1 unless both a time and its zone are given.
    int offset  # Minutes ahead of UTC.
    Span written

cdef Order order_of(Span language) noexcept
cdef Date find_date(Span text, Order order) noexcept
cdef Date read_declared(Span value, Order order) noexcept
cdef Date date_in_path(Span path) noexcept
cdef int day_number(Date date) noexcept
