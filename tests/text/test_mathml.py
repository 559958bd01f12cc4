"""MathML that has no TeX of its own is written as TeX."""

import re

import pytest

import htmlmill


def expand(markup):
    """Makes a token of each word between the tags: "x" is an <mi>, "2" an <mn>, and "+" an <mo>."""

    def token(word):
        tag = "mn" if word[0].isdigit() else "mi" if word.isalpha() else "mo"
        return f"<{tag}>{word}</{tag}>"

    parts = re.split(r"(<(?:m[ions]|mtext)\b.*?</m\w+>|<[^>]*>)", markup)
    return "".join(part if part.startswith("<") else "".join(map(token, part.split())) for part in parts)


TABLE = "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>x + 1</mtd></mtr></mtable>"
CELLS = r"1 & 2 \\ 3 & x+1"
STACK = "<mfrac linethickness=0pt>n k</mfrac>"
FORMULAS = {
    "<mfrac>1 <mrow>x + 2</mrow></mfrac>": r"\frac{1}{x+2}",
    "<mfrac linethickness=0.5pt>1 2</mfrac>": r"\frac{1}{2}",
    "2 &#x2064; <mfrac>3 4</mfrac>": r"2\frac{3}{4}",
    "2 &#x2062; 3 &#x2062; x &#x2062; <mfrac>1 2</mfrac>": r"2\cdot 3x\cdot\frac{1}{2}",
    "2 &#x2062; <mn>.5</mn> &#x2062; <mn>-3</mn>": r"2\cdot.5\cdot-3",
    "<apply><power/><cn>-2</cn><cn type=rational>1<sep/>2</cn></apply>": "(-2)^{1/2}",
    "<apply><and/><apply><or/>a b</apply>c</apply>": r"(a\vee b)\wedge c",
    "<apply><in/>x<naturalnumbers/></apply> <set>1 2</set>": r"x\in\mathbb{N}\operatorname{set}(1,2)",
    "<apply><eq/>y<apply><times/>2<apply><plus/>a b</apply></apply></apply>": r"y=2\cdot(a+b)",
    "<apply><minus/>a<apply><minus/>b<apply><minus/><pi/></apply></apply></apply>": r"a-(b-(-\pi))",
    "<apply><divide/><apply><power/><apply><sin/>x</apply>2</apply><apply><root/>y</apply></apply>": (
        r"\frac{(\sin(x))^{2}}{\sqrt{y}}"
    ),
    "<apply>f x y</apply> + <apply><floor/>z</apply>": r"f(x,y)+\operatorname{floor}(z)",
    "( <mfrac>n k</mfrac> )": r"(\frac{n}{k})",
    f"a ( {STACK} ) b": r"a\binom{n}{k}b",
    f"<mfenced>{STACK}</mfenced>": r"\binom{n}{k}",
    f"<mrow><mrow>(</mrow><mstyle>{STACK}</mstyle><mrow>)</mrow></mrow>": r"\binom{n}{k}",
    f"[ {STACK} ]": r"[\genfrac{}{}{0pt}{}{n}{k}]",
    "<msqrt><msup>b 2</msup> − 4 a c</msqrt>": r"\sqrt{b^{2}-4ac}",
    "<mroot>x 3</mroot>": r"\sqrt[3]{x}",
    "<msubsup>∫ 0 ∞</msubsup> f <mi mathvariant=normal>d</mi> x": r"\int_{0}^{\infty}f\mathrm{d}x",
    "<msup><mrow>a + b</mrow> 2</msup>": "{a+b}^{2}",
    "<msup><mrow>( a + b )</mrow> 2</msup>": "(a+b)^{2}",
    "<msup><msup>a b</msup> c</msup>": "{a^{b}}^{c}",
    "<msup>f ′</msup> <msup>90 °</msup>": r"f'90^{\circ}",
    "<msub><mi></mi> 2</msub>": "{}_{2}",
    "<mmultiscripts>C <none/> + <mprescripts/> 6 14</mmultiscripts>": "{}_{6}^{14}C^{+}",
    "<munderover>∑ <mrow>i = 1</mrow> n</munderover> i": r"\sum_{i=1}^{n}i",
    "<munder><mo>lim</mo> <mrow>x → 0</mrow></munder> sin &#x2061; x": r"\lim_{x\to 0}\sin x",
    "<mover>x ^</mover> <msub><mover>v →</mover> 0</msub> <mover>z ¯</mover>": r"\hat{x}\vec{v}_{0}\overline{z}",
    "<munder><munder><mrow>a b</mrow> ⏟</munder> n</munder>": r"\underbrace{ab}_{n}",
    "<munderover>→ a b</munderover>": r"\overset{b}{\underset{a}{\to}}",
    TABLE: rf"\begin{{matrix}} {CELLS} \end{{matrix}}",
    f"A = [ {TABLE} ] v": rf"A=\begin{{bmatrix}} {CELLS} \end{{bmatrix}}v",
    f"<mfenced open=| close=|>{TABLE}</mfenced>": rf"\begin{{vmatrix}} {CELLS} \end{{vmatrix}}",
    f"<mrow>{{ {TABLE}</mrow>": rf"\begin{{cases}} {CELLS} \end{{cases}}",
    f"<mfenced open={{ close=''>{TABLE}</mfenced>": rf"\begin{{cases}} {CELLS} \end{{cases}}",
    "<mtable><mlabeledtr><mtd>7</mtd><mtd>a</mtd></mlabeledtr></mtable>": r"\begin{matrix} a \qquad 7 \end{matrix}",
    "<mfenced>a b</mfenced>": "(a,b)",
    "<mfenced open=&#x27E8; close=} separators='; |'>a b c d</mfenced>": r"\langle a;b|c|d\}",
    "<menclose notation=box>x</menclose>": r"\boxed{x}",
    "α x ≤ 5 % ∈ ℝ ⊞ 𝐯 𝑥": r"\alpha x\leq 5\%\in\mathbb{R}⊞\mathbf{v}x",
    "<mstyle mathvariant=bold>F</mstyle> = mass <mo>mod</mo> 2": r"\mathbf{F}=\mathrm{mass}\operatorname{mod}2",
    "x <mtext>&nbsp;if a_1 costs $2 </mtext> <mspace width=1em /> y": r"x\text{ if a\_1 costs \$2 }\quad y",
    "<mtext>a <b>bold</b> word</mtext>": r"\text{a bold word}",
    "a <mphantom>+ b</mphantom>": "a",
    "<semantics><msup>x 2</msup><annotation-xml><apply><ci>x</ci></apply></annotation-xml></semantics>": "x^{2}",
    "<mfrac>a b c</mfrac><msup>d</msup>": "abcd",
}


@pytest.mark.parametrize(("markup", "tex"), FORMULAS.items())
def test_formula(text, markdown, markup, tex):
    page = f"<p>So <math>{expand(markup)}</math> holds."
    assert text(page) == f"So {tex} holds."
    assert markdown(page) == f"So ${tex}$ holds."


def test_elements_may_have_a_prefix(markdown):
    fraction = "<m:mfrac>\n <m:mi> a </m:mi>\n <m:mn>2</m:mn>\n</m:mfrac><m:mspace width='0'/>"
    assert markdown(f"<p><m:math display=block>{fraction}</m:math>") == r"$$\frac{a}{2}$$"


def test_a_deep_formula_keeps_its_symbols(text):
    assert text("<math>" + "<msqrt><mi>x</mi>" * 400).count("x") == 400


@pytest.mark.parametrize(
    ("alttext", "expected"),
    [("a over b", r"\frac{a}{b}"), ("No alternative text available", r"\frac{a}{b}"), ("a / b", "a / b")],
)
def test_an_alttext_in_words_gives_way_to_the_formula(alttext, expected):
    assert htmlmill.convert(f'<math alttext="{alttext}">{expand("<mfrac>a b</mfrac>")}</math>').text == expected
