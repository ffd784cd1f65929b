"""Words in one of five languages, on screens in any of them."""

import pytest

from deskhand.ranking.lexicon import lexicon
from deskhand.ranking.request import Request
from deskhand.ranking.vocabulary import vocabularies_for
from tests.ranking.screens import DIALOG, FORM, TABLE, buttons

COMMANDS = {
    "en": ["Open", "Paste", "Zoom In", "Zoom Out", "Print", "Preferences", "Quit"],
    "de": ["Öffnen", "Einfügen", "Vergrößern", "Verkleinern", "Drucken", "Einstellungen", "Beenden"],
    "es": ["Abrir", "Pegar", "Ampliar", "Reducir", "Imprimir", "Preferencias", "Salir"],
    "fr": ["Ouvrir", "Coller", "Zoom avant", "Zoom arrière", "Imprimer", "Préférences", "Quitter"],
    "pt": ["Abrir", "Colar", "Ampliar", "Reduzir", "Imprimir", "Preferências", "Sair"],
    "zh": ["打开", "粘贴", "放大", "缩小", "打印", "首选项", "退出"],
}


@pytest.mark.parametrize(
    ("screen", "words", "where"),
    [
        (TABLE, "das zweite Delete", (480, 130)),
        (TABLE, "Delete in der Zeile von Invoice 1004", (480, 130)),
        (TABLE, "el último botón Edit", (400, 160)),
        (TABLE, "le deuxième bouton Delete", (480, 130)),
        (TABLE, "Delete na linha de Birch Co", (480, 130)),
        (FORM, "bitte den Print-Knopf anklicken", (220, 700)),
        (FORM, "das Feld rechts neben City", (140, 220)),
        (FORM, "la casilla junto a Remember me", (20, 260)),
        (FORM, "clique sur l'icône à côté du champ Last name", (345, 140)),
        (FORM, "o campo abaixo de Name", (140, 140)),
        (DIALOG, "Close oben rechts", (1100, 10)),
        (DIALOG, "Close arriba a la derecha", (1100, 10)),
        (DIALOG, "Close en haut à droite", (1100, 10)),
        (DIALOG, "Close no canto superior direito", (1100, 10)),
        (DIALOG, "Street en la sección Shipping", (100, 340)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kinds_order_relations_and_places(ranker, screen, words, where):
    ranking = ranker.locate(words, screen)
    assert (ranking.status, ranking.literal, ranking.candidates[0].element.box[:2]) == ("found", True, where)


@pytest.mark.parametrize("shown", COMMANDS)
@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("I need this on paper", 4),
        ("ich will das Programm verlassen", 6),
        ("quiero cambiar los ajustes", 5),
        ("mets ici le contenu du presse-papiers", 1),
        ("quero ver isto maior", 2),
    ],
)
def test_a_purpose_in_any_language_on_a_screen_in_any(ranker, words, place, shown):
    assert (
        ranker.locate(words, buttons(*COMMANDS[shown])).candidates[0].element.text == COMMANDS[shown][place]
    )


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("die Daten exportieren", "Import"),
        ("das Dokument nicht speichern", "Save"),
        ("save the document", "Nicht speichern"),
        ("voltear la imagen en horizontal", "Flip Vertically"),
        ("aller à la page suivante", "Previous Page"),
        ("diminuir o texto", "Vergrößern"),
    ],
)
def test_an_opposite_in_another_language_is_never_found(ranker, words, caption):
    assert ranker.locate(words, buttons(caption, "Help", "Paste")).status != "found"


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("do not disturb", "en"),
        ("the links in the list", "en"),
        ("das Feld links", "de"),
        ("o campo abaixo", "pt"),
    ],
)
def test_the_language_is_told_by_its_small_words(words, language):
    assert vocabularies_for(words)[0].language == language


def test_a_portuguese_preposition_is_no_negation():
    assert [
        Request(words).says("negations") for words in ("quero abrir em outro programa", "não quero isso")
    ] == [
        False,
        True,
    ]


def test_the_lexicon_knows_a_caption_in_every_language():
    english = lexicon().vectors(COMMANDS["en"])[[0, 4, 5]]
    for shown in COMMANDS.values():
        assert (english @ lexicon().vectors(shown).T).argmax(1).tolist() == [0, 4, 5]
