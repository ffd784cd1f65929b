"""Reads the words that point at content, such as "the last two rows" or "le dossier Photos"."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple

from deskhand.language.clauses import QUOTED, Clause, unquoted
from deskhand.language.goals import Language
from deskhand.language.numbers import in_digits

Unit = Literal["heading", "paragraph", "line", "sentence", "word"]


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Every list has English, German, Spanish, French and Portuguese, in lower case and without accents.
GLUE = vocabulary(
    """the a an my this that of in on at for with from to through thru until till whole entire all very called
    named s number no by der die das den dem des ein eine einen mein meine meinen von vom im bis fur mit nach
    ganze ganzen gesamte gesamten alle namens nummer nr el la los las un una mi mis del de en al desde hasta
    para por con toda todo todas todos entera entero llamado llamada numero le les l une mon ma mes du d dans
    au jusqu par pour avec toute tout tous toutes entiere nomme o os as um uma meu minha do da dos das na ate
    pelo pela com inteira inteiro chamado chamada"""
)
AND = vocabulary("and und y et e ,")
BETWEEN = vocabulary("between zwischen entre")
HEADINGS = vocabulary(
    """heading headings headline title titles header headers titel uberschrift uberschriften kopfzeile titulo
    titulos encabezado encabezados cabecera titre titres entete entetes tete tetes cabecalho cabecalhos"""
)
LINES = vocabulary("line lines zeile zeilen linea lineas renglon renglones ligne lignes linha linhas")
SLIDES = vocabulary("slide folie diapositiva diapositive diapo")
PAGES = vocabulary("page seite pagina página")
_FIRST = vocabulary("top topmost opening leftmost oberste obersten")
_LAST = vocabulary(
    """last final bottom rightmost letzte letzten letztes letzter unterste ultimo ultima ultimos ultimas
    dernier derniere derniers dernieres"""
)
_SECOND = vocabulary("second seconde segundo")  # which may be a time, and so aren't read as numbers
_UNITS: dict[Unit, frozenset[str]] = {
    "paragraph": vocabulary(
        "paragraph paragraphs absatz absatze parrafo parrafos paragraphe paragraphes paragrafo paragrafos"
    ),
    "line": LINES,
    "sentence": vocabulary("sentence sentences satz satze frase frases oracion oraciones phrase phrases"),
    "word": vocabulary("word words wort worter palabra palabras mot mots palavra palavras"),
}
_ABOUT = vocabulary(
    """about with containing contains mentioning mentions says saying starting starts beginning begins which
    mit uber con sobre que avec sur qui com"""
)
_DOCUMENT = vocabulary("text document letter dokument dokuments brief texto documento carta texte lettre")
_ARTICLES = vocabulary("the der die das den dem des el la los las le les l")
_TOWARDS = vocabulary("to me zu zur a al para")
_OF = vocabulary("of for von de")
_PARTS_OF_APPS = vocabulary("header headers kopfzeile encabezado cabecalho style bar case slide page")
LONGEST_PASSAGE_NAME = 4  # words
_ITEMS = vocabulary(
    """file files folder folders directory document picture photo image item datei dateien ordner verzeichnis
    dokument bild foto archivo archivos fichero carpeta documento imagen fichier fichiers dossier repertoire
    arquivo arquivos ficheiro pasta imagem"""
)
_THIS = vocabulary(
    """it this that these them here selected selection current es sie diese dieses diesen markierte markierten
    ausgewahlte este esta esto ese esa seleccionado seleccionada ce cet cette ca selectionne selectionnee isso
    isto esse essa selecionado selecionada"""
)
_NEAR = vocabulary("next previous following new empty blank same other")
_ALL = vocabulary("all every alle samtliche todos todas tous toutes")
_SENDING = re.compile(
    r"\S+ (.+?) (?:(?:to|into|in|a|à|en|dans|para) (?:(?:the|den|la|el|a|o) )?|(?:al|pra|na|zum) )(\w+)", re.I
)
_INSERTION = (
    r"\S+ (?:the words? )?(.+?) (?:(?:right|just|directly) )?"
    r"(?:(after|nach|hinter|después de|après|depois de)"
    r"|(before|in front of|vor|antes de|avant)|(below|under|underneath|unter|debajo de|sous|abaixo de)"
    r"|(above|über|encima de|au-dessus de|acima de)) (?:the words? )?(.+?)(?: ein| hinzu)?"
)
_TOKEN = re.compile(r"[^\W_]+|,")


class Span(NamedTuple):
    """Some neighbours in a sequence, counted from 1, or from -1 at its end."""

    first: int
    last: int

    def among(self, count: int) -> range:
        """Returns their numbers where there are that many in all."""
        shift = count + 1 if self.first < 0 else 0
        return range(max(1, self.first + shift), self.last + shift + 1)


class Passage(NamedTuple):
    unit: Unit
    span: Span
    about: str = ""
    """Some of its words, which then name it in place of its span."""


class Insertion(NamedTuple):
    text: str
    anchor: str
    """The words of the document that it goes beside."""
    follows: bool
    on_its_own_line: bool


def tokens(words: str) -> list[str]:
    """Returns the words and commas, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", words.casefold())
    return _TOKEN.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def spans_in(words: str, language: Language, nouns: frozenset[str]) -> list[Span]:
    """Reads "rows 2 to 5", "the first three lines" or "rows 2 and 4". Gives nothing if the words say more."""
    said = tokens(re.sub(r"(?<=\d)\.(?!\d)", "th", in_digits(words, language)))
    numbers, shape = [], ""
    for word in said:
        if found := re.fullmatch(r"(\d{1,7})([a-z]{0,4})", word):
            numbers.append(int(found[1]))
            shape += "O" if found[2] else "N"
        elif word in _FIRST | _SECOND | _LAST:
            numbers.append(1 if word in _FIRST else 2 if word in _SECOND else -1)
            shape += "O"
        elif word in AND and BETWEEN.isdisjoint(said):
            shape += "&"
        elif word not in GLUE | nouns | AND | BETWEEN and not (word == "er" and shape):
            return []
    if 0 in numbers or not numbers:
        return []
    if shape in ("ON", "NO") and abs(end := numbers[shape.index("O")]) == 1:
        count = numbers[shape.index("N")]
        return [Span(1, count) if end > 0 else Span(-count, -1)]
    if shape in ("NN", "OO"):
        return [Span(min(numbers), max(numbers))] if min(numbers) > 0 else []
    return [Span(number, number) for number in numbers] if re.fullmatch("[NO](&+[NO])*", shape) else []


