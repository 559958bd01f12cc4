"""How MathML's elements and characters are written in TeX, as data."""

import unicodedata

# The keys are the members of `MathKind` in record/mathml.pxi. Any other element is a row of its children.
ELEMENTS = {
    "identifier": "mi ci",
    "number": "mn cn",
    "operator": "mo",
    "text": "mtext",
    "string": "ms",
    "space": "mspace",
    "fraction": "mfrac",
    "square_root": "msqrt",
    "root": "mroot",
    "sub": "msub",
    "sup": "msup",
    "sub_sup": "msubsup",
    "under": "munder",
    "over": "mover",
    "under_over": "munderover",
    "multiscripts": "mmultiscripts",
    "prescripts": "mprescripts",
    "table": "mtable",
    "labelled_row": "mlabeledtr",
    "table_row": "mtr",
    "fenced": "mfenced",
    "enclosed": "menclose",
    "choice": "maction semantics",
    "application": "apply reln",
    "collection": "set list interval vector matrix matrixrow piecewise piece otherwise lambda",
    "annotation": "annotation",
    "unseen": "annotation-xml mphantom script style",
}


def _pairs(table: str) -> dict[str, str]:
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# A character that is not here stands for itself.
SYMBOLS = dict.fromkeys("\u2061\u2062\u2063\u2064\ufe00\ufe0e\ufe0f", "") | _pairs(r"""
    # \#  $ \$  % \%  & \&  _ \_  { \{  } \}  \ \backslash  ^ \wedge  ~ \sim
    − -  ‐ -  – -  ∗ *  ∕ /  ⁄ /  ∶ :  ′ '  ″ ''  ‴ '''  ’ '  ° ^{\circ}  ≔ :=
    α \alpha  β \beta  γ \gamma  δ \delta  ϵ \epsilon  ε \varepsilon  ζ \zeta  η \eta  θ \theta  ϑ \vartheta  ι \iota
    κ \kappa  λ \lambda  μ \mu  µ \mu  ν \nu  ξ \xi  π \pi  ϖ \varpi  ρ \rho  ϱ \varrho  σ \sigma  ς \varsigma  τ \tau
    υ \upsilon  ϕ \phi  φ \varphi  χ \chi  ψ \psi  ω \omega  Γ \Gamma  Δ \Delta  ∆ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi
    Π \Pi  Σ \Sigma  Υ \Upsilon  Φ \Phi  Ψ \Psi  Ω \Omega
    ± \pm  ∓ \mp  × \times  ÷ \div  · \cdot  ⋅ \cdot  ∘ \circ  ∙ \bullet  • \bullet  ⋆ \star  † \dagger  ⊕ \oplus
    ⊖ \ominus  ⊗ \otimes  ⊙ \odot  ∩ \cap  ∪ \cup  ∖ \setminus  ∧ \wedge  ∨ \vee  ¬ \neg
    ≤ \leq  ⩽ \leq  ≥ \geq  ⩾ \geq  ≠ \neq  ≈ \approx  ≡ \equiv  ∼ \sim  ≃ \simeq  ≅ \cong  ∝ \propto  ≪ \ll  ≫ \gg
    ≺ \prec  ≻ \succ  ⪯ \preceq  ⪰ \succeq  ∈ \in  ∉ \notin  ∋ \ni  ⊂ \subset  ⊃ \supset  ⊆ \subseteq  ⊇ \supseteq
    ⊥ \perp  ⟂ \perp  ⊤ \top  ∥ \parallel  ∣ \mid  ∤ \nmid  ⊢ \vdash  ⊨ \models
    → \to  ← \leftarrow  ↔ \leftrightarrow  ⇒ \Rightarrow  ⇐ \Leftarrow  ⇔ \Leftrightarrow  ↦ \mapsto  ↑ \uparrow
    ↓ \downarrow  ⟶ \longrightarrow  ⟵ \longleftarrow  ⟹ \Longrightarrow  ⟺ \Longleftrightarrow  ↪ \hookrightarrow
    ⇌ \rightleftharpoons
    ∑ \sum  ∏ \prod  ∐ \coprod  ∫ \int  ∬ \iint  ∭ \iiint  ∮ \oint  ⋂ \bigcap  ⋃ \bigcup  ⋀ \bigwedge  ⋁ \bigvee
    ⨁ \bigoplus  ⨂ \bigotimes
    ∞ \infty  ∂ \partial  ∇ \nabla  ∀ \forall  ∃ \exists  ∄ \nexists  ∅ \emptyset  ℵ \aleph  ℏ \hbar  ℓ \ell  ℘ \wp
    ℜ \Re  ℑ \Im  ∠ \angle  △ \triangle  □ \square  √ \surd  ∴ \therefore  ∵ \because  ℎ h  ⅆ d  ⅇ e  ⅈ i
    … \ldots  ⋯ \cdots  ⋮ \vdots  ⋱ \ddots  ⟨ \langle  ⟩ \rangle  〈 \langle  〉 \rangle  ‖ \Vert  ⌊ \lfloor  ⌋ \rfloor
    ⌈ \lceil  ⌉ \rceil
""") | {"\u2329": r"\langle", "\u232a": r"\rangle", "\u2126": r"\Omega"}  # fmt: skip
# Within \text.
ESCAPES = _pairs(r"# \#  $ \$  % \%  & \&  _ \_  { \{  } \}  \ \textbackslash{}  ^ \^{}  ~ \~{}")

