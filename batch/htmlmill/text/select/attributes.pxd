from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.select.selection cimport Test

cdef bint passes_attribute_test(Test* test, Attributes* attributes) except -1
