"""The loops over a page's bytes that the decision needs."""

include "htmlmill/compiled/spans.pxi"
include "scan/prescan.pxi"
include "scan/plain.pxi"
include "scan/damage.pxi"
include "scan/sample.pxi"
include "scan/fluency.pxi"
include "scan/single_byte.pxi"
