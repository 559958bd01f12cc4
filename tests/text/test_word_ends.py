"""Where two texts touch across a tag."""

import pytest

APART = {
    "generated classes": ("<div><span class='a1 HlZ_Tf'>KEEL</span><span class=b2>ROPE</span></div>", "KEEL ROPE"),
    "<wbr> after a link": ("<a href=/a>High</a><wbr><span class=stab>Tide</span>", "High Tide"),
    "menu": ("<nav><a href=/>Home</a><a href=/s>Shop</a><a href=/c>contact</a></nav>", "Home Shop contact"),
    "script links": ("<a href=#>edit</a><a href=#>delete</a>", "edit delete"),
    "pager": ("<a href=?1>1</a><a href=?2>2</a><span class=current>3</span><a href=?4>Next</a>", "1 2 3 Next"),
    "index": ("<a href=#a>A</a><a href=#b>B</a><a href=#c>C</a>", "A B C"),
    "hashtags": ("<div><a href=/a>#boats</a><a href=/b>#tides</a></div>", "#boats #tides"),
    "Russian": ("<a href=/a>новости</a><a href=/b>погода</a>", "новости погода"),
    "Chinese menu": ("<div><a href=/a>首页</a><a href=/b>新闻</a></div>", "首页 新闻"),
    "buttons": ("<button>yes</button><button>no</button>or", "yes no or"),
    "tabs": ("<div><span role=tab>npm</span><span role=tab>yarn</span></div>", "npm yarn"),
    "labels": ("<label><input type=radio>small</label><label><input type=radio>large</label>", "small large"),
    "field": ("Page<input name=p>of nine", "Page of nine"),
    "badge": ("<p>Inbox<span class='badge bg-primary'>4</span>", "Inbox 4"),
    "chips": ("<span class=MuiChip-label>oak</span><span class=MuiChip-label>ash</span>", "oak ash"),
    "flex row": ("<div class='flex gap-2'><span>oak</span><span>ash</span></div>", "oak ash"),
    "margin": ("<div>Sale<span class='ml-2 text-xs'>today</span></div>", "Sale today"),
    "stacked": ("<span class=block>fresh bread</span><span class=block>every day</span>", "fresh bread every day"),
    "name and value": ("<div><span class=k>Material</span><span class=v>Beech</span></div>", "Material Beech"),
    "with a colon": ("<div><span class=k>Depth:</span><span class=v>4 m</span></div>", "Depth: 4 m"),
    "bare spans": ("<div><span>Material</span><span>Beech</span></div>", "Material Beech"),
    "custom elements": ("<x-tag>oak</x-tag><x-note>Felled</x-note>", "oak Felled"),
    "date": ("<div><span class=by>Ann</span><time>3 May</time></div>", "Ann 3 May"),
    "two prices": ("<div><span class=now>€25</span><span class=then>€49</span></div>", "€25 €49"),
    "side note": ("<p>cast<span class=marginnote>in iron</span>and hung", "cast in iron and hung"),
    "for screen readers": ("<a href=/a>Read more<span class=sr-only>about tides</span></a>", "Read more about tides"),
    "icon between": ("<div>wind<svg><path/></svg>rain<i class='fa fa-sun'></i>sun</div>", "wind rain sun"),
}
WHOLE = {
    "<wbr>": ("<div><span>high</span><wbr><span class=a><span>Tide</span></span></div>", "highTide"),
    "drop cap": ("<p><span class=first>T</span><span class=rest>he tide</span>", "The tide"),
    "capitals after a drop cap": ("<div><span class=big>T</span><span class=caps>HE TIDE</span></div>", "THE TIDE"),
    "mark": ("<div><mark>Java</mark>Script and Type<mark class=m>Script</mark></div>", "JavaScript and TypeScript"),
    "search hit": ("<div><span class=hit>Power</span>Point <span>Git</span>Hub</div>", "PowerPoint GitHub"),
    "plural": ("<p><a href=/a>boat</a>s and <a href=/b>oar</a><span>s</span>", "boats and oars"),
    "link cut in two": ("<p><a href=/c>Con</a><a href=/c>tact</a>", "Contact"),
    "animated letters": (
        "".join(f"<span class=c{n} style=display:inline-block>{c}</span>" for n, c in enumerate("McKay")),
        "McKay",
    ),
    "letters in a row": ("<div class=flex><span>T</span><span>I</span><span>D</span><span>E</span></div>", "TIDE"),
    "counter": ("<span class=d>2</span><span class=d>0</span><span class=d>4</span>", "204"),
    "Word": ("<span class='TextRun a'>Power</span><span class='TextRun b'>Point</span>", "PowerPoint"),
    "Google Docs": ("<p><span class=c1>har</span><span class=c4>bour</span>", "harbour"),
    "one style twice": ("<div><span class=s1>har</span><span class=s1>bour</span></div>", "harbour"),
    "price": ("<span class=sign>$</span><span class=whole>19</span><span class=cents>.99</span>", "$19.99"),
    "unit": ("<span class=n>40</span><span class=unit>%</span>, 1<sup class=o>st</sup>", "40%, 1st"),
    "brackets": ("(<a href=/a>map</a>)<a href=/b>,</a> “<a href=/c>so</a>”", "(map), “so”"),
    "footnote": ("<p>Tides<sup class=reference><a href=#n>[1]</a></sup> rise", "Tides[1] rise"),
    "signature": ("<dt class='sig py'><span class=a>os.</span><span class=b>PathLike</span>(p)", "os.PathLike(p)"),
    "break opportunity": ("<div><span class=n>Enter<wbr>Guard</span></div>", "EnterGuard"),
    "comment": ("<span class=a>Mc<!-- -->Kay</span>", "McKay"),
    "Japanese links": ("<p><a href=/a>東京</a><a href=/b>大学</a>にある", "東京大学にある"),
    "Thai": ("<div><span class=a>วัน</span><span class=b>นี้</span></div>", "วันนี้"),
    "Korean particle": ("<div><span class=name>서울</span>은 <a href=/a>Java</a>를</div>", "서울은 Java를"),
    "Hindi": ("<div><span class=a>क</span><span class=b>िताब</span></div>", "किताब"),
    "elision": ("<div><span class=a>l'</span><a href=/a>Europe</a> d’<a href=/b>Arc</a></div>", "l'Europe d’Arc"),
    "compound": ("<div><span class=a>Nord-</span><span class=b>Ostsee</span></div>", "Nord-Ostsee"),
}


@pytest.mark.parametrize("name", APART)
def test_neighbours_are_separate_words(name, both_formats):
    assert both_formats(APART[name][0]) == APART[name][1]


@pytest.mark.parametrize("name", WHOLE)
def test_a_word_stays_whole(name, both_formats):
    assert both_formats(WHOLE[name][0]) == WHOLE[name][1]


def test_code_tokens_stay_whole(markdown):
    assert markdown("<code><a href=/a>Tide</a><span class=t>Table</span></code>", links=False) == "`TideTable`"
    assert markdown("<a href=/a>Map</a><a href=/b>Log</a>") == "[Map](/a) [Log](/b)"
