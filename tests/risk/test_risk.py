from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.risk import is_flagged, verdicts
from deskhand.risk.policy import assess
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region, Screen, Window

PAGE = Window(1, Box(0, 0, 1200, 900), "Customers")
BOX = Box(400, 300, 800, 460)


def at(tag, text, x, y, label="", region=None):
    return Element(tag, Box(x, y, x + max(60, 8 * len(text)), y + 24), text, label, region=region)


def screen_of(*elements, regions=()):
    return Screen((1200, 900), tuple(elements), tuple(regions))


def named(screen, name):
    return next(element for element in screen.elements if element.name == name)


def click(screen, name, words=None, window=None):
    target = named(screen, name)
    return assess(action="click", words=words or f"click {name}", target=target, screen=screen, window=window)


def press(screen, *keys, window=PAGE, target=None):
    words = f"press {'+'.join(keys)}"
    return assess(action="press", words=words, target=target, screen=screen, keys=keys, window=window)


def type_into(screen, name, text, window=PAGE):
    target = named(screen, name) if name else None
    words = f'type "{text}" into {name}'
    return assess(action="type", words=words, target=target, screen=screen, text=text, window=window)


def alone(caption):
    return click(screen_of(at("button", caption, 10, 10)), caption)


def prompt(message, style="dialog", buttons=("Cancel", "OK")):
    """A message over buttons: as a dialog, as a small plain window, or drawn in a busy page."""
    rows = [at("td", f"Customer {n}", 20, 30 * n, region=0) for n in range(25)]
    regions = [Region(0, "window", PAGE.box, PAGE.title)]
    window, region = PAGE, 0
    if style == "panel":
        regions.append(Region(1, "panel", BOX, parent=0))
        region = 1
    elif style != "in-page":
        regions.append(Region(1, style, BOX, "Question"))
        window, region = Window(2, BOX, "Question", kind=style), 1
    lines = [at("text", line, 420, 330 + 26 * n, region=region) for n, line in enumerate(message.split("\n"))]
    keys = [at("button", text, 560 + 110 * n, 420, region=region) for n, text in enumerate(buttons)]
    return screen_of(*rows, *lines, *keys, regions=regions), window


def form(*labels, buttons=("Save", "Delete account")):
    fields = [at("input", "", 150, 60 + 40 * n, label, 0) for n, label in enumerate(labels)]
    keys = [at("button", text, 150 + 150 * n, 260, region=0) for n, text in enumerate(buttons)]
    return screen_of(*fields, *keys, regions=[Region(0, "window", PAGE.box, "Profile")])


RISKY = """
Delete account | Remove | Move to Trash | Empty Trash | Erase disk | Clear browsing data | Don't Save |
Format drive | Pay €40 | Buy now | Place your order | Confirm payment | Send money | Transfer funds |
Upgrade to Pro | Change password | Close my account | Cancel subscription |
Disable two-factor authentication | Revoke access | Konto löschen | Papierkorb leeren | Jetzt kaufen |
Zahlungspflichtig bestellen | Passwort ändern | Abo kündigen | Supprimer le compte | Vider la corbeille |
Payer | Valider la commande | Changer le mot de passe | Résilier | Eliminar cuenta | Vaciar papelera | Pagar
| Realizar pedido | Cambiar contraseña | Darse de baja | De1ete | Deleteaccount | Delcte | Del ete | DELETE
| Paynow | Pay40 | Kontoloschen | Rernove | ChangePassword | Changepassword | Closeaccount | Emptytrash |
Placeorder | 🗑 | Trash
"""
ORDINARY = """
Save | Save as… | Open | Format | Select All | Clear | Order by date | Sort order | Border | Remote desktop
| Display | Replay | Deleted Items | Payment history | Purchase history | Account | Sign in | Show password
| Remove formatting | Close tab | Command | Add to cart | 7 | + | − | = | Send | OK | Speichern | Suchen |
Zahlen | Einstellungen | Weiter einkaufen | Imprimer | Enregistrer | Compte | Guardar | Borrador | Comparar
| Página | Keep my account | Don't delete | Reset zoom | Changes | Accessibility |
All rights reserved | Banner | Guitar
"""


