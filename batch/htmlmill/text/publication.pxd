# What publication/ finds out about a page.

from htmlmill.compiled.types cimport Buffer
from htmlmill.urls.resolve cimport Base

cdef enum Field:
    TITLE, LANGUAGE, SUMMARY, CANONICAL, PUBLISHED, BYLINE, LICENSE,
    ROBOTS,  # A line for each <meta>.
    BASE, SITE, PAGE_TYPE, PAGE_URL, FIELD_COUNT

cdef struct Metadata:
    Buffer fields[<int>FIELD_COUNT]
    Base base  # What links resolve against.
    int year  # Of publication, or 0.
    int month
    int day
    bint is_article  # It says so, or has both a date and an author.
    bint says_not_found  # In markup, as a CMS does in the class of <body>.