def without(words: str, nouns: frozenset[str]) -> str:
    """Returns the words as they were said, without those nouns and the little words at either end."""
    if quotation := QUOTED.search(words):
        return unquoted(quotation[0])
    kept = re.sub(r"\b([ld])['’]", r"\1 ", words, flags=re.I).split()
    for end in (0, -1):
        while kept and set(tokens(kept[end])) <= GLUE | nouns:
            kept.pop(end)
    return " ".join(kept)


def passage_in(words: str, language: Language) -> Passage | None:
    """Reads "the title", "the last sentence", "lines 3 to 5" or "the line about the plants"."""
    said = set(tokens(words)) - GLUE - _DOCUMENT
    if said and said <= HEADINGS:
        return Passage("heading", Span(1, 1))
    for unit, nouns in _UNITS.items():
        if said & nouns and len(spans := spans_in(words, language, nouns | _DOCUMENT)) == 1:
            return Passage(unit, spans[0])
        if said & nouns and unit != "word" and not _ABOUT.isdisjoint(tokens(words)):
            return Passage(unit, Span(0, 0), without(words, nouns | _ABOUT))
        if (
            unit == "line"
            and len(said) == 2
            and tokens(words)[-1] in nouns
            and said.isdisjoint(_THIS | _NEAR)
        ):
            return Passage(unit, Span(0, 0), without(words, nouns))  # "the bread line"
    return None


def passage_within(clause: str, language: Language) -> tuple[str, str] | None:
    """Cuts "align the last line to the right" into the passage that it names, and the command for that."""
    said, articles = clause.split(), _ARTICLES | vocabulary("o a os as" * (language == "pt"))
    for start in (at for at, word in enumerate(said) if articles.intersection(tokens(word)[:1])):
        for end in range(min(len(said), start + LONGEST_PASSAGE_NAME), start + 1, -1):
            name, after = " ".join(said[start:end]), tokens(" ".join(said[end:]))[:1]
            passage, last = passage_in(name, language), tokens(said[end - 1])
            # "The Heading 1 style" is no part of the text, and nor is the page's header.
            is_a_caption = any(word.isdecimal() or word in _PARTS_OF_APPS for word in (*after, *last))
            is_whole = not set(last) <= GLUE and not (is_a_caption and passage and passage.unit == "heading")
            if passage and not passage.about and is_whole and (rest := said[:start] + said[end:]):
                before = start - (start > 1 and set(tokens(said[start - 1])) <= _OF)
                return name, " ".join(rest[:before] + rest[start:])
    return None


