"""Stubs that only lead elsewhere."""

from rows.kind_pages.layouts import bare

REDIRECT = [
    bare("", "", "<meta http-equiv=Refresh content='0;URL=https://creek.example/new'>"),
    bare("https://creek.example/new/", "", '<meta content="0; url=https://creek.example/new/" http-equiv="refresh">'),
    bare(
        "Creek", "<p>We have moved! You will be redirected in 5 seconds.", "<meta http-equiv=refresh content=5;url=/a>"
    ),
    bare("", "<script>window.location.href = '/lander'</script>"),
    bare("Redirecting", "<p>Redirecting to <a href=/new>/new</a>…</p><script>location.replace('/new')</script>"),
    bare("301 Moved Permanently", "<h1>Moved Permanently</h1><p>The document has moved <a href=/new>here</a>.</p>"),
    bare("Object moved", "<h2>Object moved to <a href=/new>here</a>.</h2>"),
    bare(
        "https://quay.example/new/",
        "",
        "<link rel=canonical href=https://quay.example/new/><meta http-equiv=refresh content='0; "
        "url=https://quay.example/new/'>",
    ),
    bare(
        "Redirecting…",
        "<h1>Redirecting…</h1><a href=/new>Click here if you are not redirected.</a>",
        "<script>location='/new'</script><meta http-equiv=refresh content='0; url=/new'>",
    ),
    bare("Object moved", "<h2>Object moved to <a href=/new>here</a>.</h2>"),
    "<html><body>You are being <a href=/new>redirected</a>.</body></html>",
    "<p>Found. Redirecting to <a href=/new>/new</a></p>",
    bare(
        "Kaj",
        "<p>Sidan har flyttat. Du skickas vidare om 5 sekunder.</p>",
        "<meta http-equiv=refresh content='5;URL=https://ny.example/'>",
    ),
    bare("", "<script>window.onload=function(){window.location.href='/lander'}</script>"),
    bare(
        "Quay",
        "<p>Our site has a new address: <a href=https://new.example>new.example</a>. Please update your bookmarks.</p>",
        "<meta content='3; url=https://new.example' http-equiv=Refresh>",
    ),
    bare(
        "Redirection",
        "<p>Redirecting to <a href=../struct.Foo.html>../struct.Foo.html</a>...</p><script>"
        "location.replace('../struct.Foo.html')</script>",
        "<meta http-equiv=refresh content='0;URL=../struct.Foo.html'>",
    ),
    bare(
        "Generated Documentation (Untitled)",
        "<main><noscript><p>JavaScript is disabled on your browser.</p></noscript><p><a href=index.html>"
        "index.html</a></p></main>",
        "<script>window.location.replace('index.html')</script><noscript><meta http-equiv=Refresh "
        "content='0;index.html'></noscript>",
    ),
    bare("Document Moved", "<h1>Object Moved</h1>This document may be found <a href=/n>here</a>"),
    bare(
        "Satama",
        "<p>Sivusto on muuttanut uuteen osoitteeseen.</p>",
        "<meta http-equiv=refresh content='2;url=//uusi.example'>",
    ),
]
