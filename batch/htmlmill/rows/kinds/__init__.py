"""`page_kind`: whether a page is what its URL promised, or a message that stands in its place."""
