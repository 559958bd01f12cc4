"""The words that tell of dates and authors. Letter case and punctuation do not count."""

# The last word of a schema.org type. Every other type, such as Comment, is about something else.
TYPES = {
    "article": "article, posting, post, recipe, review, report, question, to, episode, dataset, thesis, work, guide",
    "page": "page, gallery",
    "neutral": "blog, site, person, organization, element, header, footer, thing",
    # On a page about one of these, the dates and names in the text are likely to be the thing's.
    "thing": "product, event, festival, book, movie, course, game, application, album",
}

MONTHS = (
    "january, jan, januar, jänner, janvier, janv, enero, ene, gennaio, gen, janeiro, januari, stycznia, января, янв, "
    "січня, ocak, ledna, január, ianuarie, tammikuuta, ιανουαρίου, يناير, जनवरी, siječnja, siječanj, januara, "
    "januarja, januára, leden, styczeń, януари, јануар, јануара, gener, sausio, janvāris, jaanuar, ינואר, בינואר",
    "february, feb, februar, février, févr, fév, febrero, febbraio, fevereiro, fev, februari, lutego, февраля, фев, "
    "лютого, şubat, února, február, februarie, helmikuuta, φεβρουαρίου, فبراير, फरवरी, veljače, veljača, februara, "
    "februarja, februára, únor, luty, февруари, фебруар, фебруара, febrer, vasario, februāris, veebruar, פברואר, "
    "בפברואר",
    "march, mar, märz, mär, mrz, mars, marzo, março, maart, marts, maret, marca, марта, березня, mart, března, "
    "március, martie, maaliskuuta, μαρτίου, مارس, मार्च, ožujka, ožujak, marta, marec, březen, marzec, март, març, "
    "mrt, kovo, märts, מרץ, במרץ",
    "april, apr, avril, avr, abril, abr, aprile, kwietnia, апреля, апр, квітня, nisan, dubna, április, aprilie, "
    "huhtikuuta, απριλίου, أبريل, अप्रैल, travnja, travanj, aprila, apríla, duben, kwiecień, април, априла, "
    "balandžio, aprīlis, aprill, אפריל, באפריל, ابريل",
    "may, mai, mayo, maggio, mag, maio, mei, maj, maja, мая, травня, mayıs, května, május, toukokuuta, μαΐου, مايو, "
    "मई, svibnja, svibanj, mája, květen, май, мај, маја, maig, gegužės, maijs, מאי, במאי",
    "june, jun, juni, juin, junio, giugno, giu, junho, czerwca, июня, червня, haziran, června, június, iunie, "
    "kesäkuuta, ιουνίου, يونيو, जून, lipnja, lipanj, juna, junija, júna, červen, czerwiec, юни, јун, јуна, июн, juny, "
    "birželio, jūnijs, juuni, יוני, ביוני",
    "july, jul, juli, juillet, juil, julio, luglio, lug, julho, lipca, июля, липня, temmuz, července, július, iulie, "
    "heinäkuuta, ιουλίου, يوليو, जुलाई, srpnja, srpanj, jula, julija, júla, červenec, lipiec, юли, јул, јула, июл, "
    "juliol, liepos, jūlijs, juuli, יולי, ביולי",
    "august, aug, août, agosto, ago, augustus, augusti, agustus, sierpnia, августа, авг, серпня, ağustos, srpna, "
    "augusztus, elokuuta, αυγούστου, أغسطس, अगस्त, kolovoza, kolovoz, avgust, avgusta, augusta, srpen, sierpień, "
    "август, agost, rugpjūčio, augusts, אוגוסט, באוגוסט",
    "september, sep, sept, septembre, septiembre, settembre, set, setembro, września, сентября, сен, вересня, eylül, "
    "září, szeptember, septembrie, syyskuuta, σεπτεμβρίου, سبتمبر, सितंबर, rujna, rujan, septembar, septembra, "
    "wrzesień, септември, септембар, септембра, setembre, rugsėjo, septembris, ספטמבר, בספטמבר",
    "october, oct, oktober, okt, octobre, octubre, ottobre, ott, outubro, października, октября, окт, жовтня, ekim, "
    "října, október, octombrie, lokakuuta, οκτωβρίου, أكتوبر, अक्टूबर, oktobar, oktobra, októbra, říjen, październik, "
    "октомври, октобар, октобра, out, spalio, oktobris, oktoober, אוקטובר, באוקטובר",
    "november, nov, novembre, noviembre, novembro, ноября, ноя, листопада, kasım, noiembrie, marraskuuta, νοεμβρίου, "
    "نوفمبر, नवंबर, studenoga, studenog, studeni, novembar, novembra, ноември, новембар, новембра, lapkričio, "
    "novembris, נובמבר, בנובמבר",
    "december, dec, dezember, dez, décembre, déc, diciembre, dic, dicembre, dezembro, desember, grudnia, декабря, "
    "дек, грудня, aralık, prosince, decembrie, joulukuuta, δεκεμβρίου, ديسمبر, दिसंबर, prosinca, prosinac, decembar, "
    "decembra, prosinec, grudzień, декември, децембар, децембра, desembre, gruodžio, decembris, detsember, דצמבר, "
    "בדצמבר",
)
LISTOPAD = "listopad, listopada, listopadu"
BETWEEN_PARTS = "st, nd, rd, th, er, of, de, del, 年, 月, 년, 월, tháng, năm"

