"""A server's trouble, saved without its status."""

from rows.kind_pages.layouts import bare, themed

HTTP_ERROR = [
    bare(
        "",
        "<h1>Whitelabel Error Page</h1><p>This application has no explicit mapping for /error, so you are seeing "
        "this as a fallback.</p><div>There was an unexpected error (type=Not Found, status=404).</div>",
    ),
    themed(
        "Creek",
        "<h1>Sorry, this page isn't available.</h1><p>The link you followed may be broken, or the page may have "
        "been removed.</p>",
    ),
    bare("Database Error", "<h1>Error establishing a database connection</h1>"),
    bare("WordPress › Error", "<p>There has been a critical error on this website.</p><p><a href=/x>Learn more</a>"),
    bare("Maintenance", "<h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>"),
    bare("502 Bad Gateway", "<center><h1>502 Bad Gateway</h1></center><hr><center>nginx</center>"),
    bare(
        "500 Internal Server Error",
        "<h1>Internal Server Error</h1><p>The server encountered an internal error or misconfiguration and was "
        "unable to complete your request.</p><p>Please contact the server administrator at webmaster@creek.example "
        "to inform them of the time this error occurred, and the actions you performed just before this error.</p>"
        "<p>More information about this error may be available in the server error log.</p>",
    ),
    bare("", "The website encountered an unexpected error. Please try again later."),
    bare("", "<br><b>Fatal error</b>: Uncaught Error: Call to undefined function tide() in /var/www/a.php on line 3"),
    themed("Creek Gazette", "<h1>Something went wrong</h1><p>Please try again later.</p>"),
    themed("Wartung", "<h1>Die Seite ist vorübergehend nicht erreichbar</h1>"),
    bare(
        "503 Backend fetch failed",
        "<h1>Error 503 Backend fetch failed</h1><p>Backend fetch failed</p><h3>Guru Meditation:</h3><p>XID: 3</p>"
        "<hr><p>Varnish cache server</p>",
    ),
    bare("Service Unavailable", "<h2>Service Unavailable</h2><hr><p>HTTP Error 503. The service is unavailable.</p>"),
    bare(
        "We're sorry, but something went wrong (500)",
        "<h1>We're sorry, but something went wrong.</h1><p>If you are the application owner check the logs for "
        "more information.</p>",
    ),
    "The website encountered an unexpected error. Please try again later.",
]
