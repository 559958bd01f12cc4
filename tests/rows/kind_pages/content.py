"""Real pages that look like the other kinds."""

from rows.kind_pages.layouts import BANNER, MENU, PROSE, SCRIPT, TEASERS, bare, plain, themed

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
    themed(
        "404 Not Found - HTTP", "<h1>404 Not Found</h1><p>This status indicates that there is no such resource.</p>"
    ),
    themed("503 Service Unavailable", "<h1>503 Service Unavailable</h1><p>It means that the server is overloaded.</p>"),
    themed(
        "404 Not Found",
        "<h1>404 Not Found</h1><p>The requested URL was not found on this server.</p><p>Here is what it means."
        f"{PROSE * 3}",
    ),
    themed("Error 404: how to fix it", "<h1>Error 404: how to fix it</h1><p>Mend your links.</p>"),
    themed("Nginx: 404 Not Found", "<h1>Nginx: 404 Not Found</h1><p>Any ideas?</p>"),
    themed(
        "Page not found after deploy - Forum",
        "<h1>Page not found after deploy</h1><p>The page you are looking for does not exist, it says. Why?</p>",
    ),
    themed("Error 500 | Troubleshooting", "<h1>Error 500</h1><p>Check the log.</p><p>Then disable plugins.</p>"),
    themed("Page not found after upgrade", "<h1>Page not found after upgrade</h1><p>Any ideas?</p>"),
    themed("Upgrade trouble", "<h1>Upgrade trouble</h1><p>I see:</p><pre>The requested URL was not found.</pre>"),
    themed("bash: command not found", "<h1>bash: command not found</h1><p>Check your PATH.</p>"),
    themed("Help", "<h1>Help</h1><h2>Page not found</h2><p>Check the address.</p><h2>Slow pages</h2><p>Wait.</p>"),
    themed("Oak oar", "<h1>Oak oar</h1><p>£48</p><p>This product is no longer available.</p>"),
    themed("Oak oar", "<h1>Oak oar</h1><p>£48</p><div class=reviews><p>Something went wrong.</p></div>"),
    themed("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><p>You must be logged in to post a comment.</p>"),
    bare("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><p>Please log in to see this attachment.</p>"),
    bare(
        "Regatta", "<h1>Regatta</h1><p>Sunday.</p><noscript>Please enable JavaScript to view the comments.</noscript>"
    ),
    themed("Contact", "<h1>Contact</h1><form><p>Please confirm that you are not a robot.</p><input></form>"),
    themed("Login | Creek Docs", f"<h1>Login</h1>{PROSE * 4}"),
    themed("Cookie policy", "<h1>Cookie policy</h1><p>We use one cookie, which remembers whether you accept the rest."),
    themed(
        "We value your privacy", f"<h1>We value your privacy</h1><p>We set no cookies that follow you about.{PROSE}"
    ),
    themed(
        "Before you continue", "<h1>Before you continue</h1><p>Check the oil, and make sure that the fuel is on.</p>"
    ),
    themed("We have moved", "<h1>We have moved</h1><p>The shop is now at 4 Quay Street.</p>"),
    bare("Tide gauge", "<p>4.2 m and rising</p>", "<meta http-equiv=refresh content=60>"),
    bare("Tide gauge", "<p>4.2 m and rising</p>", "<meta http-equiv=refresh content='300; url=/gauge'>"),
    bare("The mill", f"<h1>The mill</h1>{PROSE * 2}", "<meta http-equiv=refresh content='0; url=/mill'>"),
    bare("Notes", "<h1>Notes</h1><p>A challenge page sets <code>window._cf_chl_opt</code> in a script.</p>"),
    bare(
        "Notes", "<h1>Notes</h1><p>High water at six.</p><script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js>"
    ),
    themed("The mill", f"<h1>The mill</h1>{PROSE * 6}", "error404"),
    themed("404 error | Topics", f"<h1>404 error</h1>{TEASERS}"),
    themed("Forbidden", f"<h1>Forbidden</h1><ul>{MENU}</ul>"),
    themed("Engine maintenance", "<h1>Engine maintenance</h1>"),
    themed("Search", "<h1>Search</h1><p>No pages found.</p>"),
    themed("Access Denied", "<h1>Access Denied</h1><p>A short film by Ada Lark about a lock keeper. 12 minutes.</p>"),
    themed("Not Found", "<h1>Not Found</h1><p>I searched the shore<br>for what the tide took<br>and came home wet</p>"),
    themed("Lost and found", "<h1>Lost and found</h1><p>Nothing found this week.</p>"),
    themed(
        "Are you a robot?",
        "<h1>Are you a robot?</h1><p>Take our quiz of ten questions, and find out whether your friends were right "
        "about you all along. It takes five minutes.</p>",
    ),
    bare("FileNotFoundError", "<h1>FileNotFoundError</h1><p>File not found.</p>"),
    bare("Exit codes", "<table><tr><th>Code<th>Text<tr><td>404<td>Page not found<tr><td>7<td>Adrift</table>"),
    bare(
        "Creek app", "<h1>Creek app</h1><p>Tide tables for your phone.</p><p>Requires JavaScript.</p><script></script>"
    ),
    bare(
        "Tides",
        f"<noscript>You need to enable JavaScript to run this app.</noscript><div id=root>{PROSE}</div>{SCRIPT}",
    ),
    bare(
        "Ginger cookies",
        "<h1>Ginger cookies</h1><p>These cookies keep for a week in a tin, as all agree.</p><p>We accept cards.</p>",
    ),
    plain(
        "404 Not Found - HTTP | Docs",
        "<h1>404 Not Found</h1><p>The HTTP 404 Not Found response status code indicates that the server cannot "
        "find the requested resource. Links that lead to a 404 page are often called broken or dead links.</p><h2>"
        "Status</h2><pre>404 Not Found</pre>",
    ),
    plain("Peugeot 404 - Quay Motors", "<h1>Peugeot 404</h1><p>1968, 91,000 km. €14,500.</p>"),
    plain("Room 404", "<h1>Room 404</h1><p>Seminar room, 24 seats.</p>"),
    plain(
        "404 - Quay Gallery", "<h1>404</h1><p>Oil on canvas, 60 × 80 cm, 2019. Private collection.</p><img src=a.jpg>"
    ),
    plain(
        "Just a Moment - lyrics",
        "<h1>Just a Moment</h1><p>Just a moment by the water<br>just a moment by the quay<br>all the boats have "
        "gone to harbour<br>and there is none for me</p>",
    ),
    plain(
        "Page not found after upgrade - Forum",
        "<h1>Page not found after upgrade</h1><p>Since 6.2 every link says page not found. Any ideas?</p>",
    ),
    plain(
        "Error 500 - Forum",
        "<h1>Error 500</h1><p>Posted by ada on 3 May 2021</p><p>Hello all, my shop gives this since yesterday. Can "
        "anybody help me?</p><p>Reply from bo: look in your logs.</p>",
    ),
    plain(
        "Cookie policy - Quay",
        "<h1>Cookie policy</h1><p>We use cookies to remember your basket and to count visits. You can delete "
        "cookies in your browser at any time.</p><p>By using this site you agree to this.</p>",
    ),
    plain(
        "Contact",
        "<h1>Contact</h1><p>Write to us at the quay.</p><form><input><textarea></textarea><label>Please confirm "
        "you are not a robot</label><div class=g-recaptcha></div></form>",
    ),
    plain("Contact", "<h2>Contact</h2><form><label>Name</label><input><label>Are you human?</label><input></form>"),
    plain(
        "We have moved",
        "<h1>We have moved</h1><p>From May you will find our shop at 4 Quay Street, next to the chandler.</p>",
    ),
    plain("Scores", "<h1>Live scores</h1><p>Creek 2, Quay 1</p>", "<meta http-equiv=refresh content=30>"),
    plain(
        "Login - API reference",
        "<h1>Login</h1><p>POST /v1/login</p><p>Returns a token.</p><pre>curl -d user=a https://api.example/login</pre>",
    ),
    plain(
        "Tide", "<h1>Tide</h1><img src=a.jpg><p>No comments found.</p><p>You must be logged in to post a comment.</p>"
    ),
    plain("Tide", "<h2>Tide</h2><img src=a.jpg><p>Please log in to view this attachment.</p>"),
    plain("Rope 12 mm", "<h1>Rope 12 mm</h1><p>€4 a metre</p><p>This product is currently unavailable.</p>"),
    plain("Rope 12 mm - Quay", "<h2>Rope 12 mm</h2><p>€4 a metre</p><p>Currently unavailable.</p>"),
    plain("Verboten - Wörterbuch", "<h1>verboten</h1><p>Adjektiv: nicht erlaubt. Englisch: forbidden.</p>"),
    plain("Missing - Quay", "<h1>Missing</h1><p>Tabby cat, since Monday.</p>"),
    plain(
        "Wartungsarbeiten am 3. Mai",
        "<h1>Wartungsarbeiten am 3. Mai</h1><p>Am Samstag ist die Schleuse von 8 bis 12 Uhr gesperrt.</p>",
    ),
    plain(
        "Anmeldung - Sommerkurs",
        "<h1>Anmeldung</h1><p>Die Anmeldung zum Sommerkurs ist bis 1. Juni im Sekretariat möglich.</p>",
    ),
    plain("Anmeldung", "<h1>Anmeldung</h1><p>Anmeldung erforderlich.</p><p>Kurs: Knoten, 3. Juni, 18 Uhr</p>"),
    bare(
        "Map",
        "<h1>Harbour map</h1><div id=map></div><noscript>Please enable JavaScript to see the map.</noscript><p>The "
        f"harbour office is at the north end.</p>{SCRIPT}",
    ),
    bare("Comic 12", f"<img src=12.png alt=''><a href=/11>Prev</a> <a href=/13>Next</a>{SCRIPT}"),
    bare("NotFound (API)", "<h1>Class NotFound</h1><p>Thrown when the resource is not found.</p>"),
    plain("Loading - Quay Freight", "<h1>Loading</h1><p>Bay 3, from six.</p>"),
    plain(
        "Security check - Quay Airport",
        "<h1>Security check</h1><p>Please arrive 40 minutes early. Liquids go in a clear bag.</p><p><a href=/>"
        "Home</a></p>",
    ),
    plain(
        "Captcha - Plugins",
        "<h1>Captcha</h1><p>Adds a puzzle to your contact form. Try the demo, or search the docs.</p>",
    ),
    themed(
        "Page Not Found (album)",
        "<h1>Page Not Found</h1><p>The second album by the Creek Band, recorded in a boat shed over one winter and "
        "released on their own label.</p><ol><li>Slack water<li>Neap<li>The bar</ol>",
    ),
    bare("Slide 3", "<h1>Tides</h1><img src=3.png>", "<meta http-equiv=refresh content='5;url=4.html'>"),
    bare("Weather", "<p>Wind 12 knots, 14 °C</p>", "<meta http-equiv=refresh content='10;url=weather.html'>"),
    bare(
        "Cookies",
        "<h1>Cookies</h1><p>Cookies are small files. We set two cookies, and neither is for tracking.</p><a href=/>"
        "Back</a>",
    ),
    themed("Dock news", "<h1>Dock news</h1><p>Log in to view prices.</p>"),
    themed("Ada Lark", "<h1>Ada Lark</h1><p>Skipper. Joined 2019.</p><p>Please log in to see this user's photos.</p>"),
    bare("reCAPTCHA demo", "<h1>reCAPTCHA demo</h1><p>A sample form.</p><div class=g-recaptcha></div>"),
    themed(
        "Database error handling",
        "<h1>Database error handling</h1><p>Every call may raise. Catch it and roll back.</p>",
    ),
    themed("Server status", "<h1>Server status</h1><p>No errors found.</p>"),
    themed(
        "Are you human? - Dock Theatre",
        "<h1>Are you human?</h1><p>A play in two acts about a lighthouse keeper and her machine. Friday and "
        "Saturday at eight, in the old net loft. Tickets at the door.</p>",
    ),
    bare("Hello", f"<p>Hello, world.</p><noscript>Comments need JavaScript.</noscript>{SCRIPT}"),
    bare(
        "Poem", f"<p>The tide is out and the boats lie over.</p><noscript>Ota JavaScript käyttöön.</noscript>{SCRIPT}"
    ),
    themed("Redirect", "<h1>Redirect</h1><p>Sends the visitor to another address.</p>"),
    bare("", "<p>We have moved. Find us at <a href=/map>4 Quay Street</a>, open daily from nine.</p>"),
    themed("Oak table", "<h1>Oak table</h1><p>This item is no longer available.</p><p>Seats six. 180 × 90 cm.</p>"),
    plain("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><h3>Members</h3><form><input><input type=password></form>"),
    plain("Regatta", "<form><input><input type=password></form><h1>Regatta</h1><p>Sunday at ten.</p>"),
    plain("Heron", "<h1>Heron</h1><img src=heron.jpg><form><input><input type=password></form>"),
    plain("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><form hidden><input type=password></form>"),
    bare(
        "Regatta",
        "<table><tr><td><h1>Regatta</h1><p>Sunday at ten, from the old quay. Bring your own oars.<td><form><input "
        "type=password></form></table>",
    ),
    bare("The mill", f"<form><input><input type=password></form>{PROSE * 2}"),
    ("<html lang=fr><title>Peugeot 404</title><h1>Peugeot 404</h1><p>Très bon état.</p><a href=/>Accueil</a>"),
    ("<html lang=de><title>Raum 404</title><h1>404</h1><p>Seminarraum für 24 Gäste.</p>"),
    plain("Visitors", "<h1>Visitors</h1><p>404</p><p>since Monday</p><p><a href=/>Home</a>"),
    plain("How to tell if a domain is for sale", "<h1>How to tell if a domain is for sale</h1><p>Ask its owner.</p>"),
    plain("Shop news", "<h1>Shop news</h1><p>Our old domain has expired.</p>"),
]
