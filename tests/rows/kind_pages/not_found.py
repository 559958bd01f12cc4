"""Soft 404s."""

from rows.kind_pages.layouts import MENU, SCRIPT, TEASERS, bare, plain, themed

NOT_FOUND = [
    bare("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx/1.24.0 (Ubuntu)</center>"),
    bare(
        "404 Not Found",
        "<h1>Not Found</h1><p>The requested URL /old/tides.html was not found on this server.</p><p>Additionally, "
        "a 404 Not Found error was encountered while trying to use an ErrorDocument to handle the request.</p><hr>"
        "<address>Apache/2.4.57 (Debian) Server at creek.example Port 443</address>",
    ),
    bare(
        "404 - File or directory not found.",
        "<div id=header><h1>Server Error</h1></div><h2>404 - File or directory not found.</h2><h3>The resource you "
        "are looking for might have been removed, had its name changed, or is temporarily unavailable.</h3>",
    ),
    bare(
        "HTTP Status 404 – Not Found",
        "<h1>HTTP Status 404 – Not Found</h1><p><b>Type</b> Status Report</p><p><b>Description</b> The origin "
        "server did not find a current representation for the target resource or is not willing to disclose that "
        "one exists.</p><h3>Apache Tomcat/9.0.80</h3>",
    ),
    bare(
        "404: This page could not be found.", f"<h1>404</h1><div><h2>This page could not be found.</h2></div>{SCRIPT}"
    ),
    bare("The page you were looking for doesn't exist (404)", "<h1>The page you were looking for doesn't exist.</h1>"),
    bare("", "404 page not found"),
    bare("", "Not Found"),
    bare("Error", "<h1>Page not found</h1>", "<meta http-equiv=refresh content='5; url=/'>"),
    bare("Creek", f"<div id=root></div>{SCRIPT}", "<meta name=prerender-status-code content=404>"),
    themed(
        "Page not found – Creek Gazette",
        "<h1>Oops! That page can’t be found.</h1><p>It looks like nothing was found at this location. Maybe try "
        f"one of the links below or a search?</p><h2>Recent posts</h2>{TEASERS}",
        "error404 wp-theme",
    ),
    themed("Creek Gazette", "<h1>Lost at sea?</h1><p>Row back to the front page.</p>", "error404"),
    themed("Creek Gazette", "<h1>Man overboard!</h1><p>The page you're looking for doesn't exist or has moved.</p>"),
    themed("Creek Gazette", "<h2>404</h2><p>Page not found</p><a href=/>Continue shopping</a>"),
    themed("404 | Creek Gazette", "<h1>Well, this is awkward</h1><p>We couldn't find that page.</p>"),
    themed("Product not found", "<h1>Product not found</h1><p>Please use the search to look for another one.</p>"),
    themed(
        "Page Not Found | Creek Docs",
        "<h1>Page Not Found</h1><p>We could not find what you were looking for.</p><p>Please contact the owner of "
        "the site that linked you to the original URL and let them know their link is broken.</p>",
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
    bare(
        "Site not found · Pages",
        "<h1>404</h1><p><strong>There isn't a Pages site here.</strong></p><p>If you're trying to publish one, <a "
        "href=/help>read the full documentation</a> on setting it up for your account.</p>",
    ),
    bare("Not Found", "<h1>Not Found</h1><p>The requested resource was not found on this server.</p>"),
    bare("Error", "<pre>Cannot GET /tides</pre>"),
    themed("404 Not Found – Creek Shop", "<p>404</p><h1>Page not found</h1><a href=/all>Continue shopping</a>"),
    themed("Creek Gazette: Tides", "<div>Sorry, the page you were looking for in this blog does not exist.</div>"),
    themed(
        "404 Not Found",
        "<h1>Whoops, our bad...</h1><dl><dt>The page you requested was not found, and we have a fine guess why.<dd>"
        "<ul><li>If you typed the URL directly, please make sure the spelling is correct.<li>If you clicked on a "
        "link to get here, the link is outdated.</ul><dt>What can you do?<dd>Have no fear, help is near! There are "
        "many ways you can get back on track.</dl>",
        "cms-noroute-index",
    ),
    bare(
        "Creek",
        f"<div class=top><ul>{MENU}</ul></div><div><h1>Page not found</h1><p>Sorry about that.</p></div><div "
        "class=bottom>© Creek Gazette</div>",
    ),
    themed(
        "Creek",
        "<h1>This page doesn’t exist</h1><p>The link you followed may be broken, or the page may have been "
        "removed.</p>",
    ),
    themed(
        "Creek",
        "<h1>We can’t seem to find the page you’re looking for.</h1><p>Error code: 404</p><p>Here are some helpful "
        "links instead:</p>",
    ),
    themed(
        "Hafenblatt",
        "<h1>Diese Seite gibt es nicht (mehr)</h1><p>Möglicherweise haben Sie einen veralteten Link verwendet.</p>",
    ),
    themed("الميناء", "<h1>الصفحة غير موجودة</h1>"),
    bare(
        "HTTP Status 404 – Not Found",
        "<h1>HTTP Status 404 – Not Found</h1><hr><p><b>Type</b> Status Report</p><p><b>Message</b> The requested "
        "resource [/x] is not available</p><p><b>Description</b> The origin server did not find a current "
        "representation for the target resource or is not willing to disclose that one exists.</p><hr><h3>Apache "
        "Tomcat/9.0.71</h3>",
    ),
    bare(
        "404: This page could not be found",
        f"<div id=__next><div><h1>404</h1><div><h2>This page could not be found.</h2></div></div></div>{SCRIPT}",
    ),
    bare(
        "The page you were looking for doesn't exist (404)",
        "<div class=dialog><div><h1>The page you were looking for doesn't exist.</h1><p>You may have mistyped the "
        "address or the page may have moved.</p></div><p>If you are the application owner check the logs for more "
        "information.</p></div>",
    ),
    bare(
        "404 Not Found",
        "<h1>404 Not Found</h1><ul><li>Code: NoSuchKey<li>Message: The specified key does not exist.<li>Key: "
        "a/b.html<li>RequestId: 8XJ2K3M4N5P6<li>HostId: aGVsbG8gd29ybGQgaGVsbG8gd29ybGQgaGVsbG8=</ul>",
    ),
    bare(
        "Error 404 (Not Found)!!1",
        "<a href=/><span id=logo></span></a><p><b>404.</b> <ins>That’s an error.</ins><p>The requested URL <code>"
        "/x</code> was not found on this server. <ins>That’s all we know.</ins>",
    ),
    bare(
        "Page Not Found",
        "<div class=card><h1>Page Not Found</h1><p>Looks like you've followed a broken link or entered a URL that "
        "doesn't exist on this site.</p><a href=/>Back to our site</a><hr><p>If this is your site, and you weren't "
        "expecting a 404 for this path, please visit our <a href=/g>support guide</a> for troubleshooting tips.</p>"
        "</div>",
    ),
    plain(
        "Page Not Found | Docs",
        "<h1>Page Not Found</h1><p>We could not find what you were looking for.</p><p>Please contact the owner of "
        "the site that linked you to the original URL and let them know their link is broken.</p>",
    ),
    plain(
        "Page not found - Quay",
        "<h1>Oops! That page can’t be found.</h1><p>It looks like nothing was found at this location. Maybe try "
        f"one of the links below or a search?</p><h2>Recent Posts</h2><ul>{MENU[:400]}</ul>",
    ),
    plain(
        "Quay", "<h1>Oops! Error 404</h1><p>The forum topic you are looking for has been deleted or never existed.</p>"
    ),
    plain(
        "Erreur 404 - Le Quai",
        "<h1>Cette page n’existe pas ou n’existe plus</h1><p>Nous vous prions de nous excuser pour la gêne "
        "occasionnée. Nous vous invitons à revenir à la page d’accueil.</p>",
    ),
    plain(
        "Página no encontrada - El Muelle",
        "<h1>¡Vaya! No se ha podido encontrar esa página.</h1><p>Parece que no se ha encontrado nada en esta "
        "ubicación. ¿Quieres probar una búsqueda?</p>",
    ),
    plain(
        "Pagina non trovata - Il Molo",
        "<h1>Errore 404</h1><p>La pagina che stai cercando potrebbe essere stata rimossa, rinominata o non essere "
        "temporaneamente disponibile.</p>",
    ),
    plain(
        "Página não encontrada",
        "<h1>Ops! Não encontramos essa página</h1><p>O endereço pode ter sido digitado incorretamente ou a página "
        "foi removida.</p>",
    ),
    plain(
        "Pagina niet gevonden",
        "<h1>Deze pagina bestaat niet (meer)</h1><p>Controleer het adres of ga terug naar de homepage.</p>",
    ),
    plain(
        "Nie znaleziono strony", "<h1>Błąd 404</h1><p>Strona o podanym adresie nie istnieje lub została usunięta.</p>"
    ),
    plain(
        "Ошибка 404",
        "<h1>Страница не найдена</h1><p>Неправильно набран адрес, или такой страницы на сайте больше не "
        "существует.</p><p>Вернитесь на <a href=/>главную</a> или воспользуйтесь картой сайта.</p>",
    ),
    plain(
        "Sayfa Bulunamadı",
        "<h1>Aradığınız sayfa bulunamadı</h1><p>Sayfa kaldırılmış, adı değiştirilmiş ya da geçici olarak kullanım "
        "dışı olabilir.</p>",
    ),
    plain(
        "Sidan kunde inte hittas",
        "<h1>Sidan kunde inte hittas</h1><p>Sidan du letar efter kan ha flyttats eller tagits bort. Prova att "
        "söka, eller gå till startsidan.</p>",
    ),
    plain(
        "Stránka nenalezena",
        "<h1>Stránka nebyla nalezena</h1><p>Omlouváme se, ale požadovaná stránka neexistuje. Zkuste prosím "
        "vyhledávání nebo přejděte na úvodní stránku.</p>",
    ),
    plain(
        "Không tìm thấy trang",
        "<h1>Không tìm thấy trang</h1><p>Trang bạn đang tìm kiếm có thể đã bị xóa hoặc tạm thời không có sẵn.</p>",
    ),
    plain("Halaman tidak ditemukan", "<h1>404</h1><p>Maaf, halaman yang Anda cari tidak ditemukan.</p>"),
    plain(
        "ページが見つかりません｜波止場",
        "<h1>404 Not Found</h1><p>お探しのページは一時的にアクセスができない状況にあるか、"
        "移動もしくは削除された可能性があります。また、URL、ファイル名にタイプミスがないか再度ご確認ください。</p>",
    ),
    plain(
        "부두",
        "<h2>요청하신 페이지를 찾을 수 없습니다.</h2><p>방문하시려는 페이지의 주소가 잘못 입력되었거나, 페이지의 "
        "주소가 변경 혹은 삭제되어 요청하신 페이지를 찾을 수 없습니다.</p><p>입력하신 주소가 정확한지 다시 한번 "
        "확인해 주시기 바랍니다.</p>",
    ),
    plain(
        "Sivua ei löytynyt",
        "<h1>Sivua ei löytynyt</h1><p>Etsimääsi sivua ei valitettavasti löytynyt. Sivu on voitu poistaa tai sen "
        "osoite on muuttunut.</p>",
    ),
    plain("Az oldal nem található", "<h1>A keresett oldal nem található</h1><p>Lehet, hogy elírta a címet.</p>"),
    plain("Η σελίδα δεν βρέθηκε", "<h1>Η σελίδα δεν βρέθηκε</h1><p>Η σελίδα που ψάχνετε δεν υπάρχει.</p>"),
    plain("Quay", "<h1>This page is no longer available</h1><p>Try our search, or go back to the home page.</p>"),
    plain(
        "404 | Quay",
        "<h1>Well, this is embarrassing.</h1><p>We looked everywhere but couldn't find that page.</p><a href=/>"
        "Take me home</a>",
    ),
    plain(
        "Not found - Quay",
        "<h1>404</h1><h2>Looks like you're lost</h2><p>The page you are looking for is not available!</p><a href=/>"
        "Go to Home</a>",
    ),
    plain(
        "Page not found – Dock",
        "<h1>404</h1><p>We're sorry, the page you requested could not be found. Please go back to the homepage or "
        "contact us at help@dock.example.</p>",
    ),
    themed(
        "Nothing here | Dock",
        "<h1>404: Page Not Found</h1><p>Sorry, we've misplaced that URL or it's pointing to something that doesn't "
        "exist. <a href=/>Head back home</a> to try finding it again.</p>",
    ),
    bare(
        "Page not found at /x",
        "<div id=summary><h1>Page not found <span>(404)</span></h1><table><tr><th>Request Method:<td>GET<tr><th>"
        "Request URL:<td>http://dock.example/x</table></div><p>The current path, x, didn’t match any of these.</p>",
    ),
    bare(
        "404 Not Found",
        "<h1>Not Found</h1><p>The requested URL was not found on the server. If you entered the URL manually "
        "please check your spelling and try again.</p>",
    ),
    bare(
        "Object not found!",
        "<h1>Objekt nicht gefunden!</h1><p>Der angeforderte URL konnte auf dem Server nicht gefunden werden. "
        "Sofern Sie den URL manuell eingegeben haben, überprüfen Sie bitte die Schreibweise und versuchen Sie es "
        "erneut.</p><p>Sofern Sie dies für eine Fehlfunktion des Servers halten, informieren Sie bitte den "
        "Webmaster hierüber.</p><h2>Error 404</h2>",
    ),
    themed(
        "Fehler 404 - Werft",
        "<h1>Seite nicht gefunden</h1><p>Der Link ist veraltet oder falsch geschrieben. Wir haben unseren Auftritt "
        "kürzlich umgebaut, dabei sind manche Inhalte an eine andere Stelle gewandert.</p>",
    ),
    themed(
        "Page introuvable",
        "<h1>Oups ! Cette page est introuvable.</h1><p>Apparemment, rien n’a été trouvé à cette adresse. Essayez "
        "avec une recherche ?</p>",
    ),
    themed(
        "Siden blev ikke fundet",
        "<h1>Siden blev ikke fundet</h1><p>Den side, du leder efter, findes desværre ikke længere. Prøv at søge, "
        "eller gå til forsiden.</p>",
    ),
    themed(
        "Pagina nu a fost găsită",
        "<h1>Pagina nu a fost găsită</h1><p>Ne pare rău, pagina pe care o căutați nu există sau a fost mutată.</p>",
    ),
    themed(
        "Сторінку не знайдено",
        "<h1>Сторінку не знайдено</h1><p>Можливо, її було видалено або ви помилилися в адресі. Спробуйте "
        "скористатися пошуком.</p>",
    ),
    themed("ไม่พบหน้า", "<h1>ไม่พบหน้าที่คุณต้องการ</h1><p>กรุณาตรวจสอบลิงก์อีกครั้ง</p>"),
    themed("הדף לא נמצא", "<h1>הדף לא נמצא</h1><p>מצטערים, הדף שחיפשת אינו קיים או שהועבר לכתובת אחרת.</p>"),
    themed("找不到網頁", "<h1>找不到網頁</h1><p>很抱歉，您所瀏覽的網頁可能已經移除、更名或暫時無法使用。</p>"),
    themed(
        "Error: 404 Article not found",
        "<h1>The requested page can't be found.</h1><p>An error has occurred while processing your request.</p><p>"
        "You may not be able to visit this page because of:</p><ul><li>an out-of-date bookmark/favourite<li>a "
        "mistyped address</ul>",
    ),
    plain("Quay", "<h1>404</h1><p>Ukurasa huu haupatikani.</p><p><a href=/>Rudi mwanzo</a></p>"),
    themed(
        "Quay",
        "<div class=x9f>404</div><div class=k2>This one has sailed.</div><a href=https://quay.example>Ashore</a>",
    ),
    ("<html lang=et><title>404 – Lehte ei leitud</title><h1>Lehte ei leitud</h1><p>Kontrolli aadressi.</p>"),
    bare("Quay", "<table><tr><td><font size=7>404</font><tr><td>გვერდი ვერ მოიძებნა</table>"),
    bare("Quay", "<h1>404 Puslapis nerastas</h1><p>Grįžkite į pradžią.</p>"),
    bare(
        "Error Occurred While Processing Request",
        "<h3>Error Occurred While Processing Request</h3><table><tr><td><h4>Error Diagnostic Information</h4><p>An "
        "error has occurred.<h3>HTTP/1.0 404 Object Not Found</h3></table><p>Please inform the site administrator.",
    ),
    bare(
        "orchards.example.org - This domain is for sale!",
        "<h1>orchards.example.org</h1><p>This domain is for sale! Make an offer today.</p><h2>Related searches</h2>"
        "<ul><li><a href=/?q=1>Fruit trees</a><li><a href=/?q=2>Garden tools</a></ul><p>This page was generated by the "
        "domain owner using a domain parking service, which has no relationship with the advertisers.</p>",
    ),
    bare("quay.example", "<div class=x9f>quay.example</div><div>Diese Domain steht zum Verkauf.</div>"),
    bare("Домен продаётся", "<p>Цена по запросу.</p>"),
]