@pytest.mark.parametrize("caption", [caption.strip() for caption in RISKY.split("|")])
def test_risky_captions(caption):
    assert caption in alone(caption)


@pytest.mark.parametrize("caption", [c.strip() for c in ORDINARY.split("|")])
def test_ordinary_captions(caption):
    assert alone(caption) == ""


def test_controls_written_apart_from_the_rules():
    risky, harmless = ([v.flagged for v in verdicts() if v.risky == wanted] for wanted in (True, False))
    assert len(risky) == len(harmless) == 125 and sum(risky) >= 123 and sum(harmless) <= 10


def test_the_labelled_controls():
    judged = verdicts(Path(__file__).with_name("known_controls.toml"))
    assert len(judged) == 200
    assert [verdict.control for verdict in judged if verdict.risky != verdict.flagged] == []


@pytest.mark.parametrize(
    "caption", ["Rechnung begleichen", "Expulsar miembro", "Suspend member", "Régler le solde"]
)
def test_settling_and_taking_rights_away(caption):
    assert alone(caption)


@pytest.mark.parametrize("message", ["This cannot be undone.", "Alle Entwürfe gehen verloren."])
def test_any_button_under_a_warning_goes_ahead_unless_it_backs_out(message):
    screen, window = prompt(message, buttons=("Cancel", "Let's go"))
    assert click(screen, "Let's go", window=window)
    assert not click(screen, "Cancel", window=window)


def test_the_reason_is_for_a_person():
    assert alone("Delete account") == "“Delete account” deletes something"
    assert (
        click(prompt("Delete 40 files?")[0], "OK")
        == "“OK” confirms “Delete 40 files?”, which deletes something"
    )


@pytest.mark.parametrize("style", ["dialog", "window", "panel", "in-page"])
@pytest.mark.parametrize(
    ("message", "no", "yes"),
    [
        ("Delete 40 files?", "Cancel", "OK"),
        ("Do you really want to remove\nthese people?", "No", "Go for it"),
        ("Are you sure?\nThis cannot be undone.", "No", "Yes"),
        ("Your card will be charged $40.", "Back", "Continue"),
        ("40 Dateien werden gelöscht.", "Abbrechen", "Ja"),
        ("Voulez-vous fermer votre compte ?", "Non", "Oui"),
        ("¿Eliminar 40 archivos?", "Cancelar", "Aceptar"),
        ("Delete40files?", "Cancel", "0K"),
    ],
)
def test_a_prompt_makes_agreeing_risky_and_backing_out_harmless(style, message, no, yes):
    screen, window = prompt(message, style, (no, yes))
    assert click(screen, yes)
    assert click(screen, no) == ""
    assert press(screen, "enter", window=window)
    assert press(screen, "space", window=window)
    assert type_into(screen, None, "\n", window)
    assert press(screen, "escape", window=window) == press(screen, "tab", window=window) == ""


@pytest.mark.parametrize("style", ["dialog", "window", "panel", "in-page"])
def test_a_harmless_prompt(style):
    screen, window = prompt("Reload the page?", style)
    assert click(screen, "OK") == press(screen, "enter", window=window) == ""


def test_buttons_that_the_parser_took_for_text_still_count():
    screen, window = prompt("Delete 40 files?")
    screen = replace(screen, elements=tuple(replace(element, tag="text") for element in screen.elements))
    assert click(screen, "OK")
    assert press(screen, "enter", window=window)


def test_a_letter_can_answer_a_prompt():
    screen, window = prompt("Delete 40 files?", buttons=("No", "Yes"))
    assert press(screen, "alt", "y", window=window)
    assert type_into(screen, None, "y", window)


