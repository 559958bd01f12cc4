"""Shells that a script would fill."""

from rows.kind_pages.layouts import BANNER, FOOTER, MENU, SCRIPT, bare

NEEDS_SCRIPT = [
    bare("Tides", f"<div id=app></div>{SCRIPT}"),
    bare("Tides", f"<app-root>Loading...</app-root>{SCRIPT}"),
    bare("Tides", f"<div id=__next><!--$--><!--/$--></div><noscript><img src=/pixel></noscript>{SCRIPT}"),
    bare("Tides", f"<div class=shell></div>{SCRIPT}"),
    bare("Tides", f"<div class=skeleton-header></div><div class=spinner></div>{SCRIPT}"),
    bare(
        "Tides",
        "<noscript><strong>We're sorry but tide-app doesn't work properly without JavaScript enabled. Please "
        f"enable it to continue.</strong></noscript><div id=app></div>{SCRIPT}",
    ),
    bare("Gezeiten", f"<noscript>Bitte aktivieren Sie JavaScript, um diese Seite zu nutzen.</noscript>{SCRIPT}"),
    bare("Tides", f"<nav><ul>{MENU}</ul></nav><div id=root></div>{FOOTER}{BANNER}{SCRIPT}"),
    bare("Tides", SCRIPT, "<noscript><meta http-equiv=refresh content='0; url=/nojs'></noscript>"),
    bare(
        "Quay",
        "<noscript><strong>We're sorry but quay doesn't work properly without JavaScript enabled. Please enable it "
        f"to continue.</strong></noscript><div id=app></div>{SCRIPT}",
    ),
    bare(
        "Quay",
        "<app-root></app-root><noscript>Please enable JavaScript to continue using this application.</noscript>"
        f"{SCRIPT}",
    ),
    bare(
        "Quay",
        "<div id=app>Loading...</div><div id=blazor-error-ui>An unhandled error has occurred. <a href=''>Reload</a>"
        "</div><script src=_framework/blazor.webassembly.js></script>",
    ),
    bare("quay", "<script src=flutter_bootstrap.js async></script>"),
    bare(
        "Quay",
        "<noscript><h1>JavaScript is not available.</h1><p>We’ve detected that JavaScript is disabled in this "
        "browser. Please enable JavaScript or switch to a supported browser to continue using quay.example. You "
        "can see a list of supported browsers in our Help Center.</p><a href=/h>Help Center</a></noscript><div "
        f"id=react-root></div>{SCRIPT}",
    ),
    bare("Laituri", f"<noscript>Tämä sovellus vaatii JavaScriptin toimiakseen.</noscript><div id=root></div>{SCRIPT}"),
    bare(
        "Kaj",
        "<noscript>Du måste aktivera JavaScript för att använda den här webbplatsen.</noscript><div id=main></div>"
        f"{SCRIPT}",
    ),
    bare(
        "İskele",
        "<noscript>Bu uygulamayı çalıştırmak için JavaScript'i etkinleştirmeniz gerekir.</noscript><div id=root>"
        f"</div>{SCRIPT}",
    ),
    bare("Причал", f"<noscript>Для работы сайта необходим JavaScript</noscript><div id=application></div>{SCRIPT}"),
    bare("Swagger UI", f"<div id=swagger-ui></div>{SCRIPT}"),
    bare("Dock", f"<div id=__nuxt><div id=nuxt-loading><div>Loading...</div></div></div>{SCRIPT}"),
    bare("Dock", f"<noscript><div>Ez az oldal JavaScript nélkül nem működik.</div></noscript><div id=q></div>{SCRIPT}"),
    bare("Dock", f"<div id=main></div><noscript><p>This site requires JavaScript.</p></noscript>{SCRIPT}"),
    bare("Dock", f"<div id=root></div><noscript><iframe src=//tags.example/ns.html></iframe></noscript>{SCRIPT}"),
    bare(
        "The orchard survey",
        "<header><a href=/>Upland Courier</a><nav><a href=/news>News</a></nav></header><main><h1>The orchard survey"
        "</h1><div class=animate-pulse>Loading...</div></main><script src=/main-app.js></script><footer>© Courier",
    ),
]
