"""The words of error pages and walls. Letter case and punctuation do not count.

A clause is a message only if nearly all its words are here, so "Page not found" is one and "Hiker not found" is not.
The keys are the members of `Word` in kind/messages.pxi.
"""

PHRASES = {
    # What is missing.
    "page": "page, pages, webpage, url, resource, document, path, route, site, seite, webseite, dokument, ressource, "
    "página, pagina, recurso, strona, strony, страница, страницы, страницу, документ, сторінка, сторінки, сторінку, "
    "sayfa, sayfayı, halaman, trang, stránka, stránku, sida, sidan, side, siden, sivu, sivua, oldal, σελίδα, الصفحة, "
    "صفحة, صفحه, הדף, העמוד, पेज, पृष्ठ, หน้า, 页面, 网页, 頁面, 網頁, ページ, 페이지, pàgina, stranica, страницата, "
    "برگه",
    "item": "article, post, product, item, file, object, content, video, topic, thread, story, user, profile, "
    "listing, category, link, address, artikel, beitrag, produkt, datei, objekt, inhalt, thema, produit, fichier, "
    "contenu, objet, artículo, producto, archivo, contenido, articolo, prodotto, contenuto, produto, conteúdo, "
    "bestand, статья, товар, файл, материал, запись, 文章, 内容, 文件, 商品, 资源, 記事, ファイル, 게시물, objeto, "
    "oggetto, obiektu, объект, objektet, 对象",
    # Only a site speaks so to its visitor.
    "asked_for": "looking for, looked for, requested, asked for, trying to reach, trying to access, tried to access, "
    "searching for, gesuchte, gewünschte, angeforderte, aufgerufene, angefragte, gesuchten, gewünschten, suchen, "
    "suchst, demandée, demandé, recherchez, cherchez, recherchée, buscas, busca, buscando, solicitada, solicitado, "
    "richiesta, cercando, cerchi, cercata, procura, procurando, zoekt, opgevraagde, gevraagde, szukasz, żądana, "
    "запрашиваемая, запрошенная, ищете, запитувана, шукаєте, aradığınız, anda cari, hledáte, požadovaná, söker, "
    "leder efter, leter etter, 访问的, 查找的, 请求的, 要找的, 訪問的, お探しの, 指定された, 요청하신, 찾으시는, "
    "entered a url, 查看的, 浏览的, etsimääsi, keresett, ψάχνετε, căutați, tìm kiếm",
    "negation": "not, no, nothing, cannot, can't, couldn't, doesn't, isn't, wasn't, didn't, unable, nicht, nichts, "
    "kein, keine, pas, ne, n, impossible, non, impossibile, não, niet, niets, nie, не, ничего, tidak, không, inte, "
    "ikke, ei, nem, nu, δεν, غير, لم, لا, לא, नहीं, ไม่, nije, ej, není, unavailable, indisponible, indisponibilité, "
    "inaccessible, indisponível, niedostępny, niedostępna, недоступен, недоступна, закрыт, закрито, nedostupný, "
    "otillgänglig, utilgjengelig, 不可用",
    "found": "found, find, exist, exists, locate, located, gefunden, finden, existiert, gibt es, vorhanden, trouvée, "
    "trouvé, trouver, trouvons, existe, encontrada, encontrado, encontrar, encontró, encontramos, trovata, trovato, "
    "trovare, esiste, gevonden, vinden, bestaat, znaleziono, znaleziona, odnaleziona, znaleźć, istnieje, найдена, "
    "найден, найдено, найти, существует, знайдено, знайдена, існує, ditemukan, tìm thấy, tồn tại, hittas, hittades, "
    "hitta, finns, fundet, findes, funnet, finnes, löytynyt, löydy, található, găsită, βρέθηκε, موجودة, العثور, נמצא, "
    "मिला, พบ, localizado, trobada, pronađena, открита, υπάρχει, fant",
    "missing": "missing, cannot get, no longer available, no such, nothing here, "
    "there is currently no text in this page, nicht mehr verfügbar, introuvable, inexistante, inexistente, "
    "inesistente, bulunamadı, bulunamıyor, nenalezena, nenájdená, neexistuje, nebyla nalezena, پیدا نشد, یافت نشد, "
    "不存在, 未找到, 找不到, 没有找到, 没找到, 无法找到, 走丢, 見つかりません, 見つかりませんでした, 存在しません, "
    "찾을 수 없습니다, 찾을 수 없음, 존재하지 않습니다, nenalezen, 없습니다, 없음, 不见了",
    "not_found_code": "404, 410",
    "error": "error, errors, fehler, erreur, errore, erro, fout, błąd, ошибка, помилка, hata, chyba, fel, fejl, feil, "
    "virhe, hiba, lỗi, خطأ, 错误, 錯誤, 出错, エラー, 오류, eroare, greška, грешка, σφάλμα, خطا, שגיאת, שגיאה, "
    "ผิดพลาด, 에러",
    # What stands on a domain that its site has left.
    "for_sale": "domain is for sale, domain may be for sale, domain name is for sale, domain for sale, "
    "domain is available for purchase, buy this domain, domain is parked, domain parking, parked domain, parked free, "
    "domain has expired, domain name has expired, domain is expired, domain steht zum verkauf, diese domain kaufen, "
    "domain kann erworben werden, domain ist zu verkaufen, domain geparkt, domaine est à vendre, domaine est en vente, "
    "domaine a expiré, dominio está en venta, dominio está a la venta, dominio è in vendita, domínio está à venda, "
    "domein is te koop, domeinnaam is te koop, domena jest na sprzedaż, domena na sprzedaż, doména je na prodej, "
    "domän är till salu, домен продается, домен продаётся, домен припаркован, срок регистрации домена истек, "
    "alan adı satılıktır, 域名出售, 域名正在出售, 域名已过期, ドメインは販売, ドメインを購入",
    # A server's trouble.
    "server_code": "400, 500, 502, 503, 504, 508, 520, 521, 522, 523, 524, 525, 526",
    "server": "internal server error, bad gateway, gateway timeout, gateway time-out, "
    "service temporarily unavailable, temporarily unavailable, currently unavailable, web server is down, "
    "connection timed out, origin is unreachable, backend fetch failed, no healthy upstream, critical error, "
    "fatal error, application error, runtime error, whitelabel error page, unexpected error, down for maintenance, "
    "under maintenance, undergoing maintenance, unavailable for scheduled maintenance, maintenance mode, "
    "account has been suspended, account suspended, bandwidth limit exceeded, resource limit is reached, "
    "could not be satisfied, experiencing technical difficulties, serverfehler, kritischen fehler, wartungsmodus, "
    "vorübergehend nicht erreichbar, vorübergehend nicht verfügbar, erreur interne, erreur critique, en maintenance, "
    "temporairement indisponible, error interno, error crítico, en mantenimiento, errore interno, in manutenzione, "
    "erro interno, em manutenção, interne serverfout, временно недоступен, временно недоступна, 服务器内部错误, "
    "系统维护中, 网站维护中, メンテナンス中, 점검 중, serverfel, serverfeil, sunucu hatası, 例行维护",
    "system": "server, service, website, database, database connection, dienst, datenbankverbindung, serveur, "
    "base de données, servidor, servicio, sitio, base de datos, servizio, sito, serviço, banco de dados, "
    "base de dados, serwera, serwis, witryna, bazą danych, сервер, сервера, сервис, сайт, базой данных, базою, "
    "serveru, služba, web, databasen, tjänsten, tjenesten, البيانات, 服务器, 服务, 伺服器, 服務, 网站, 数据库连接, "
    "資料庫連線, サーバー, データベース接続, 서버, 데이터베이스",
    "available": "available, verfügbar, erreichbar, disponible, disponibile, beschikbaar, dostupná, tillgänglig, "
    "tilgængelig, tilgjengelig, متوفّر, unavailable, indisponible, indisponibilité, inaccessible, indisponível, "
    "niedostępny, niedostępna, недоступен, недоступна, закрыт, закрито, nedostupný, otillgänglig, utilgjengelig, "
    "不可用",
    "maintenance": "maintenance, wartung, instandhaltung, mantenimiento, manutenzione, manutenção, onderhoud, "
    "konserwacyjnych, обслуживание, техобслуговування, údržbě, underhållsarbete, vedligeholdelse, vedlikehold, الصيانة",
    "trouble": "something went wrong, error occurred, error has occurred, bad request, be right back, be back soon, "
    "site offline, fehler ist aufgetreten, fehler aufgetreten, schiefgelaufen, schief gelaufen, wartungsarbeiten, "
    "erreur est survenue, erreur s'est produite, algo salió mal, producido un error, qualcosa è andato storto, "
    "algo deu errado, er ging iets mis, coś poszło nie tak, что-то пошло не так, произошла ошибка, "
    "технические работы, 出错了, エラーが発生しました, 오류가 발생했습니다",
    # A refusal.
    "denied_code": "401, 403, 429, 451, 1020, 1015",
    "denied": "access denied, access is denied, has been denied, forbidden, unauthorized, unauthorised, "
    "authorization required, access restricted, access blocked, request rejected, request blocked, "
    "request unsuccessful, too many requests, rate limit exceeded, not acceptable, zugriff verweigert, "
    "zu viele anfragen, accès refusé, accès interdit, acceso denegado, accesso negato, acesso negado, "
    "toegang geweigerd, odmowa dostępu, доступ запрещен, доступ запрещён, доступ ограничен, erişim engellendi, "
    "akses ditolak, 拒绝访问, 禁止访问, 访问受限, アクセスが拒否されました, 접근이 거부되었습니다, prohibido, "
    "proibido, verboten, verboden, zabroniony, 禁止訪問, 접근이 거부됨, unavailable for legal reasons",
    # These count among other words too.
    "challenge": "you are human, you are a human, you're human, you're a human, you are not a robot, "
    "you're not a robot, you are not a bot, you're not a bot, are you a robot, are you a human, robot or human, "
    "checking your browser, verifying your browser, site connection is secure, security of your connection, "
    "performing security verification, pardon our interruption, you have been blocked, you've been blocked, "
    "unusual traffic from your, requested url was rejected, you are being rate limited, "
    "your request is being verified, access to this site has been limited, you don't have permission to access, "
    "you do not have permission to access, you do not have permission to view, you are not authorized to access, "
    "not available in your country, not available in your region, unavailable in your location, "
    "unavailable in most european countries, enter the characters you see, complete the security check, "
    "sie ein mensch sind, sie kein roboter sind, vous êtes humain, vous êtes un humain, vous n'êtes pas un robot, "
    "eres humano, usted es un ser humano, no eres un robot, sei un essere umano, non sei un robot, você é humano, "
    "não é um robô, u een mens bent, jesteś człowiekiem, вы не робот, вы человек, проверка браузера, 您是真人, "
    "人机验证, 完成验证, 访问过于频繁, 人間であることを確認, ロボットではありません, 사람인지 확인, are you human, "
    "think that you are a bot, think you were a bot, you are now in line, generated by mod_security, "
    "we can't connect to the server for this app, access cannot be granted, vérification de votre navigateur, "
    "überprüfung ihres browsers, comprobando su navegador, comprobando tu navegador, your request has been blocked",
    "wait": "just a moment, one moment, attention required, security check, security checkpoint, "
    "security verification, human verification, bot verification, robot check, captcha, client challenge, ddos-guard, "
    "ddos protection, nur einen moment, sicherheitsüberprüfung, un instant, un momento, um momento, even geduld, "
    "один момент, 请稍候, 安全验证, 验证码, しばらくお待ちください, 잠시만 기다리십시오, bot check",
    "login": "log in, login, sign in, signin, log on, logon, sign on, logged in, signed in, password protected, "
    "anmelden, anmeldung, einloggen, angemeldet, eingeloggt, connexion, se connecter, connectez-vous, connecté, "
    "iniciar sesión, inicia sesión, inicie sesión, acceder, accedi, entrar, inloggen, aanmelden, ingelogd, zaloguj, "
    "logowanie, вход, войти, войдите, авторизация, giriş, masuk, đăng nhập, logga in, 登录, 登入, ログイン, 로그인, "
    "iniciar sessão, collegati, вхід, přihlásit se, log ind, logg inn, kirjaudu sisään, bejelentkezés, autentificare, "
    "σύνδεση, تسجيل الدخول, identifiez-vous",
    "to_go_on": "to continue, to view this, to see this, to access this, to read this, to do that, required, "
    "um fortzufahren, um diese seite, um diesen inhalt, pour continuer, pour accéder, pour voir, para continuar, "
    "para ver, per continuare, om verder te gaan, aby kontynuować, чтобы продолжить, для просмотра, 后才能, 后查看, "
    "が必要です, 필요합니다, to view it",
    # A wall that asks for consent.
    "consent_title": "before you continue, we value your privacy, your privacy choices, we care about your privacy, "
    "cookie consent, privacy gate, cookiewall, cookie wall, bevor sie fortfahren, bevor sie zu, cookies zustimmen, "
    "avant de continuer, avant d'accéder, antes de continuar, antes de ir a, prima di continuare, "
    "voordat je verdergaat, zanim przejdziesz, прежде чем перейти",
    "consent": "cookie, cookies, consent, privacy, tracking, personal data, personalised, personalized, partners, "
    "einwilligung, zustimmung, datenschutz, werbung, personenbezogene, consentement, données, consentimiento, "
    "privacidad, consenso, consentimento, toestemming, zgody, zgodę, куки, согласие, çerez",
    "accept": "accept, accept all, agree, i agree, allow all, akzeptieren, zustimmen, einverstanden, accepter, "
    "j'accepte, aceptar, acepto, accetta, accetto, aceitar, accepteren, akkoord, akceptuję, zaakceptuj, принять, "
    "kabul, godkänn, 同意, 동의, accepteer",
    # A page that waits for a script, or sends its visitor on.
    "javascript": "javascript, js",
    "enable": "enable, enabled, disabled, requires, required, require, turn on, turned off, needs, need, without, "
    "not available, support, aktivieren, aktiviere, aktiviert, deaktiviert, benötigt, activer, activez, activé, "
    "désactivé, nécessite, habilitar, habilita, habilite, activar, activa, abilitare, abilita, attivare, ativar, "
    "ative, inschakelen, włącz, włączyć, включите, включить, отключен, 启用, 开启, 啟用, 有効, 활성화",
    "loading": "loading, please wait, wird geladen, lädt, laden, chargement, cargando, caricamento, carregando, "
    "ładowanie, загрузка, yükleniyor, 加载中, 正在加载, 読み込み中, 로딩",
    "redirect": "redirect, redirecting, redirected, redirection, moved permanently, object moved, document moved, "
    "has moved, have moved, 301 moved permanently, 301 moved, 302 found, weiterleitung, weitergeleitet, umgezogen, "
    "redirigé, redirigiendo, redirigido, reindirizzamento, redirecionando, doorgestuurd, przekierowanie, "
    "перенаправление, переадресация, 跳转, 重定向, リダイレクト, 移転しました, 이동합니다",
    # What an error page tells its visitor to do next.
    "advice": "home page, homepage, home, front page, main page, go back, back to, return to, try, search, check the, "
    "mistyped, misspelled, removed, moved, deleted, contact, refresh, reload, startseite, zurück, suche, versuchen, "
    "überprüfen, accueil, retour, recherche, réessayer, inicio, volver, buscador, búsqueda, torna, ricerca, voltar, "
    "inicial, terug, główną, głównej, главную, главной, поиском, головну, ana sayfa, anasayfa, beranda, trang chủ, "
    "startsidan, 首页, 首頁, 返回, トップページ, ホーム, 削除, 홈으로, supprimée, déplacée, eliminada, rimossa, "
    "removida, verwijderd, usunięta, удалена, видалено, пошуком, спробуйте, попробуйте, gelöscht, entfernt, "
    "verschoben, forsiden, etusivulle, főoldal, úvodní, αρχική, الرئيسية, 删除, 移除, 삭제",
    # A text that is about such errors.
    "explains": "how to, how do, how can, what is, what does, why does, why do, fix, fixing, fixed, solved, "
    "troubleshooting, troubleshoot, explained, meaning, means, indicates, occurs, is returned, returns, rfc, "
    "tutorial, guide, causes, i get, i am getting, i'm getting, getting, beheben, bedeutet, bedeutung, was ist, "
    "signifie, corriger, résoudre, significa, solucionar, qué es, risolvere, corrigir, betekent, oznacza, означает, "
    "исправить, что такое, 解决, 是什么, 表示请求, とは, 解決, 意味, 해결",
    "filler": "oops, ooops, whoops, uh, oh, hmm, sorry, apologies, unfortunately, please, the, a, an, this, that, it, "
    "is, s, was, were, are, re, be, been, has, have, had, could, can, does, do, did, we, you, your, our, to, on, of, "
    "for, at, in, or, and, but, seem, seems, looks like, appears, there, here, longer, anymore, any more, may, might, "
    "must, just, http, status, code, directory, location, account, currently, briefly, encountered, sign up, register, "
    "ups, hoppla, huch, leider, entschuldigung, tut uns leid, bitte, die, der, das, diese, dieser, ein, eine, einer, "
    "es, ist, wurde, konnte, kann, konnten, können, werden, wir, sie, du, von, ihnen, mehr, auf, diesem, beim, aufbau, "
    "im, oups, désolé, désolés, la, le, l, cette, ce, que, vous, nous, est, été, peut, être, pu, plus, avez, semble, "
    "une, de, lors, vaya, lo sentimos, el, esta, esa, se, ha, hemos, puede, pudo, podido, estás, está, ya, fue, del, "
    "al, establecer, una, ops, spiacenti, ci dispiace, questa, che, stai, è, stata, può, essere, più, desculpe, o, "
    "essa, você, foi, pode, ser, possível, oeps, helaas, deze, je, u, kon, kan, worden, meer, niestety, przepraszamy, "
    "ta, taka, której, została, udało, się, można, извините, к сожалению, упс, эта, такой, такая, данная, которую, вы, "
    "была, может, быть, удалось, на жаль, üzgünüz, bu, maaf, yang, dapat, kunde, blev, ble, az, η, يتم, على, 抱歉, "
    "对不起, 很, 您, 你, 所, 该, 此, 的, 了, 已, 或, 被, 申し訳ありません, 申し訳ございません, は, が, を, 죄송합니다, "
    "를, 을, 가, 는, access, establishing, acceso, acesso, accesso, ao, nello, bir, này, fost, 時, 时, being, ve, "
    "looked everywhere",
}