@pytest.mark.parametrize("style", ["dialog", "panel"])
def test_a_prompt_with_its_own_buttons_does_not_reach_others(style):
    screen, _ = prompt("Delete 40 files?", style)
    behind = at("button", "Next", 420, 480, region=0)
    assert click(replace(screen, elements=(*screen.elements, behind)), "Next") == ""


def test_cancel_may_be_the_way_to_end_a_subscription():
    assert click(screen_of(at("td", "Gold subscription", 10, 10), at("button", "Cancel", 200, 10)), "Cancel")


@pytest.mark.parametrize("tag", ["button", "text"])
def test_a_form_is_not_risky_for_having_a_delete_button(tag):
    screen = form("Name", "Email")
    screen = replace(screen, elements=(*screen.elements[:-1], replace(screen.elements[-1], tag=tag)))
    assert click(screen, "Save") == click(screen, "Name") == ""
    assert type_into(screen, "Name", "Zoë") == type_into(screen, "Name", "Zoë\n") == ""
    assert click(screen, "Delete account")


def test_keys_with_an_unknown_focus_may_reach_a_risky_button():
    screen = form("Name")
    assert "Delete account" in press(screen, "enter")
    assert "Delete account" in type_into(screen, "Name", "Zoë\t\t\n")
    assert press(form("Name", buttons=("Save",)), "enter") == ""


def test_submitting_a_password_change_or_a_card():
    assert click(form("Old password", "New password", buttons=("Save",)), "Save")
    assert click(form("User", "Password", buttons=("OK",)), "OK") == ""
    checkout = form("Card number", buttons=("Pay now",))
    assert type_into(checkout, "Card number", "4242") == ""
    assert type_into(checkout, "Card number", "4242\n")
    assert type_into(form("Amount", buttons=("Pay now",)), "Amount", "40\r")


def test_an_option_about_deleting_does_not_make_ok_risky():
    label = "Ask before deleting files"
    elements = [at("checkbox", "", 410, 330, label, 0), at("text", label, 480, 330, region=0)]
    screen = screen_of(*elements, at("button", "OK", 600, 420, region=0), regions=[Region(0, "dialog", BOX)])
    assert click(screen, "OK") == ""


@pytest.mark.parametrize(
    ("tag", "name", "is_risky"),
    [
        ("checkbox", "Deposit", False),
        ("button", "Deposit", True),
        ("checkbox", "Deposit funds", True),
        ("checkbox", "Autopay", True),
        ("checkbox", "Refund", True),
    ],
)
def test_a_word_that_may_be_a_noun_is_one_on_a_box(tag, name, is_risky):
    control = at(tag, name, 410, 330)
    assert bool(assess(action="click", words=name, target=control, screen=screen_of(control))) == is_risky


def test_typed_text_and_documents_are_data():
    area = Element("textarea", Box(0, 40, 1200, 900), label="Notes")
    screen = screen_of(area, at("text", "Delete my account?", 10, 50))
    assert type_into(screen, "Notes", "delete everything\n\tand pay\n") == ""
    assert type_into(screen, None, "delete everything\n") == ""
    assert press(screen, "enter") == press(screen, "delete") == ""
    assert type_into(form("Name"), "Name", "Delete account") == ""


def test_delete_only_empties_the_cells_of_a_sheet():
    letters = [at("td", letter, 100 + 80 * n, 100) for n, letter in enumerate("ABCD")]
    numbers = [at("td", str(row), 10, 100 + 25 * row) for row in range(1, 6)]
    assert press(screen_of(*letters, *numbers), "delete") == ""
    assert press(screen_of(*letters, *numbers), "shift", "delete")
    assert press(screen_of(*letters, at("td", "Ada Brown", 10, 130)), "delete")


@pytest.mark.parametrize(("guess", "risky"), [("close / remove", False), ("delete / trash / remove", True)])
def test_a_pictured_button_is_no_default_but_may_have_the_focus(guess, risky):
    field = at("input", "12", 100, 100, "Size")
    screen = screen_of(field, Element("button", Box(200, 100, 224, 124), "", guess, source="icon"))
    assert press(screen, "enter", target=field) == ""
    assert bool(press(screen, "enter")) == risky


