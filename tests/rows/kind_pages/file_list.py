"""Listings of a folder in the layouts of common servers, and pages that only resemble one."""

_NAMES = ["charts/", "tides.csv", "404.html", "login.php"]


def _each(template, names=_NAMES):
    return "".join(template.format(name) for name in names)


FILE_LIST = [
    # Apache: plain, fancy, and empty.
    "<title>Index of /pub</title><h1>Index of /pub</h1><ul><li><a href='/'> Parent Directory</a>"
    + _each('<li><a href="{0}"> {0}</a></li>')
    + "</ul><address>Apache Server at example.org Port 80</address>",
    "<title>Index of /pub/a b</title><h1>Index of /pub/a b</h1><table><tr>"
    + _each('<th><a href="?C={0};O=A">{0}</a></th>', ["Name", "Last modified", "Size", "Description"])
    + '<tr><td><img src="/icons/back.gif" alt="[PARENTDIR]"><td><a href="/pub/">Parent Directory</a>'
    + '<tr><td><td><a href="tide%20table%20for%20the%20year.pdf">tide table for the y..&gt;</a><td>2024-05-06<td>2.1M'
    + "</table><p>These tables are kept by the harbour office, and are renewed each spring.",
    '<title>Index of /pub/old</title><h1>Index of /pub/old</h1><ul><li><a href="/pub/"> Parent Directory</a></ul>',
    # nginx, with a few files and with many.
    *(
        '<title>Index of /pub/</title><h1>Index of /pub/</h1><hr><pre><a href="../">../</a>\n'
        + _each('<a href="{0}">{0}</a>                     06-May-2024 09:30      1024\n', names)
        + "</pre><hr>"
        for names in (_NAMES, [f"log-{number}.gz" for number in range(9000)])
    ),
    # lighttpd
    '<title>Index of /pub/</title><h2>Index of /pub/</h2><table><tr><td class="n"><a href="../">..</a>/</td></tr>'
    + _each('<tr><td class="n"><a href="{0}">{0}</a></td><td class="m">2024-May-06 09:30:00</td><td>1.0K</td></tr>')
    + '</table><div class="foot">lighttpd/1.4.69</div>',
    # IIS
    '<title>example.org - /pub/</title><H1>example.org - /pub/</H1><hr><pre><A HREF="/">[To Parent Directory]</A><br>'
    + _each(' 5/6/2024  9:30 AM  1024 <A HREF="/pub/{0}">{0}</A><br>')
    + "</pre><hr>",
    # Caddy
    '<title>/pub/</title><header><h1><a href="../">/</a><a href="">pub</a>/</h1></header><main><table>'
    '<tr><th><a href="?sort=name&order=desc">Name</a><tr><td><a href=".."><span>Up</span></a>'
    + _each('<tr class="file"><td><a href="./{0}"><svg></svg>\n<span class="name">{0}</span></a><td>1 KiB')
    + '</table></main><footer>Served with <a href="https://server.example">a server</a></footer><script>go()</script>',
    # Python's http.server, with files and without.
    *(
        "<title>Directory listing for /</title><h1>Directory listing for /</h1><hr><ul>"
        + _each('<li><a href="{0}">{0}</a></li>', names)
        + "</ul><hr>"
        for names in (_NAMES, [])
    ),
    # Tomcat
    "<title>Directory Listing For [/pub/]</title><h1>Directory Listing For [/pub/]</h1><table>"
    + _each('<tr><td><a href="/app/pub/{0}"><tt>{0}</tt></a><td><tt>1.0 kb</tt>')
    + "</table>",
    # Go
    "<pre>\n" + _each('<a href="{0}">{0}</a>\n') + "</pre>\n",
    "<title>Содержимое /pub/</title><h1>Содержимое /pub/</h1>" + _each('<a href="{0}">{0}</a><br>'),
]

LIKE_A_FILE_LIST = [
    "<title>Index of terms</title><h1>Index of terms</h1>" + _each('<p><a href="{0}">{0}</a>', ["keel", "mast"]),
    "<title>GET /users</title><h1>GET /users</h1><p>Lists the users.<nav>"
    + _each('<a href="/docs/{0}">{0}</a>', ["users", "groups", "roles", "keys"]),
    "<title>Ropes / Shop</title><h1>Ropes</h1>" + _each('<p><a href="{0}">{0}</a>', ["hemp", "nylon"]),
    "<title>Homework</title><h1>Homework</h1>" + _each('<p><a href="{0}">{0}</a>', ["one.pdf", "two.pdf"]),
    "<title>What is in /etc</title><h1>What is in /etc</h1><p>The settings of the whole system.",
]