# What a page is called that is a form for an account. The keys are the members of `AccountWord` in kind/forms.pxi.
ACCOUNT_PHRASES = {
    "account_form": "lost password, lost your password, forgot password, forgot your password, forgot my password, "
    "forgotten password, forgotten your password, reset password, reset your password, reset my password, "
    "password reset, password recovery, recover password, recover your password, password reminder, "
    "password assistance, new password, change password, change your password, send password, account recovery, "
    "recover your account, find your account, forgot username, forgot your username, create account, "
    "create an account, create your account, create new account, create a new account, create a free account, "
    "create your free account, new customer account, user registration, account registration, new user, "
    "passwort vergessen, passwort zurücksetzen, passwort verloren, passwort ändern, passwort wiederherstellen, "
    "neues passwort, kennwort vergessen, kennwort zurücksetzen, konto erstellen, konto anlegen, "
    "benutzerkonto erstellen, benutzerkonto anlegen, kundenkonto anlegen, kundenkonto erstellen, mot de passe oublié, "
    "mot de passe perdu, nouveau mot de passe, réinitialiser le mot de passe, réinitialiser votre mot de passe, "
    "réinitialisation du mot de passe, créer un compte, créez votre compte, création de compte, "
    "olvidaste tu contraseña, olvidado tu contraseña, olvidó su contraseña, contraseña olvidada, contraseña perdida, "
    "recuperar contraseña, restablecer contraseña, restablecer la contraseña, crear cuenta, crear una cuenta, "
    "password dimenticata, recupera password, recupero password, reimposta password, reimposta la password, "
    "crea un account, crea account, esqueci minha senha, esqueceu a senha, esqueceu sua senha, recuperar senha, "
    "redefinir senha, senha perdida, criar conta, criar uma conta, wachtwoord vergeten, wachtwoord herstellen, "
    "account aanmaken, nie pamiętasz hasła, przypomnij hasło, przypomnienie hasła, resetowanie hasła, "
    "odzyskiwanie hasła, załóż konto, utwórz konto, забыли пароль, восстановление пароля, восстановить пароль, "
    "сброс пароля, создать аккаунт, создать учётную запись, забули пароль, відновлення пароля, şifremi unuttum, "
    "şifre sıfırlama, hesap oluştur, lupa kata sandi, buat akun, quên mật khẩu, tạo tài khoản, zapomenuté heslo, "
    "glömt lösenord, skapa konto, glemt adgangskode, glemt passord, unohtunut salasana, elfelejtett jelszó, "
    "نسيت كلمة المرور, إنشاء حساب, 忘记密码, 找回密码, 重置密码, 忘記密碼, 重設密碼, 创建账户, 用户注册, "
    "注册账号, 會員註冊, パスワードをお忘れ, パスワードを忘れ, パスワード再設定, パスワードの再設定, "
    "パスワードのリセット, パスワード再発行, アカウント作成, 会員登録, 비밀번호 찾기, 비밀번호 재설정, 회원가입",
    "any_sign_up": "register, registration, sign up, signup, registrieren, registrierung, inscription, s'inscrire, "
    "inscrivez-vous, registro, registrarse, regístrate, registrati, registrazione, cadastro, cadastre-se, registreren, "
    "registratie, rejestracja, zarejestruj się, регистрация, реєстрація, kayıt ol, üye ol, đăng ký, registrace, "
    "registrera, regisztráció, 注册, 註冊, 新規登録",
    "small_word": "now, free, for free, here, jetzt, kostenlos, gratuite, gratis, の方, た方",
}

