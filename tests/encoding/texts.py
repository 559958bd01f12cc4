"""A sentence in each language, and the legacy encodings that its pages use."""

import webencodings

RUSSIAN = "Утром рыбаки вышли в море, а вечером вся семья занялась уловом."
JAPANESE = "明日は市場が休みなので、今日のうちに野菜と魚を買っておきます。"
CHINESE = "这家茶馆开在河边，每天早上都有很多老人来喝茶聊天。"
GERMAN = "Frische Brötchen für alle Gäste, die größeren kosten zwei Euro."
POLISH = "Śniadanie jest już gotowe, więc proszę usiąść przy stole i spróbować świeżego chleba."

SENTENCES = {
    GERMAN: "windows-1252 macintosh",
    "Le cœur de la ville est fermé à la circulation, l'entrée coûte 5 €.": "windows-1252 iso-8859-15",
    "Það er gott veður í dag og börnin eru úti að leika sér.": "windows-1252",
    POLISH: "iso-8859-2 windows-1250",
    "Příští týden začíná škola a děti se už těší na své kamarády.": "iso-8859-2 windows-1250",
    "A hétfői előadás után a hűvös kertben beszélgettünk a jövőről.": "iso-8859-2",
    "Yarın sabah çarşıya gidip taze balık ve yeşillik alacağız.": "windows-1254",
    "Šiandien turguje pirkome šviežios duonos, sūrio ir daržovių.": "windows-1257",
    RUSSIAN: "windows-1251 koi8-r ibm866 iso-8859-5 x-mac-cyrillic",
    "Її родина щоліта їздить до моря, де є тихі піщані пляжі.": "windows-1251 koi8-u",
    "Άνοιξε το παράθυρο για να μπει καθαρός αέρας στο δωμάτιο.": "iso-8859-7 windows-1253",
    "הילדים יצאו לשחק בגן אחרי שהגשם הפסיק לרדת.": "windows-1255",
    "ذهب الصيادون إلى البحر في الصباح وعادوا في المساء.": "windows-1256 iso-8859-6",
    "วันนี้อากาศดีมาก เราจะไปเดินเล่นที่ตลาดกับเพื่อน": "windows-874",
    JAPANESE: "shift_jis euc-jp iso-2022-jp",
    "오늘은 날씨가 좋아서 친구와 함께 시장에 다녀왔습니다.": "euc-kr",
    CHINESE: "gbk",
    "這家茶館開在河邊，每天早上都有很多老人來喝茶聊天。": "big5",
}
LEGACY = [(text, encoding) for text, encodings in SENTENCES.items() for encoding in encodings.split()]
IDS = [f"{encoding}-{number}" for number, (_, encoding) in enumerate(LEGACY)]


def page(text, label=None):
    meta = f'<meta charset="{label}">' if label else ""
    return f"<!DOCTYPE html><html><head>{meta}</head><body><p>{text}</p></body></html>"


def encode(text, encoding):
    known = webencodings.lookup(encoding)
    return text.encode(known.codec_info.name if known and known.name != "replacement" else encoding)