def numbered_within(clause: str, language: Language, nouns: frozenset[str]) -> tuple[Span, str, str] | None:
    """Cuts "delete the last slide" or "hide slide 3" into the place, the noun and the command for that."""
    said = clause.split()
    at = next((at for at, word in enumerate(said) if at and nouns.intersection(tokens(word))), 0)
    for start, end in ((at, at + 2), (at - 1, at + 1)) if at else ():
        before, after = said[:start], said[end:]
        # "Make this the last slide" and "move it after slide 2" are for another one.
        is_its_object = len([word for word in before if not set(tokens(word)) <= _ARTICLES | _TOWARDS]) <= 1
        if is_its_object and len(spans := spans_in(" ".join(said[start:end]), language, nouns)) == 1:
            return spans[0], said[at], " ".join([*before, said[at], *after])
    return None


def phrases_within(clause: str) -> list[tuple[str, str]]:
    """Returns each stretch that may be a document's own words, the longest first, with the command for it.

    That is a quotation, "the word draft", or several words that begin with a capital.
    """
    if quotation := QUOTED.search(clause):
        rest = f"{clause[: quotation.start()]} {clause[quotation.end() :]}"
        return [(unquoted(quotation[0]), " ".join(rest.split()))] if rest.strip() else []
    said = clause.split()
    if len(said) > 3 and set(tokens(said[-2])) <= _UNITS["word"] and set(tokens(said[-3])) <= _ARTICLES:
        return [(said[-1], " ".join(said[:-3]))]
    starts = (at for at, word in enumerate(said) if at and word[0].isupper())
    cuts = [(start, end) for start in starts for end in range(start + 2, len(said) + 1)]
    cuts.sort(key=lambda cut: cut[0] - cut[1])
    return [(" ".join(said[start:end]), " ".join(said[:start] + said[end:])) for start, end in cuts]


def insertion_in(clause: str) -> Insertion | None:
    """Reads "add butter after eggs" or "write Regards above Sam"."""
    if (parts := Clause.of(clause).read(_INSERTION)) is None:
        return None
    text, after, _, below, above, anchor = parts
    return Insertion(unquoted(text), anchor, bool(after or below), bool(below or above))


def quoted_words(words: str) -> str:
    """Returns the "draft" of "the word draft", and nothing where no such noun introduces it."""
    nouns = _UNITS["word"] | _UNITS["sentence"]
    return without(words, nouns) if nouns & set(tokens(words)[:2]) or QUOTED.fullmatch(words) else ""


def speaks_of_words(clause: str) -> bool:
    return not (_UNITS["word"] | _UNITS["sentence"] | {"text", "texte", "texto"}).isdisjoint(tokens(clause))


def item_names(words: str) -> list[str]:
    """Returns what a file or a folder may be called, the most literal first."""
    names = [unquoted(words), *_peeled(words), without(words, _ITEMS)]
    return [name for name in dict.fromkeys(names) if name]


def _peeled(words: str) -> list[str]:
    """Returns the words without more and more of what introduces a name. A folder may be called My Files."""
    parts = words.split()
    lead = next((n for n, part in enumerate(parts) if not set(tokens(part)) <= GLUE | _ITEMS), len(parts))
    ends = [len(parts), *[len(parts) - 1] * bool(parts and set(tokens(parts[-1])) <= _ITEMS)]
    return [unquoted(" ".join(parts[start:end])) for start in range(lead + 1) for end in ends]


def means_the_selection(words: str) -> bool:
    """Whether the words are none at all, or such as "this file"."""
    said = set(tokens(words))
    return said <= _THIS | GLUE | _ITEMS and (not said or bool(said & _THIS))


def extension_in(words: str) -> str:
    """Returns the "pdf" of "all the PDFs" or "alle txt-Dateien"."""
    said = tokens(words)
    rest = [word for word in said if word not in GLUE | _ITEMS | _ALL]
    return rest[0].removesuffix("s") if len(rest) == 1 and not _ALL.isdisjoint(said) else ""


def sent_somewhere(clause: str) -> tuple[str, str] | None:
    """Returns the thing and the last word of "chuck a.txt into the bin", whatever its verb is."""
    found = _SENDING.fullmatch(clause)
    return (found[1], found[2]) if found else None


def parts_of(words: str) -> list[str]:
    """Returns the parts of "A, B and C"."""
    return re.split(r",? (?:and|und|y|et|e) |, ", words)