# Under and over these, scripts are limits.
LARGE_OPERATORS = "∑∏∐∫∬∭∮⋂⋃⋀⋁⨁⨂"
FUNCTIONS = (
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max "
    "min Pr sec sin sinh sup tan tanh"
)

# The characters that draw each accent.
OVER = {
    "hat": "^ˆ\u0302",
    "tilde": "~˜∼\u0303",
    "overline": "¯‾―−_ˉ\u0304\u0305",
    "vec": "→⇀\u20d7",
    "overleftarrow": "←\u20d6",
    "overleftrightarrow": "↔\u20e1",
    "dot": "˙.\u0307",
    "ddot": "¨\u0308",
    "check": "ˇ\u030c",
    "breve": "˘\u0306",
    "acute": "´ˊ\u0301",
    "grave": "`ˋ\u0300",
    "overbrace": "⏞︷",
}
UNDER = {"underline": "_¯‾―−\u0332", "underbrace": "⏟︸"}

# By the fences around a table.
MATRICES = {
    ("(", ")"): "pmatrix",
    ("[", "]"): "bmatrix",
    ("{", "}"): "Bmatrix",
    ("|", "|"): "vmatrix",
    ("∣", "∣"): "vmatrix",
    ("‖", "‖"): "Vmatrix",
    ("∥", "∥"): "Vmatrix",
    ("{", ""): "cases",
}
# By the `notation` of <menclose>.
ENCLOSURES = _pairs(
    "radical sqrt  box boxed  roundedbox boxed  circle boxed  top overline  bottom underline  longdiv overline  "
    "updiagonalstrike cancel  downdiagonalstrike cancel  horizontalstrike cancel"
)
# By `mathvariant`.
FONTS = _pairs(
    "bold mathbf  bold-italic boldsymbol  double-struck mathbb  script mathcal  bold-script mathcal  fraktur mathfrak  "
    "bold-fraktur mathfrak  sans-serif mathsf  monospace mathtt"
)

# Content MathML's operators, from those that bind least. Any other is written as a function of its arguments.
INFIXES = [
    _pairs(r"implies \Rightarrow  equivalent \equiv  and \wedge  or \vee"),
    _pairs(r"eq =  neq \neq  lt <  gt >  leq \leq  geq \geq  approx \approx  in \in  notin \notin  subset \subseteq"),
    _pairs(r"plus +  minus -  union \cup  intersect \cap  setdiff \setminus"),
    _pairs(r"times \cdot  compose \circ  rem \bmod"),
]
CONSTANTS = _pairs(
    r"pi \pi  infinity \infty  exponentiale e  imaginaryi i  emptyset \emptyset  reals \mathbb{R}  integers \mathbb{Z} "
    r"rationals \mathbb{Q}  naturalnumbers \mathbb{N}  complexes \mathbb{C}  primes \mathbb{P}  eulergamma \gamma "
    r"true \top  false \bot  notanumber \mathrm{NaN}"
)


def styled_letters() -> dict[str, str]:
    """Unicode's mathematical letters and digits, which MathML Core has in place of `mathvariant`."""
    letters = {}
    for styled in map(chr, [*range(0x2102, 0x2135), *range(0x1D400, 0x1D800)]):
        if unicodedata.decomposition(styled).startswith("<font>"):
            name = unicodedata.name(styled).lower().replace("black-letter", "fraktur").replace("d italic", "d-italic")
            plain = unicodedata.normalize("NFKC", styled)
            fonts = [FONTS[word] for word in name.split() if word in FONTS]
            tex = SYMBOLS.get(plain, plain)
            letters[styled] = f"\\{fonts[-1]}{{{tex}}}" if fonts else tex
    return letters
