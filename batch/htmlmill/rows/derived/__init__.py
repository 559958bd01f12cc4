"""The columns that follow from a page's text alone. Each function takes a batch's texts in UTF-8."""
