import pytest

import htmlmill


@pytest.fixture(params=["visitor", "elements"])
def text(request):
    """Converts a page with each engine in turn."""
    return lambda html, **options: htmlmill.convert(html, engine=request.param, **options).text


@pytest.fixture
def markdown(text):
    return lambda html, **options: text(html, format="markdown", **options)


@pytest.fixture
def both_formats(text, markdown):
    """For a page whose Markdown, less links, is the same as its plain text but for blank space."""

    def convert(html):
        assert markdown(html, links=False).split() == text(html).split()
        return text(html)

    return convert
