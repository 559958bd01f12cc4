"""What sites write on their furniture, in some twenty languages.

A phrase is one word, or two joined by "_". Only a word's first six letters count, in lower case, which covers most
endings. A Chinese or Japanese character is a word. The models learn what a kind of phrase means from the languages
that they are trained on, and so know it in the others. Run `make train` after a change.
"""

PHRASES = {
    "advert": """advertisement ad ads sponsored anzeige werbung publicité publicidad pubblicità publicidade advertentie
        reklama reklam reklame reklamy annons annonse mainos hirdetés inzerce iklan реклама διαφήμιση إعلان विज्ञापन
        广_告 廣_告 広_告 광고 continues_below continue_abajo""",
    "related": """related read_also also_read read_next see_more also_like more_from more_on more_stories most_read
        most_popular popular_posts recent_posts latest_news latest_posts recommended trending don_miss also_bought
        also_viewed similar_posts similar_items ähnliche lesen_sie auch_interessant mehr_zum zum_thema meistgelesen
        weitere_artikel neueste_beiträge lire_aussi lire_également même_sujet similaires relacionadas lee_también
        lea_también puede_interesar leia_também leia_mais veja_também leggi_anche correlati lees_ook lees_meer
        gerelateerde les_også læs_også läs_också läs_mer lue_myös czytaj_także czytaj_też czytaj_również zobacz_także
        zobacz_też zobacz_również przeczytaj polecamy polecane podobne najnowsze čtěte_také související kapcsolódó
        citește_și ilgili_haberler baca_juga читайте похожие по_теме смотрите_также популярное рекомендуем διαβάστε
        δείτε_επίσης σχετικά_άρθρα δημοφιλή ειδήσεις_σήμερα اقرأ_أيضا 相_关 相_關 推_荐 推_薦 延_伸 热_门 熱_門 関_連
        관련기사""",
    "more": """read_more continue_reading learn_more view_all see_all show_more load_more weiterlesen mehr_erfahren
        la_suite leer_más leggi_tutto czytaj_więcej czytaj_dalej подробнее читать_далее περισσότερα 更_多 详_细 详_情
        全_文 続_き 더보기""",
    "share": """share share_this follow_us facebook twitter tweet whatsapp linkedin pinterest instagram telegram digg
        google_news teilen folgen_sie partager compartir compartilhe condividi delen udostępnij podziel obserwuj sdílet
        paylaş bagikan поделиться подписывайтесь μοιραστείτε κοινοποίηση ακολουθήστε شارك 分_享 关_注 微_信 扫_码 シ_ェ
        공유 print_this drucken drukuj wyślij распечатать для_печати εκτύπωση 打_印 收_藏""",
    "signup": """newsletter subscribe sign_up sign_in log_in login inbox your_email donate abonnieren anmelden
        registrieren abonnez suscríbete assine iscriviti nieuwsbrief zapisz_się zaloguj prenumerata подпишитесь рассылка
        войти εγγραφή εγγραφείτε اشترك 订_阅 訂_閱 登_录 注_册 登_録 구독""",
    "comment": """comments responses_to thoughts_on leave_a trackback pingback kommentare comentarios reacties
        komentarze komentáře hozzászólás yorumlar комментарии коментарі σχόλια σχόλιο تعليقات 评_论 評_論 留_言 跟_帖
        コ_メ 댓글""",
    "reply": """reply replies quote says said wrote permalink antworten zitieren zitat sagt schrieb répondre citer
        responder rispondi odpowiedz cytuj pisze ответить цитата пишет απάντηση 回_复 回_覆 引_用 返_信 답글""",
    "member": """joined posts member messages location reputation registriert beiträge mitglied inscrit mensajes posty
        dołączył сообщений регистрация δημοσιεύσεις 积_分 帖_子 会_员""",
    "consent": """cookie privacy_policy consent datenschutz einwilligung einverstanden externe_inhalte confidentialité
        privacidad prywatności ciasteczka zgodę конфиденциальности персональных απορρήτου 隐_私 隱_私 javascript
        your_browser""",
    "legal": """© copyright rights_reserved powered_by generated_by generated_on created_using built_with terms_of
        affiliate disclaimer impressum rechte_vorbehalten droits_réservés derechos_reservados direitos_reservados
        riproduzione_riservata prawa_zastrzeżone права_защищены δικαιώματος 版_权 版_權 声_明 转_载 無_断 무단""",
    "paging": """prev previous next up home back_to to_top skip_to older newer zurück weiter vorherige nächste nach_oben
        précédent suivant anterior siguiente próximo precedente successivo vorige volgende poprzedni następny назад пред
        след далее наверх предыдущая следующая προηγούμενο επόμενο 上_一 下_一 返_回 首_页 前_へ 次_へ 이전 다음""",
    "credit": """photo image credit getty reuters afp shutterstock source foto fot bild quelle dpa fuente fonte źródło
        zdjęcie фото источник φωτογραφία πηγή 来_源 來_源 编_辑 編_輯 责_编 写_真 사진""",
    "byline": """by posted published updated written_by min_read author about_the von veröffentlicht aktualisiert autor
        publié publicado pubblicato opublikowano aktualizacja автор опубликовано δημοσίευση 作_者 发_布 发_表 時_間
        时_间 입력""",
    "labels": """tags tagged category filed labels topics archives schlagwörter kategorie themen étiquettes etiquetas
        tagi теги метки рубрика ετικέτες 标_签 標_籤 分_类 タ_グ 태그""",
    "purchase": """cart basket buy_now in_stock shipping delivery returns wishlist checkout warenkorb versand panier
        livraison carrito envío carrello koszyka dostawa корзину доставка καλάθι 购_物 カ_ー""",
    "review": """reviews rating stars verified helpful customers bewertungen avis reseñas opiniones recensioni opinie
        отзывы αξιολογήσεις 评_价 レ_ビ""",
    "faq": "faq faqs frequently questions häufige preguntas domande pytania вопросы ερωτήσεις 常_见",
    "facts": """description specifications specs details features dimensions materials ingredients overview weight
        about_this beschreibung technische caractéristiques descripción opis specyfikacja описание характеристики
        περιγραφή χαρακτηριστικά 规_格 参_数 仕_様""",
}

# What a box is for often stands in its first line.
BOX_LABELS = ("related", "signup", "comment", "review", "faq", "facts")


def mask(*names: str) -> int:
    """The bits that stand for these kinds of phrase in compiled code."""
    return sum(1 << list(PHRASES).index(name) for name in names)
