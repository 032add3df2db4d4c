"""How to write characters with the commands and fonts that every LaTeX has."""

_TEXT = {
    **{special: "\\" + special for special in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",  # in some languages it starts a command
    # At the start of a row, these two would be read as arguments of the \\ before it.
    "[": "{[}",
    "*": "{*}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "…": r"\dots{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ı": r"\i{}",
}

#: Each symbol is followed by the name of its command.
_SYMBOLS = """
    α alpha  β beta  γ gamma  δ delta  ε varepsilon  ϵ epsilon  ζ zeta  η eta  θ theta  ϑ vartheta  ι iota
    κ kappa  λ lambda  μ mu  ν nu  ξ xi  π pi  ϖ varpi  ρ rho  ϱ varrho  σ sigma  ς varsigma  τ tau
    υ upsilon  φ varphi  ϕ phi  χ chi  ψ psi  ω omega
    Γ Gamma  Δ Delta  Θ Theta  Λ Lambda  Ξ Xi  Π Pi  Σ Sigma  Υ Upsilon  Φ Phi  Ψ Psi  Ω Omega
    ∅ emptyset  ∞ infty  ℵ aleph  ℓ ell  ∂ partial  ∇ nabla  ∀ forall  ∃ exists  ¬ neg  ⊤ top  ⊥ bot
    ∈ in  ∉ notin  ∋ ni  ⊂ subset  ⊃ supset  ⊆ subseteq  ⊇ supseteq  ∪ cup  ∩ cap  ∖ setminus
    ∧ wedge  ∨ vee  ⊕ oplus  ⊗ otimes  × times  ÷ div  ± pm  ∓ mp  · cdot  ⋅ cdot  ∘ circ  • bullet
    ∗ ast  ⋆ star  † dagger  ‡ ddagger  △ triangle  √ surd  ✓ surd  ∑ sum  ∏ prod  ∣ mid  ∥ parallel
    ≤ leq  ≥ geq  ≠ neq  ≈ approx  ≡ equiv  ∼ sim  ≅ cong  ≺ prec  ≻ succ  ⟨ langle  ⟩ rangle
    ⌊ lfloor  ⌋ rfloor  ⌈ lceil  ⌉ rceil  → rightarrow  ← leftarrow  ↔ leftrightarrow  ↑ uparrow
    ↓ downarrow  ⇒ Rightarrow  ⇐ Leftarrow  ⇔ Leftrightarrow  ↦ mapsto
    ♠ spadesuit  ♡ heartsuit  ♢ diamondsuit  ♣ clubsuit  ♭ flat  ♯ sharp
""".split()  # noqa: SIM905
COMMANDS = dict(zip(_SYMBOLS[::2], _SYMBOLS[1::2], strict=True))
_MATH = {
    **{symbol: "\\" + name for symbol, name in COMMANDS.items()},
    "−": "-",
    "′": r"{}^\prime",
    "°": r"{}^\circ",
}
_GREEK_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))

CHARACTERS = _TEXT | _GREEK_LIKE_LATIN | {c: rf"\ensuremath{{{math}}}" for c, math in _MATH.items()}

#: The command for each combining accent.
ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": r"\`",
    "\N{COMBINING ACUTE ACCENT}": r"\'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": r"\^",
    "\N{COMBINING TILDE}": r"\~",
    "\N{COMBINING MACRON}": r"\=",
    "\N{COMBINING BREVE}": r"\u",
    "\N{COMBINING DOT ABOVE}": r"\.",
    "\N{COMBINING DIAERESIS}": r"\"",
    "\N{COMBINING RING ABOVE}": r"\r",
    "\N{COMBINING DOUBLE ACUTE ACCENT}": r"\H",
    "\N{COMBINING CARON}": r"\v",
    "\N{COMBINING DOT BELOW}": r"\d",
    "\N{COMBINING CEDILLA}": r"\c",
}

#: The command for each of Unicode's styles, as in x₁, x² and ℕ.
SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript", "<font>": r"\textbf"}