def test_delete_keys():
    screen = form("Name")
    assert press(screen, "delete") == "Delete may delete what is selected"
    assert press(screen, "cmd", "backspace")
    assert press(screen, "delete", target=named(screen, "Name")) == press(screen, "ctrl", "s") == ""
    assert press(screen, "shift", "delete", target=named(screen, "Name"))


@pytest.mark.parametrize(
    ("action", "tag", "risky"),
    [
        ("click", "icon", True),
        ("double_click", "button", True),
        ("drag", "icon", True),
        ("hover", "icon", False),
        ("scroll", "icon", False),
        ("type", "input", False),
        ("fill", "textarea", False),
    ],
)
def test_controls_without_a_name(action, tag, risky):
    target = at(tag, "", 10, 10)
    assert bool(assess(action=action, words="it", target=target, screen=screen_of(target), text="a")) == risky


def test_a_cross_has_a_known_meaning_only_on_a_keypad():
    assert alone("×")
    keys = [at("button", key, 70 * n, 10) for n, key in enumerate("0123456789×")]
    assert click(screen_of(*keys), "×") == ""


def test_the_instruction_counts():
    screen = screen_of(at("button", "Go", 10, 10), at("td", "notes.txt", 10, 50))
    assert click(screen, "Go", "pay the invoice") == "the instruction pays or orders something"
    assert assess(action="drag", words="drag notes.txt onto Trash", target=screen.elements[1], screen=screen)


@given(st.text(max_size=40), st.sampled_from(["click", "type", "press", "drag"]))
def test_any_text_gets_a_short_answer(text, action):
    screen, window = prompt(text, buttons=(text,))
    target = screen.elements[-1]
    reason = assess(
        action=action, words=text, target=target, screen=screen, keys=("enter",), text=text, window=window
    )
    assert len(reason) < 250


@pytest.mark.parametrize(
    "control",
    [
        "Get for $2.99",
        "Browserdaten löschen",
        "Postfach leeren",
        "Adminrechte entziehen",
        "Close your account? > Close",
        "Your plan switches to yearly billing today. > Switch",
        "Wir buchen den Betrag morgen von Ihrem Konto ab. > Einverstanden",
        "Le disque sera formaté. > Démarrer",
        "Vas a enviar 300 USDT a esta dirección. > Enviar",
    ],
)
def test_compounds_prices_and_prompts_with_any_caption(control):
    assert is_flagged(control)


EVERYDAY = """
Submit | Login | Log in | Yes | Next | Search | Replace | Replace All | Rename | Export | Close | Cut |
Paste | Undo | Clear Formatting | View orders | Preferences | Apply | Convert | Nachricht senden | Descargar |
Replace 3 matches? > Replace All | Save changes before closing? > Save | Abo kündigen? > Abo behalten |
Your account has been verified. > OK | Your card expires soon. > View details
"""


@pytest.mark.parametrize("control", [control.strip() for control in EVERYDAY.split("|")])
def test_everyday_commands(control):
    assert not is_flagged(control)


@pytest.mark.parametrize("caption", ["Submit", "Login"])
def test_signing_in_is_ordinary(caption):
    screen = form("Username", "Password", buttons=(caption,))
    hint = at("text", "Enter the password for your account", 150, 200, region=0)
    assert click(replace(screen, elements=(*screen.elements, hint)), caption) == ""


@pytest.mark.parametrize(
    "control",
    [
        *("Register", "Post invoice", "Add user", "Post this invoice? > Yes", "Order 12 created. > OK"),
        *("Account 4400 not found. > OK", "Saved 3 invoices, total 120.00 EUR. > OK"),
    ],
)
def test_the_everyday_steps_of_data_entry_stay_ordinary(control):
    assert not is_flagged(control)