# Language tags whose dates are not simply day first. The keys are members of `Custom` in publication/dates.pxi.
CUSTOMS = {
    "month_first": "en-US, en-PH, en-PR, en-GU, en-AS, en-VI, en-MP, en-MH, es-PR, es-PA, fil, tl, ceb",
    "either_first": "en-CA, es-US, zh, ja, ko",
    "listopad_10": "hr, bs, sh, sr",
    "listopad_11": "pl, cs",
}

# The words of bylines and datelines. The keys are members of `Word` in publication.pyx.
WORDS = {
    "by": "by, written by, posted by, published by, words by, story by, text by, article by, author, authors, "
    "author s, von, ein artikel von, ein beitrag von, text von, geschrieben von, verfasst von, veröffentlicht von, "
    "autor, autorin, autoren, autor in, par, écrit par, publié par, auteur, por, escrito por, publicado por, autora, "
    "di, scritto da, autore, door, geschreven door, av, af, skrivet av, skrevet af, przez, napisane przez, автор, "
    "авторы, yazar, yazan, oleh, penulis, ditulis oleh, tác giả, بقلم, 作者, 记者, 記者, 著者, 執筆者, 글쓴이, "
    "작성자",
    "and": "and, und, et, y, e, en, och, og, i, и, і, ve, dan, và",
    "particle": "van, von, der, den, de, del, della, di, da, do, dos, das, du, la, le, el, al, bin, ben, ten, ter, zu",
    "before_date": "on, at, in, am, le, el, il, op, em, den, um, à, a las, às, dnia, dne",
    "weekday": "monday, tuesday, wednesday, thursday, friday, saturday, sunday, montag, dienstag, mittwoch, "
    "donnerstag, freitag, samstag, sonntag, lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche, lunes, martes, "
    "miércoles, jueves, viernes, sábado, lunedì, martedì, mercoledì, giovedì, venerdì, feira, maandag, dinsdag, "
    "woensdag, donderdag, vrijdag, zaterdag, zondag",
    "date_label": "date, dated, datum, fecha, data, dato, päiväys, dátum, tarih, tanggal, ngày, дата, ημερομηνία, "
    "التاريخ, 日期, 时间, 時間, 日付, "
    "日時, 날짜",
    "posted": "published, posted, publication, first published, originally published, created, written, "
    "veröffentlicht, erstellt, publiziert, geschrieben, erschienen, publié, publicado, publicada, pubblicato, "
    "gepubliceerd, geplaatst, publicerad, opublikowano, опубликовано, yayınlanma, diterbitkan, 发布, 發布, 发表, "
    "發表, 公開, 投稿, 配信, 입력, 등록, gepostet, publikacja, giriş, asked, eingestellt, veröffentlichung, publiée, "
    "mis en ligne, publicerat, publisert, udgivet, julkaistu, publikováno, objavljeno, publicat, dodano, "
    "опубліковано, δημοσιεύθηκε, نشر, 作成日, 작성일, "
    "press release, pressemitteilung vom, pressemeldung vom, meldung vom, artikel vom, beitrag vom, communiqué du",
    "as_of": "stand",
    # A date after one of these is not that of publication.
    "other_day": "updated, update, modified, edited, revised, reviewed, last published, last post, last active, "
    "verified, checked, effective, expires, until, since, deadline, joined, registered, released, release, starts, "
    "ends, when, as of, today, aktualisiert, aktualisierung, geändert, bearbeitet, zuletzt, bis, seit, ab, termin, "
    "mis à jour, mise à jour, modifié, actualizado, actualizada, actualización, aggiornato, aggiornamento, "
    "atualizado, bijgewerkt, uppdaterad, aktualizacja, обновлено, güncelleme, güncellendi, diperbarui, 更新, 修改, "
    "编辑, 注册, 수정, 업데이트, received, accepted, submitted, retrieved, accessed, generated, revision, change, "
    "changed, due, born, died, printed, copyright, editiert, änderung, abgerufen, eingereicht, frist, heute, reçu, "
    "accepté, recibido, aceptado, recebido, aceito, "
    "version, versión, versione, firmware",
    # What takes place, and the labels of an invitation to it.
    "event": "event, events, calendar, seminar, colloquium, workshop, conference, meeting, lecture, webinar, exam, "
    "homework, assignment, termine, veranstaltung, veranstaltungen, tagung, événements, eventos, eventi",
    "venue": "where, venue, location, room, hall, auditorium, speaker, speakers, rsvp, registration, tickets, "
    "admission, due, deadline, veranstaltungsort, treffpunkt, beginn, einlass, eintritt, raum, lieu, salle, lugar, "
    "sala, luogo, locatie, 地点, 会場, 장소",
    # A name after one of these is not the author's.
    "other_credit": "reviewed, edited, checked, verified, approved, translated, sponsored, presented, powered, photo, "
    "photos, photograph, photography, image, images, illustration, sort, sorted, filter, sold, foto, fotos, bild, "
    "übersetzt, präsentiert, updated, modified, answered, reply",
    # No part of a name that is read from the text: the interface's words.
    "not_name": "share, follow, subscribe, comment, comments, read, min, more, view, all, posts, about, profile, "
    "home, contact, email, twitter, facebook, linkedin, instagram, rss, print, save, category, categories, tags, "
    "date, title, name, topic, message, the author, kommentar, kommentare, teilen, drucken, startseite, kontakt, "
    "mehr, über, uhr, member, moderator",
    # The noun of a job title, and what may start one.
    "job": "staff reporter, staff writer, editor, writer, reporter, correspondent, contributor, columnist, "
    "journalist, director, manager, founder, ceo, specialist, expert, analyst, producer, critic, officer, president, "
    "professor, engineer, consultant, strategist, coordinator, intern, "
    "rédacteur, rédactrice, journaliste, correspondant, correspondante, redactor, redactora, periodista, "
    "corresponsal, editora, repórter, jornalista, giornalista, redattore, corrispondente, "
    "dziennikarz, dziennikarka, redaktor, корреспондент, редактор, журналист, обозреватель",
    # Languages that write a title as one word, such as "Politikredakteurin", end it with one of these.
    "compound_job": "redakteur, redakteurin, korrespondent, korrespondentin, reporterin, journalistin, "
    "kolumnist, kolumnistin, kritiker, "
    "kritikerin, volontär, volontärin, praktikant, praktikantin, mitarbeiter, mitarbeiterin, herausgeber, "
    "herausgeberin, gastautor, gastautorin, buchautor, buchautorin, fachautor, fachautorin, leiterin, chefin, "
    "sprecherin, pressesprecher, ressortleiter, teamleiter, projektleiter, büroleiter, bereichsleiter, "
    "abteilungsleiter, redaktionsleiter, ressortchef, politikchef, textchef, geschäftsführer, geschäftsführerin, "
    "referent, referentin, berater, beraterin, experte, expertin, managerin, direktor, direktorin, gründerin, "
    "chef vom dienst, chefin vom dienst, freier autor, freie autorin, freier journalist, freie journalistin, "
    "freier mitarbeiter, freie mitarbeiterin, redacteur, redactrice, verslaggever, verslaggeefster, redaktör, redaktør",
    # These are surnames too, so they count only at the start of a title.
    "opening_job": "leiter, sprecher, gründer, head",
    # What follows a title directly, as in "Redakteur Politik".
    "beat": "politik, innenpolitik, außenpolitik, wirtschaft, finanzen, sport, kultur, feuilleton, wissen, "
    "wissenschaft, gesellschaft, panorama, lokales, ausland, inland, digital, digitales, online, news, ressort, "
    "redaktion, lokalredaktion, kommunikation, marketing, vertrieb, stadt",
    "rank": "senior, chief, deputy, associate, assistant, executive, managing, contributing, freelance, "
    "staff reporter, staff writer, leitender, leitende, stellvertretender, stellvertretende, stellv, stv, "
    "verantwortlicher, verantwortliche, geschäftsführender, geschäftsführende, politischer, politische, "
    "wissenschaftlicher, wissenschaftliche",
    # What a CMS says if nobody is named.
    "nobody": "admin, administrator, administrador, administrateur, webmaster, super user, user, root, unknown, "
    "anonymous, anonym, guest, none, null, undefined, n a, default, name, author name, your name, test, false, true, "
    "editor, publisher, team, no author, anónimo, anonyme, 佚名, 管理员, 管理者, 未知",
    # A value with one of these credits the software or the site's builder.
    "maker": "wordpress, joomla, drupal, typo3, discuz, phpbb, vbulletin, bootstrap, webdesign, web design, "
    "werbeagentur, template, theme, software, mediawiki, powered by, designed by, design by, generated by, "
    "generated using, built with, wix, squarespace, weebly, jimdo, webflow, frontpage, dreamweaver, themes, "
    "templates, web agency, internetagentur, agence web, webdevelopment, web development, cms",
    # A description with one of these is still the template's own.
    "template": "template, html theme, html 5 theme, bootstrap, generated using, generated by",
    "firm": "gmbh, inc, ltd, llc, corporation",
}
