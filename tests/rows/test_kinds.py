"""The pages are built as common servers, themes and services build theirs."""

import pyarrow as pa
import pytest

import htmlmill

MENU = "".join(f"<li><a href=/{number}>Rubric number {number}</a>" for number in range(150))
FOOTER = "<footer><p>© Creek Gazette. All rights reserved. Printed on the quay since the flood.</p></footer>"
BANNER = (
    "<div id=cookie-notice><h2>We value your privacy</h2><p>We use cookies to improve your visit, to show you "
    "personalised adverts and to count our readers.</p><button>Accept all</button> <button>Reject</button></div>"
)
LOGIN_BOX = "<aside><h2>Log in</h2><form><label>Name<input></label><label>Password<input type=password></label></aside>"
PROSE = (
    "<p>The tide mill at the head of the creek stood idle for sixty years before the parish agreed to mend it. "
    "Volunteers began by clearing the pond, which had filled with silt and reeds until one could walk across it.</p>"
)
SCRIPT = "<script src=/app.js></script>"
TEASERS = "".join(f"<h3><a href=/{number}>Story {number}</a></h3>{PROSE}" for number in range(8))


def bare(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def themed(title, body, classes=""):
    header = f"<header><a href=/>Creek Gazette</a><nav><ul>{MENU}</ul></nav></header>"
    page = bare(title, f"{header}<div class=content>{body}</div>{LOGIN_BOX}{FOOTER}{BANNER}{SCRIPT}")
    return page.replace("<body>", f"<body class='{classes}'>")


NOT_FOUND = [
    bare("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx/1.24.0 (Ubuntu)</center>"),
    bare(
        "404 Not Found",
        "<h1>Not Found</h1><p>The requested URL /old/tides.html was not found on this server.</p><p>Additionally, a "
        "404 Not Found error was encountered while trying to use an ErrorDocument to handle the request.</p><hr>"
        "<address>Apache/2.4.57 (Debian) Server at creek.example Port 443</address>",
    ),
    bare(
        "404 - File or directory not found.",
        "<div id=header><h1>Server Error</h1></div><h2>404 - File or directory not found.</h2><h3>The resource you are "
        "looking for might have been removed, had its name changed, or is temporarily unavailable.</h3>",
    ),
    bare(
        "HTTP Status 404 – Not Found",
        "<h1>HTTP Status 404 – Not Found</h1><p><b>Type</b> Status Report</p><p><b>Description</b> The origin server "
        "did not find a current representation for the target resource or is not willing to disclose that one exists."
        "</p><h3>Apache Tomcat/9.0.80</h3>",
    ),
    bare("404: This page could not be found.", f"<h1>404</h1><div><h2>This page could not be found.</h2></div>{SCRIPT}"),
    bare("The page you were looking for doesn't exist (404)", "<h1>The page you were looking for doesn't exist.</h1>"),
    bare("", "404 page not found"),
    bare("", "Not Found"),
    bare("Error", "<h1>Page not found</h1>", "<meta http-equiv=refresh content='5; url=/'>"),
    bare("Creek", f"<div id=root></div>{SCRIPT}", "<meta name=prerender-status-code content=404>"),
    themed(
        "Page not found – Creek Gazette",
        "<h1>Oops! That page can’t be found.</h1><p>It looks like nothing was found at this location. Maybe try one "
        f"of the links below or a search?</p><h2>Recent posts</h2>{TEASERS}",
        "error404 wp-theme",
    ),
    themed("Creek Gazette", "<h1>Lost at sea?</h1><p>Row back to the front page.</p>", "error404"),
    themed("Creek Gazette", "<h1>Man overboard!</h1><p>The page you're looking for doesn't exist or has moved.</p>"),
    themed("Creek Gazette", "<h2>404</h2><p>Page not found</p><a href=/>Continue shopping</a>"),
    themed("404 | Creek Gazette", "<h1>Well, this is awkward</h1><p>We couldn't find that page.</p>"),
    themed("Product not found", "<h1>Product not found</h1><p>Please use the search to look for another one.</p>"),
    themed(
        "Page Not Found | Creek Docs",
        "<h1>Page Not Found</h1><p>We could not find what you were looking for.</p><p>Please contact the owner of the "
        "site that linked you to the original URL and let them know their link is broken.</p>",
    ),
    themed("Hafenblatt", "<h1>Hoppla!</h1><p>Die von Ihnen aufgerufene Seite konnte leider nicht gefunden werden.</p>"),
    themed("Page non trouvée - Le Port", "<h1>Oups ! Cette page est introuvable.</h1><p>Essayez une recherche.</p>"),
    themed("El Puerto", "<h1>¡Vaya! No se ha podido encontrar esa página.</h1>"),
    themed("Pagina non trovata", "<h1>Errore 404</h1><p>La pagina che stai cercando non esiste o è stata rimossa.</p>"),
    themed("O Porto", "<h1>Página não encontrada</h1><p>Volte para a página inicial.</p>"),
    themed("De Haven", "<h1>Oeps! Deze pagina kan niet worden gevonden.</h1>"),
    themed("Port", "<h1>Nie znaleziono strony</h1>"),
    themed("Ошибка 404", "<h1>Страница не найдена</h1><p>Возможно, она была удалена. Перейдите на главную.</p>"),
    themed("Liman", "<h1>Aradığınız sayfa bulunamadı</h1>"),
    themed("页面不存在_港口新闻网", "<p>很抱歉，您访问的页面不存在或已被删除。</p><a href=/>返回首页</a>"),
    themed("港新聞", "<h1>お探しのページは見つかりませんでした</h1><p>トップページからお探しください。</p>"),
    themed("항구일보", "<h2>페이지를 찾을 수 없습니다</h2>"),
    bare("Site not found · Pages", "<h1>404</h1><p><strong>There isn't a Pages site here.</strong></p><p>If you're trying to publish one, <a href=/help>read the full documentation</a> on setting it up for your account.</p>"),
    bare("Not Found", "<h1>Not Found</h1><p>The requested resource was not found on this server.</p>"),
    bare("Error", "<pre>Cannot GET /tides</pre>"),
    themed("404 Not Found – Creek Shop", "<p>404</p><h1>Page not found</h1><a href=/all>Continue shopping</a>"),
    themed("Creek Gazette: Tides", "<div>Sorry, the page you were looking for in this blog does not exist.</div>"),
    themed("404 Not Found", "<h1>Whoops, our bad...</h1><dl><dt>The page you requested was not found, and we have a fine guess why.<dd><ul><li>If you typed the URL directly, please make sure the spelling is correct.<li>If you clicked on a link to get here, the link is outdated.</ul><dt>What can you do?<dd>Have no fear, help is near! There are many ways you can get back on track.</dl>", "cms-noroute-index"),
    bare("Creek", f"<div class=top><ul>{MENU}</ul></div><div><h1>Page not found</h1><p>Sorry about that.</p></div><div class=bottom>© Creek Gazette</div>"),
    themed("Creek", "<h1>This page doesn’t exist</h1><p>The link you followed may be broken, or the page may have been removed.</p>"),
    themed("Creek", "<h1>We can’t seem to find the page you’re looking for.</h1><p>Error code: 404</p><p>Here are some helpful links instead:</p>"),
    themed("Hafenblatt", "<h1>Diese Seite gibt es nicht (mehr)</h1><p>Möglicherweise haben Sie einen veralteten Link verwendet.</p>"),
    themed("الميناء", "<h1>الصفحة غير موجودة</h1>"),
]
BLOCKED = [
    bare("Un instant…", "<noscript>Activez JavaScript</noscript><script>window._cf_chl_opt={cType:'managed'}</script>"),
    bare(
        "Attention Required! | Cloudflare",
        "<h1>Sorry, you have been blocked</h1><h2>You are unable to access creek.example</h2><h2>Why have I been "
        "blocked?</h2><p>This website is using a security service to protect itself from online attacks. The action "
        "you just performed triggered the security solution. There are several actions that could trigger this block "
        "including submitting a certain word or phrase, a SQL command or malformed data.</p><h2>What can I do to "
        "resolve this?</h2><p>You can email the site owner to let them know you were blocked. Please include what you "
        "were doing when this page came up and the Cloudflare Ray ID found at the bottom of this page.</p>",
    ),
    bare(
        "Access Denied",
        "<h1>Access Denied</h1>You don't have permission to access \"http://creek.example/a\" on this server."
        "<p>Reference #18.4f1d2c17.1700000000.2b7e9a1</p>",
    ),
    bare("creek.example", "<p>Please enable JS and disable any ad blocker</p><script src=//ct.captcha-delivery.com/c.js>"),
    bare("Access to this page has been denied", f"<div id=px-captcha></div>{SCRIPT}"),
    bare("", "<iframe src='/_Incapsula_Resource?CWUDNSAI=9'>Request unsuccessful. Incapsula incident ID: 1</iframe>"),
    bare("", "", "<script src='/_Incapsula_Resource?SWJIYLWA=5074a7'></script>"),
    bare("", "<div id=challenge-container></div><script>window.gokuProps = {}</script>"),
    bare(
        "Request Rejected",
        "The requested URL was rejected. Please consult with your administrator.<br><br>Your support ID is: 123",
    ),
    bare(
        "Making sure you're not a bot!",
        "<h1>Making sure you're not a bot!</h1><p>Loading...</p><details><summary>Why am I seeing this?</summary>"
        f"{PROSE * 6}</details><script id=anubis_challenge type=application/json>{{}}</script>",
    ),
    bare("Vercel Security Checkpoint", f"<p>We're verifying your browser</p><a href=/fix>Website owner?</a>{SCRIPT}"),
    bare("403 Forbidden", "<center><h1>403 Forbidden</h1></center><hr><center>nginx</center>"),
    bare("Too Many Requests", "<h1>429 Too Many Requests</h1><p>Try again in a minute.</p>"),
    bare("Ой!", "<h1>Подтвердите, что вы не робот</h1><form><input type=checkbox></form>"),
    bare("Creek Gazette", "<p>Sorry, this content is not available in your region.</p>"),
    themed("Access denied | Creek", "<h1>Access denied</h1><p>You are not authorized to access this page.</p>"),
    bare(
        "Log In ‹ Creek Gazette — WordPress",
        "<h1><a href=/>Powered by WordPress</a></h1><form><p><label>Username or Email Address</label><input>"
        "<p><label>Password</label><input type=password></form><a href=/lost>Lost your password?</a>",
    ),
    themed("Hafenblatt", "<h1>Anmelden</h1><form><label>E-Mail<input></label><input type=password></form>"),
    bare("Creek Forum", "<div class=message>You must be logged in to view this page.</div><a href=/login>Log in</a>"),
    bare("Sign in to your account", f"<form><label>Email<input></label><input type=password></form>{SCRIPT}"),
    bare(
        "Bevor Sie zu Creek weitergehen",
        "<h1>Bevor Sie zu Creek weitergehen</h1><p>Wir verwenden Cookies und Daten, um unsere Dienste anzubieten und "
        "zu betreiben.</p><form><button>Alle ablehnen</button> <button>Alle akzeptieren</button></form>",
    ),
    bare(
        "Creek is part of the Harbour family of brands",
        "<div class=consent-wizard><p>We and our 240 partners use cookies to store and read information on your "
        "device.</p><form><button>Accept all</button> <button>Reject all</button></form></div>",
    ),
]
HTTP_ERROR = [
    bare("", "<h1>Whitelabel Error Page</h1><p>This application has no explicit mapping for /error, so you are seeing this as a fallback.</p><div>There was an unexpected error (type=Not Found, status=404).</div>"),
    themed("Creek", "<h1>Sorry, this page isn't available.</h1><p>The link you followed may be broken, or the page may have been removed.</p>"),
    bare("Database Error", "<h1>Error establishing a database connection</h1>"),
    bare("WordPress › Error", "<p>There has been a critical error on this website.</p><p><a href=/x>Learn more</a>"),
    bare("Maintenance", "<h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>"),
    bare("502 Bad Gateway", "<center><h1>502 Bad Gateway</h1></center><hr><center>nginx</center>"),
    bare(
        "500 Internal Server Error",
        "<h1>Internal Server Error</h1><p>The server encountered an internal error or misconfiguration and was unable "
        "to complete your request.</p><p>Please contact the server administrator at webmaster@creek.example to inform "
        "them of the time this error occurred, and the actions you performed just before this error.</p><p>More "
        "information about this error may be available in the server error log.</p>",
    ),
    bare("", "The website encountered an unexpected error. Please try again later."),
    bare("", "<br><b>Fatal error</b>: Uncaught Error: Call to undefined function tide() in /var/www/a.php on line 3"),
    themed("Creek Gazette", "<h1>Something went wrong</h1><p>Please try again later.</p>"),
    themed("Wartung", "<h1>Die Seite ist vorübergehend nicht erreichbar</h1>"),
]
REDIRECT = [
    bare("", "", "<meta http-equiv=Refresh content='0;URL=https://creek.example/new'>"),
    bare("https://creek.example/new/", "", '<meta content="0; url=https://creek.example/new/" http-equiv="refresh">'),
    bare("Creek", "<p>We have moved! You will be redirected in 5 seconds.", "<meta http-equiv=refresh content=5;url=/a>"),
    bare("", "<script>window.location.href = '/lander'</script>"),
    bare("Redirecting", "<p>Redirecting to <a href=/new>/new</a>…</p><script>location.replace('/new')</script>"),
    bare("301 Moved Permanently", "<h1>Moved Permanently</h1><p>The document has moved <a href=/new>here</a>.</p>"),
    bare("Object moved", "<h2>Object moved to <a href=/new>here</a>.</h2>"),
]
NEEDS_SCRIPT = [
    bare("Tides", f"<div id=app></div>{SCRIPT}"),
    bare("Tides", f"<app-root>Loading...</app-root>{SCRIPT}"),
    bare("Tides", f"<div id=__next><!--$--><!--/$--></div><noscript><img src=/pixel></noscript>{SCRIPT}"),
    bare("Tides", f"<div class=shell></div>{SCRIPT}"),
    bare("Tides", "<div class=skeleton-header></div><div class=spinner></div>"),
    bare(
        "Tides",
        "<noscript><strong>We're sorry but tide-app doesn't work properly without JavaScript enabled. Please enable "
        f"it to continue.</strong></noscript><div id=app></div>{SCRIPT}",
    ),
    bare("Gezeiten", f"<noscript>Bitte aktivieren Sie JavaScript, um diese Seite zu nutzen.</noscript>{SCRIPT}"),
    bare("Tides", f"<nav><ul>{MENU}</ul></nav><div id=root></div>{FOOTER}{BANNER}{SCRIPT}"),
    bare("Tides", SCRIPT, "<noscript><meta http-equiv=refresh content='0; url=/nojs'></noscript>"),
]
CONTENT = [
    themed("Closed today", "<h1>Closed today</h1><p>The slip is under repair.</p>"),
    bare("Creek", f"<p>The slip is closed today.</p>{BANNER}{SCRIPT}"),
    bare("Heron", f"<img src=heron.jpg>{BANNER}{SCRIPT}"),
    bare("Heron", f"<img src=heron.jpg>{SCRIPT}"),
    bare("Hello", f"<p>Hello</p>{SCRIPT}"),
    bare("Creek", "<frameset><frame src=a.html></frameset>"),
    bare("", ""),
    themed("Missing sailor not found", "<h1>Missing sailor not found</h1><p>The search goes on at dawn.</p>"),
    themed("Peugeot 404", "<h1>Peugeot 404</h1><p>Built in 1967. One owner.</p>"),
    themed("404 | Rooms", "<h1>404</h1><p>A seminar room with thirty seats and a view of the creek.</p>"),
    themed("Forbidden", "<h1>Forbidden</h1><p>A novel in three parts.</p>"),
    themed("Just a moment", "<h1>Just a moment</h1><p>The heron stands<br>and the tide<br>goes round it</p>"),
    themed("Page not found | Creek Blog", f"<h1>Page not found</h1>{PROSE * 3}"),
    themed("404 Not Found - HTTP", "<h1>404 Not Found</h1><p>This status indicates that there is no such resource.</p>"),
    themed("503 Service Unavailable", "<h1>503 Service Unavailable</h1><p>It means that the server is overloaded.</p>"),
    themed(
        "404 Not Found",
        f"<h1>404 Not Found</h1><p>The requested URL was not found on this server.</p><p>Here is what it means.{PROSE * 3}",
    ),
    themed("Error 404: how to fix it", "<h1>Error 404: how to fix it</h1><p>Mend your links.</p>"),
    themed("Nginx: 404 Not Found", "<h1>Nginx: 404 Not Found</h1><p>Any ideas?</p>"),
    themed("Page not found after upgrade", "<h1>Page not found after upgrade</h1><p>Any ideas?</p>"),
    themed("Upgrade trouble", "<h1>Upgrade trouble</h1><p>I see:</p><pre>The requested URL was not found.</pre>"),
    themed("bash: command not found", "<h1>bash: command not found</h1><p>Check your PATH.</p>"),
    themed("Help", "<h1>Help</h1><h2>Page not found</h2><p>Check the address.</p><h2>Slow pages</h2><p>Wait.</p>"),
    themed("Oak oar", "<h1>Oak oar</h1><p>£48</p><p>This product is no longer available.</p>"),
    themed("Oak oar", "<h1>Oak oar</h1><p>£48</p><div class=reviews><p>Something went wrong.</p></div>"),
    themed("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><p>You must be logged in to post a comment.</p>"),
    bare("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><p>Please log in to see this attachment.</p>"),
    bare("Regatta", "<h1>Regatta</h1><p>Sunday.</p><noscript>Please enable JavaScript to view the comments.</noscript>"),
    themed("Contact", "<h1>Contact</h1><form><p>Please confirm that you are not a robot.</p><input></form>"),
    themed("Login | Creek Docs", f"<h1>Login</h1>{PROSE * 4}"),
    themed("Cookie policy", "<h1>Cookie policy</h1><p>We use one cookie, which remembers whether you accept the rest."),
    themed("We value your privacy", f"<h1>We value your privacy</h1><p>We set no cookies that follow you about.{PROSE}"),
    themed("Before you continue", "<h1>Before you continue</h1><p>Check the oil, and make sure that the fuel is on.</p>"),
    themed("We have moved", "<h1>We have moved</h1><p>The shop is now at 4 Quay Street.</p>"),
    bare("Tide gauge", "<p>4.2 m and rising</p>", "<meta http-equiv=refresh content=60>"),
    bare("Tide gauge", "<p>4.2 m and rising</p>", "<meta http-equiv=refresh content='300; url=/gauge'>"),
    bare("The mill", f"<h1>The mill</h1>{PROSE * 2}", "<meta http-equiv=refresh content='0; url=/mill'>"),
    bare("Notes", "<h1>Notes</h1><p>A challenge page sets <code>window._cf_chl_opt</code> in a script.</p>"),
    bare("Notes", "<h1>Notes</h1><p>High water at six.</p><script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js>"),
    themed("The mill", f"<h1>The mill</h1>{PROSE * 6}", "error404"),
    themed("404 error | Topics", f"<h1>404 error</h1>{TEASERS}"),
    themed("Forbidden", f"<h1>Forbidden</h1><ul>{MENU}</ul>"),
    themed("Engine maintenance", "<h1>Engine maintenance</h1>"),
    themed("Search", "<h1>Search</h1><p>No pages found.</p>"),
    themed("Access Denied", "<h1>Access Denied</h1><p>A short film by Ada Lark about a lock keeper. 12 minutes.</p>"),
    themed("Not Found", "<h1>Not Found</h1><p>I searched the shore<br>for what the tide took<br>and came home wet</p>"),
    themed("Lost and found", "<h1>Lost and found</h1><p>Nothing found this week.</p>"),
    themed("Are you a robot?", "<h1>Are you a robot?</h1><p>Take our quiz of ten questions, and find out whether your friends were right about you all along. It takes five minutes.</p>"),
    bare("FileNotFoundError", "<h1>FileNotFoundError</h1><p>File not found.</p>"),
    bare("Exit codes", "<table><tr><th>Code<th>Text<tr><td>404<td>Page not found<tr><td>7<td>Adrift</table>"),
    bare("Creek app", "<h1>Creek app</h1><p>Tide tables for your phone.</p><p>Requires JavaScript.</p><script></script>"),
    bare("Tides", f"<noscript>You need to enable JavaScript to run this app.</noscript><div id=root>{PROSE}</div>{SCRIPT}"),
    bare("Sign up", "<h1>Join the club</h1><form><input type=password></form><p>Already a member? <a href=/in>Log in</a>"),
    bare("Ginger cookies", "<h1>Ginger cookies</h1><p>These cookies keep for a week in a tin, as all agree.</p><p>We accept cards.</p>"),
]
KINDS = {
    "not_found": NOT_FOUND,
    "blocked": BLOCKED,
    "http_error": HTTP_ERROR,
    "redirect": REDIRECT,
    "needs_script": NEEDS_SCRIPT,
    "content": CONTENT,
}
SETTINGS = [
    {},
    {"format": "markdown", "content": "main"},
    {"engine": "elements"},
    {"keep": "footer"},
    {"drop": "h1, h2, p:last-child"},
]


@pytest.mark.parametrize(
    ("kind", "page"),
    [pytest.param(kind, page, id=f"{kind}-{place}") for kind in KINDS for place, page in enumerate(KINDS[kind])],
)
def test_a_page_has_its_kind_under_any_settings(kind, page):
    assert [htmlmill.convert(page, **settings).page_kind for settings in SETTINGS] == [kind] * len(SETTINGS)


@pytest.mark.parametrize(
    ("status", "page", "kind"),
    [
        (200, NOT_FOUND[0], "not_found"),
        (202, BLOCKED[7], "blocked"),
        (204, "", "http_error"),
        (206, CONTENT[0], "content"),
        (206, CONTENT[0][:-3000], "http_error"),
        (301, NOT_FOUND[0], "redirect"),
        (304, "", "http_error"),
        (304, None, "http_error"),
        (304, CONTENT[0], "content"),
        (403, CONTENT[0], "blocked"),
        (410, CONTENT[0], "not_found"),
        (429, CONTENT[0], "blocked"),
        (500, NOT_FOUND[0], "http_error"),
        (503, BLOCKED[0], "blocked"),
        (503, CONTENT[0], "http_error"),
    ],
)
def test_the_http_status_comes_first(status, page, kind):
    batch = pa.record_batch({"html": pa.array([page], pa.string()), "http_status": [status]})
    assert htmlmill.convert_batch(batch)["page_kind"].to_pylist() == [kind]


def test_an_error_page_keeps_its_status_and_text():
    page = htmlmill.convert(NOT_FOUND[0])
    assert (page.status, page.text.split("\n")[0]) == ("ok", "404 Not Found")
