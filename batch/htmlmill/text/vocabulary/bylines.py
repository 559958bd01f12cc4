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
    "січня, ocak, ledna, január, ianuarie, tammikuuta, ιανουαρίου, يناير, जनवरी",
    "february, feb, februar, février, févr, fév, febrero, febbraio, fevereiro, fev, februari, lutego, февраля, фев, "
    "лютого, şubat, února, február, februarie, helmikuuta, φεβρουαρίου, فبراير, फरवरी",
    "march, mar, märz, mär, mrz, mars, marzo, março, maart, marts, maret, marca, марта, березня, mart, března, "
    "március, martie, maaliskuuta, μαρτίου, مارس, मार्च",
    "april, apr, avril, avr, abril, abr, aprile, kwietnia, апреля, апр, квітня, nisan, dubna, április, aprilie, "
    "huhtikuuta, απριλίου, أبريل, अप्रैल",
    "may, mai, mayo, maggio, mag, maio, mei, maj, maja, мая, травня, mayıs, května, május, toukokuuta, μαΐου, مايو, मई",
    "june, jun, juni, juin, junio, giugno, giu, junho, czerwca, июня, червня, haziran, června, június, iunie, "
    "kesäkuuta, ιουνίου, يونيو, जून",
    "july, jul, juli, juillet, juil, julio, luglio, lug, julho, lipca, июля, липня, temmuz, července, július, iulie, "
    "heinäkuuta, ιουλίου, يوليو, जुलाई",
    "august, aug, août, agosto, ago, augustus, augusti, agustus, sierpnia, августа, авг, серпня, ağustos, srpna, "
    "augusztus, elokuuta, αυγούστου, أغسطس, अगस्त",
    "september, sep, sept, septembre, septiembre, settembre, set, setembro, września, сентября, сен, вересня, eylül, "
    "září, szeptember, septembrie, syyskuuta, σεπτεμβρίου, سبتمبر, सितंबर",
    "october, oct, oktober, okt, octobre, octubre, ottobre, ott, outubro, października, октября, окт, жовтня, ekim, "
    "října, október, octombrie, lokakuuta, οκτωβρίου, أكتوبر, अक्टूबर",
    "november, nov, novembre, noviembre, novembro, listopada, ноября, ноя, листопада, kasım, listopadu, noiembrie, "
    "marraskuuta, νοεμβρίου, نوفمبر, नवंबर",
    "december, dec, dezember, dez, décembre, déc, diciembre, dic, dicembre, dezembro, desember, grudnia, декабря, "
    "дек, грудня, aralık, prosince, decembrie, joulukuuta, δεκεμβρίου, ديسمبر, दिसंबर",
)
BETWEEN_PARTS = "st, nd, rd, th, er, of, de, del, 年, 月, 년, 월, tháng, năm"

# The words of bylines and datelines. The keys are members of `Word` in publication.pyx.
WORDS = {
    "by": "by, written by, posted by, published by, words by, story by, text by, article by, author, authors, "
    "author s, von, ein artikel von, ein beitrag von, text von, geschrieben von, verfasst von, veröffentlicht von, "
    "autor, autorin, autoren, autor in, par, écrit par, publié par, auteur, por, escrito por, publicado por, autora, "
    "di, scritto da, autore, door, geschreven door, av, af, skrivet av, skrevet af, przez, napisane przez, автор, "
    "авторы, yazar, yazan, oleh, penulis, ditulis oleh, tác giả, بقلم, 作者, 记者, 記者, 著者, 執筆者, 글쓴이, 작성자",
    "and": "and, und, et, y, e, en, och, og, i, и, і, ve, dan, và",
    "before_date": "on, at, in, am, le, el, il, op, em, den",
    "particle": "van, von, der, den, de, del, della, di, da, do, dos, das, du, la, le, el, al, bin, ben, ten, ter, zu",
    "posted": "published, posted, publication, first published, originally published, created, written, "
    "veröffentlicht, erstellt, publiziert, geschrieben, erschienen, publié, publicado, publicada, pubblicato, "
    "gepubliceerd, geplaatst, publicerad, opublikowano, опубликовано, yayınlanma, diterbitkan, 发布, 發布, 发表, 發表, "
    "公開, 投稿, 配信, 입력, 등록",
    # A date after one of these is not that of publication.
    "other_day": "updated, update, modified, edited, revised, reviewed, last published, last post, verified, checked, "
    "effective, expires, until, since, deadline, joined, registered, released, release, starts, ends, when, as of, "
    "today, aktualisiert, aktualisierung, geändert, bearbeitet, zuletzt, stand, bis, seit, ab, termin, mis à jour, "
    "mise à jour, modifié, actualizado, actualizada, actualización, aggiornato, aggiornamento, atualizado, "
    "bijgewerkt, uppdaterad, aktualizacja, обновлено, güncelleme, güncellendi, diperbarui, "
    "更新, 修改, 编辑, 注册, 수정, 업데이트",
    # A name after one of these is not the author's.
    "other_credit": "reviewed, edited, checked, verified, approved, translated, sponsored, presented, powered, photo, "
    "photos, photograph, photography, image, images, illustration, sort, sorted, filter, sold, foto, fotos, bild, "
    "übersetzt, präsentiert, updated, modified, answered, reply",
    # No part of a name that is read from the text: the interface's words and job titles.
    "not_name": "share, follow, subscribe, comment, comments, read, min, more, view, all, posts, about, profile, "
    "home, contact, email, twitter, facebook, linkedin, instagram, rss, print, save, category, categories, tags, "
    "date, title, name, topic, message, editor, writer, reporter, correspondent, contributor, columnist, senior, "
    "director, manager, founder, ceo, specialist, expert, analyst, the author, kommentar, kommentare, teilen, "
    "drucken, startseite, kontakt, redakteur, redakteurin, mehr, über, uhr, member, moderator, monday, tuesday, "
    "wednesday, thursday, friday, saturday, sunday",
    # What a CMS says if nobody is named.
    "nobody": "admin, administrator, administrador, administrateur, webmaster, super user, user, root, unknown, "
    "anonymous, anonym, guest, none, null, undefined, n a, default, name, author name, your name, test, false, true, "
    "editor, publisher, team, no author, anónimo, anonyme, 佚名, 管理员, 管理者, 未知",
    # A value with one of these credits the software or the site's builder.
    "maker": "wordpress, joomla, drupal, typo3, discuz, phpbb, vbulletin, bootstrap, webdesign, web design, "
    "werbeagentur, template, theme",
    "firm": "gmbh, inc, ltd, llc, corporation",
}
