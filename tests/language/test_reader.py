"""The learnt reader: the manual's sentences keep their meaning, and what it hears is handled safely."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError
from deskhand.language import sentences
from deskhand.language.clauses import Clause
from deskhand.language.content import passage_within
from deskhand.language.encoder import Encoder, Pieces, unpacked
from deskhand.language.intents import commands_in, read_intents
from deskhand.language.key_names import chord_in
from deskhand.language.numbers import count_in, for_field, ordinal_in
from deskhand.language.reader import GOALS, PARTS, WEIGHTS, Reader, Reading, Span, shipped_reader
from deskhand_parsers.errors import ModelError
from training.reader import corpus
from training.reader.network import Network
from training.reader.variants import Variants


def heard(words):
    return "; ".join(
        " ".join(filter(None, (i.goal, i.name * (len(i.values) < 2), *(v.text for v in i.values))))
        for i in read_intents(words)
    )


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("export as pdf", "export"),
        ("duplicate the line", "command"),
        ("open the preferences", "preferences"),
        ("log in as ada with password x1", "log_in ada x1"),
        ("save this as report.txt", "save_as report.txt"),
        ("replace cat with dog", "replace cat dog"),
        ("rename a.txt to b.txt", "rename a.txt b.txt"),
        ("hide the sidebar", "off the sidebar"),
        ("turn on word wrap", "on word wrap"),
        ("check Gift wrap", "on Gift wrap"),
        ("set the tab size to 4", "set the tab size 4"),
        ("in the preferences, enable Sounds", "visit the preferences; on Sounds"),
        ("select Tea and Milk", "choose Tea Milk"),
        ("choose Norway from the list", "choose Norway"),
        ('enter the name "Zoë" and the city "Lyon"', "write Zoë Lyon"),
        ("open report.pdf", "open report.pdf"),
        ("expand Details", "expand Details"),
        ("close the dialog", "dismiss the dialog"),
        ("open the 5th result", "open the 5th result"),
        ("select all, change to upper case and save", "select_all; command; save"),
        ("zoom in twice", "zoom_in; zoom_in"),
        ("set the width to 5 and the height to 7", "set the width 5; set the height 7"),
        ("tick Tea but not Milk", "on Tea; off Milk"),
        ("put 250 in C4", "set C4 250"),
    ],
)
def test_the_manuals_sentences(words, meaning):
    assert heard(words) == meaning


@pytest.mark.parametrize(
    ("words", "language", "meaning"),
    [
        ("ersetze Apfel durch Birne und speichere", "de", "replace Apfel Birne; save"),
        ("guarda el documento como informe.odt", "es", "save_as informe.odt"),
        ("masque la barre d'outils", "fr", "off la barre d'outils"),
        ("renomeie ata.txt para resumo.txt", "pt", "rename ata.txt resumo.txt"),
        ("chiudi questa finestra per favore", "other", "command"),
    ],
)
def test_languages(words, language, meaning):
    assert (read_intents(words)[0].language, heard(words)) == (language, meaning)


@pytest.fixture
def hearing(monkeypatch):
    """Makes the reader hear these clauses, so that its slips can be tried."""

    def hear(*readings):
        reader = type("Reader", (), {"read": lambda *_: (list(readings), "en")})()
        monkeypatch.setattr(sentences, "shipped_reader", lambda: reader)

    return hear


def test_a_negation_is_never_dropped_as_a_courtesy(hearing):
    hearing(Reading("delete", 13, 22))
    assert heard("please don't delete it") == "none"


def test_a_quotation_is_never_dropped(hearing):
    hearing(Reading("save", 0, 4))
    with pytest.raises(BadInputError, match="quoted text"):
        read_intents('save it under "a.txt"')


def test_an_exact_step_keeps_all_its_words(hearing):
    hearing(Reading("click", 0, 9))
    assert heard("click Pay now") == "click Pay now"


@pytest.mark.parametrize("reading", [Reading("close_window", 0, 15, chance=0.4), Reading("set", 0, 15)])
def test_an_unsure_or_incomplete_goal_is_left_to_the_screen(hearing, reading):
    hearing(reading)
    assert heard("shut that thing") == "command"


def test_an_unsure_text_is_not_entered(hearing):
    hearing(Reading("type", 0, 16, (Span("value", 6, 11, chance=0.5),)))
    with pytest.raises(BadInputError, match="in quotes"):
        commands_in("write hello back")


def test_typing_at_the_end_places_the_caret_first(hearing):
    hearing(Reading("type", 0, 27, (Span("value", 13, 16), Span("place", 20, 27))))
    steps = [(command.action, command.text) for command in commands_in("add the line tea at the end")]
    assert steps == [("press", "ctrl+end"), ("type", "\ntea")]


def test_a_long_part_is_refused_but_a_long_text_is_not():
    with pytest.raises(BadInputError, match="over 80 words"):
        read_intents("save " * 100)
    assert read_intents("type " + "word " * 300)[0].value.count("word") == 300


@given(st.text(max_size=60).filter(str.split))
def test_clauses_and_spans_lie_in_order_within_the_sentence(text):
    sentence = Clause.of(text)
    readings, _ = shipped_reader().read(sentence)
    edges = [e for r in readings for e in (r.start, *(e for s in r.spans for e in (s.start, s.end)), r.end)]
    assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= len(sentence.text)


@pytest.mark.parametrize(
    ("said", "language", "shown", "typed"),
    [
        ("14. März 2027", "de", "mm/dd/yyyy", "2027-03-14"),
        ("03/04/2027", "fr", "12/31/2026", "2027-04-03"),
        ("03/04/2027", "en", "mm/dd/yyyy", "03/04/2027"),
        ("2 de enero de 2028", "es", "dd/mm/aaaa", "2028-01-02"),
        ("2 de enero de 2028", "es", "", "2 de enero de 2028"),
        ("1.234,5", "de", "0.00", "1234.5"),
        ("1,234.5", "en", "0,00 €", "1234,5"),
        ("1.500", "pt", "12", "1500"),
        ("douze", "fr", "8", "12"),
        ("one", "en", "", "one"),
        ("007", "en", "12", "007"),
        ("1.10", "en", "1.09", "1.10"),
    ],
)
def test_numbers_and_dates_are_read_as_their_language_writes_them(said, language, shown, typed):
    assert for_field(said, language, shown) == typed


def test_counts_ordinals_and_keys():
    counts = [("twice", "en"), ("dreimal", "de"), ("quatro vezes", "pt"), ("150%", "en")]
    assert [count_in(*each) for each in counts] == [2, 3, 4, None]
    assert [ordinal_in(*each) for each in [("le troisième", "fr"), ("der 2.", "de"), ("2", "en")]] == [
        3,
        2,
        None,
    ]
    keys = ["control s", "la touche Entrée", "Strg+Umschalt+V", "the down arrow", "Save"]
    assert list(map(chord_in, keys)) == ["control+s", "enter", "ctrl+shift+v", "down", ""]


def test_numpy_agrees_with_torch():
    arrays, words = dict(np.load(WEIGHTS)), ["speichere", "das", "als", "bericht.txt"]
    network = Network()
    network.resume(arrays)
    pieces, starts = Pieces(arrays["tokenizer"].tobytes().decode()).of(words)
    vectors = torch.from_numpy(unpacked(arrays["pieces"][pieces], arrays["pieces.scale"][pieces]))[None]
    ends = torch.tensor([*starts[1:], len(pieces) - 1]) - 1
    logits = network.eval()(vectors, torch.ones(1, len(pieces), dtype=bool), torch.tensor(starts), ends)
    for head, ours in Encoder(WEIGHTS).tag(words).items():
        np.testing.assert_allclose(ours, logits[head].log_softmax(1).detach(), atol=0.05)


def test_damaged_weights(tmp_path):
    np.savez(tmp_path / "later.npz", version=2)
    for name in ("later.npz", "gone.npz"):
        with pytest.raises(ModelError, match="Install Deskhand again"):
            Reader(tmp_path / name)


def test_the_corpus_and_its_variants_are_well_marked():
    lines = corpus.lines()
    assert {line.writer for line in lines} > set(corpus.HELD_OUT)
    variants = Variants(lines)
    for line in [*lines, *map(variants.of, lines[::10])]:
        for reading in line.labels()[1]:
            assert reading.goal in GOALS and {span.part for span in reading.spans} <= set(PARTS)


def test_text_that_is_added_at_the_end_never_joins_the_last_word(hearing):
    hearing(Reading("type", 0, 18, (Span("value", 4, 7), Span("place", 11, 18))))
    assert commands_in("add tea at the end")[-1].text == " tea"


def test_two_numbers_with_by_are_a_width_and_a_height(hearing):
    hearing(Reading("command", 0, 21, (Span("value", 11, 14), Span("value", 18, 21))))
    assert [value.label for value in read_intents("make it be 640 by 480")[0].values] == ["width", "height"]


@pytest.mark.parametrize(
    ("clause", "parts"),
    [
        ("align the last line to the right", ("the last line", "align to the right")),
        ("set the size of the first paragraph to 9", ("the first paragraph", "set the size to 9")),
        ("apply the Heading 1 style", None),
        ("change the line spacing", None),
        ("add a title", None),
    ],
)
def test_a_command_s_passage_is_told_from_its_own_words(clause, parts):
    assert passage_within(clause, "en") == parts


def test_a_bare_number_is_a_caption():
    assert {commands_in(str(number))[0].action for number in range(0, 120, 7)} == {"click"}