# The keys are the members of `Markup` in kind/markup.pxi. An entry has six bytes or more, in lower case.
MARKUP = {
    # What only the challenges and block pages of these services have. Their sensors are on every page.
    "challenge": (
        *("_cf_chl_opt", "/orchestrate/chl_page", "cf-browser-verification"),  # Cloudflare
        *("captcha-delivery.com/c", "ct.captcha-delivery.com", "px-captcha"),  # DataDome, HUMAN
        *("incapsula incident id", "_incapsula_resource?cwudnsai", "_incapsula_resource?swudnsai"),  # Imperva
        *("window.gokuprops", "captcha.perfdrive.com", "/mkdjump"),  # AWS, Radware, Baidu
        *("sec-if-cpt-container", "bm-verify="),  # Akamai
        *("sucuri-firewall-block", "sucuri_cloudproxy_js"),  # Sucuri
        *("/.well-known/sgcaptcha", "/.well-known/ddos-guard/js-challenge"),  # SiteGround, DDoS-Guard
        *("anubis_challenge", "/_fs-ch-"),  # Anubis, Fastly
        *("/errors/validatecaptcha", "/checkcaptcha?"),  # Amazon, Yandex
    ),
    # Contact forms have these too.
    "captcha": ("g-recaptcha", "h-captcha", "cf-turnstile", "smart-captcha", "geetest"),
    # On a page with no text at all, a sensor is all there is.
    "sensor": ("_incapsula_resource", "window.kpsdk", "/tspd/"),
}
