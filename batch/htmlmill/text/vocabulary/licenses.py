"""The ids of Creative Commons licences, and the words that tell what a licence is for."""

# All that the SPDX License List 3.27 has. Only these few ports to a jurisdiction have an id of their own.
SPDX_IDS = (
    *(f"CC-{terms}-{version}" for terms in ("BY", "BY-SA", "BY-ND", "BY-NC", "BY-NC-SA", "BY-NC-ND")
      for version in ("1.0", "2.0", "2.5", "3.0", "3.0-DE", "4.0")),
    *("CC-BY-2.5-AU", "CC-BY-3.0-AT", "CC-BY-3.0-AU", "CC-BY-3.0-IGO", "CC-BY-3.0-NL", "CC-BY-3.0-US"),
    *("CC-BY-SA-2.0-UK", "CC-BY-SA-2.1-JP", "CC-BY-SA-3.0-AT", "CC-BY-SA-3.0-IGO", "CC-BY-NC-ND-3.0-IGO"),
    *("CC-BY-NC-SA-2.0-DE", "CC-BY-NC-SA-2.0-FR", "CC-BY-NC-SA-2.0-UK", "CC-BY-NC-SA-3.0-IGO"),
    *("CC-SA-1.0", "CC0-1.0", "CC-PDM-1.0", "CC-PDDC"),
)  # fmt: skip

# The words of a licence's URL or name. The keys of these tables are the members of enums in publication/licenses.pxi.
TERMS = {
    "commons": "cc, creative commons, creativecommons org, creativecommons org licenses",
    "by": "by, attribution",
    "nc": "nc, noncommercial, non commercial",
    "nd": "nd, noderivs, noderivatives, no derivatives, no derivative works",
    "sa": "sa, sharealike, share alike",
    "zero": "cc 0, creativecommons org publicdomain zero",
    "mark": "creativecommons org publicdomain mark, public domain mark",
    "dedication": "creativecommons org licenses publicdomain",
}

SUBJECTS = {
    # With one of these, a page speaks of itself wherever it does so.
    "this_page": "this work, this article, this post, this text, this page, this document, this book, this story, "
    "this site, this website, this blog, this wiki, this content, this tutorial, open access article, "
    "original article, otherwise noted, otherwise stated, otherwise specified, dieses werk, dieser text, "
    "dieser artikel, dieser beitrag, dieser seite, dieser website, dieses blog, nicht anders, cette œuvre, "
    "cette oeuvre, cet article, ce site, ce texte, esta obra, este obra, este artículo, este trabajo, este sitio, "
    "este trabalho, este artigo, quest'opera, questo articolo, dit werk, dit artikel, ten utwór, detta verk, "
    "это произведение, эта статья, 本作品, 本文, 本站, 本博客, 本著作, この作品, この記事, 이 저작물",
    "text": "text, texts, content, contents, article, articles, posts, entries, documentation, contributions, "
    "texte, inhalt, inhalte, artikel, beiträge, textes, contenu, contenus, texto, textos, contenido, contenidos, "
    "conteúdo, testo, testi, contenuti, tekst, inhoud, treść, treści, текст, материалы, 文字, 文章, 内容, "
    "テキスト, コンテンツ",
    "site": "site, website, blog, weblog, wiki, webseite, sitio, sito, сайт",
    "other_work": "photo, photos, photograph, photographs, photographer, image, images, picture, pictures, "
    "illustration, illustrations, icon, icons, logo, music, song, video, font, fonts, theme, template, templates, "
    "design, map, maps, code, flickr, wikimedia commons, openstreetmap, foto, fotos, bild, bilder, titelbild, "
    "beitragsbild, bildquelle, bildnachweis, grafik, musik, karte, kartendaten, photographie, musique, imagen, "
    "imágenes, fotografía, imagem, imagens, immagine, immagini, afbeelding, zdjęcie, zdjęcia, фото, изображение, "
    "图片, 照片, 圖片, 写真, 画像, 사진, comments, kommentare, commentaires, comentarios, comentários, commenti, "
    "комментарии, 评论, コメント, data, dataset, datasets, database, metadata, article metadata, daten, metadaten, "
    "wetterdaten, données, métadonnées, datos, metadatos, dados, dati, данные, 数据, データ, emoji, emojis, twemoji, "
    "graphics, artwork, avatars, sounds, audio, videos, software",
}

CUES = {
    "credits": "by, from, via, courtesy, von, par, por, door",
    "claims": "is, are, ist, sind, steht, stehen, est, sont, está, están, estão, valt, copyright, written by, "
    "published by, posted by, created by, powered by, cc by, commons by",
    "denies": "not licensed, not released, not published, not available, not covered, not under, no longer, "
    "isn t, aren t, nicht unter, nicht mehr unter, nicht lizenziert, pas sous, no está bajo, no están bajo, "
    "não está licenciado, non è distribuito, niet onder",
}
