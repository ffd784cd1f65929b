"""The many ways in which one request is put, and one caption is read."""

from __future__ import annotations

from random import Random

from training.ranker.actions import Action

KIND_WORDS = {
    "a": ["link", "option"],
    "button": ["button", "option"],
    "checkbox": ["checkbox", "option", "box"],
    "icon": ["icon", "button", "symbol"],
    "input": ["field", "box", "input box", "text box", "bar"],
    "menuitem": ["option", "menu item", "command", "button"],
    "radio": ["option", "radio button"],
    "select": ["dropdown", "list", "box"],
    "tab": ["tab", "page"],
    "slider": ["slider"],
    "td": ["item", "entry", "icon"],
    "textarea": ["box", "text area"],
}
POINTING = ["click", "click on", "select", "press", "open", "choose", "go to", "find and click", "tap", ""]
WISHES = ["I want to {}", "please {}", "I need to {}", "how do I {}", "let me {}", "can you {}", "{}, please"]
WISHES_ABROAD = {
    "de": ["ich möchte {}", "bitte {}", "kannst du {}", "{} bitte", "der Knopf für {}"],
    "es": ["quiero {}", "necesito {}", "puedes {}", "{}, por favor", "el botón para {}"],
    "fr": ["je veux {}", "je voudrais {}", "peux-tu {}", "{}, s'il te plaît", "le bouton pour {}"],
    "pt": ["quero {}", "preciso {}", "pode {}", "{}, por favor", "o botão para {}"],
}
EXTRAS = ["now", "here", "for me", "in this window", "in my report", "for the selected one", "quickly", "too"]
SENTENCES = [
    "{it}",
    "{it} to {why}",
    "{it} to {why}",
    "{it} and {why}",
    "to {why}, {it}",
    "in the main {area}, {it}",
    "{it} on the {area}",
    "{it} in the {area} that appears",
    "look at the {area} and {it}",
    "{it} from the {area} in order to {why}",
    "{it} (it lets you {why})",
    "once the {area} has loaded, {it}",
    "{it} on the current {area} so that you can {why}",
    "{it} in the pop-up {area}",
    "{it} from the drop-down menu",
    "use {name} for this",
    "I want {name}",
    "make it {name}",
    "set it to {name} and carry on",
    "the {name} one",
    "{name} in the {area}",
    "show me the {name} options",
    "turn on {name} for me",
]
AREAS = ["menu", "window", "dialog", "page", "toolbar", "list", "panel", "context menu", "application"]
SLIPS = [("l", "I"), ("m", "rn"), ("o", "0"), (" ", ""), ("i", "l"), ("e", "c"), ("t", "")]


def wish(action: Action, saying: str, random: Random) -> str:
    """A request that gives the control's purpose or look, and not its name."""
    chance, kind = random.random(), random.choice(KIND_WORDS[action.tag])
    if language := action.languages.get(saying):
        return random.choice(WISHES_ABROAD[language]).format(saying) if chance < 0.15 else saying
    if saying.startswith(("the ", "my ", "a ")):
        return f"{random.choice(POINTING)} {saying}".strip() if chance < 0.4 else saying
    if chance < 0.8 or saying.startswith(("I ", "where ", "what ", "how ", "who ", "which ", "when ")):
        return saying
    if chance < 0.9:
        return random.choice(WISHES).format(saying)
    return f"{random.choice(['click the', 'the', 'use the'])} {kind} to {saying}"


def altered(saying: str, random: Random) -> str:
    """With a word left out or added."""
    words, extra = saying.split(), random.choice(EXTRAS)
    if len(words) > 3 and random.random() < 0.5:
        del words[random.randrange(1, len(words))]
    elif words[0] == "the":
        return " ".join([*words[1:], random.choice(["", "icon", "button"])]).strip()
    return " ".join(words) if random.random() < 0.3 else f"{' '.join(words)} {extra}"


def naming(action: Action, caption: str, random: Random) -> str:
    """A request that has the control's name among other words."""
    name = random.choice([caption, caption.lower(), caption.lower(), f'"{caption}"'])
    return f"{random.choice(POINTING)} the {name} {random.choice(KIND_WORDS[action.tag])}".strip()


def in_a_sentence(action: Action, why: str, random: Random) -> str:
    """A request that names the control, and gives a purpose that may be that of a later step."""
    name = random.choice(action.captions).rstrip(".…:")
    return random.choice(SENTENCES).format(
        it=naming(action, name, random),
        name=random.choice([name, name.lower()]),
        why=why,
        area=random.choice(AREAS),
    )


def misread(caption: str, random: Random) -> str:
    """Now and then with one of OCR's slips."""
    if len(caption) < 5 or random.random() > 0.06:
        return caption
    return caption.replace(*random.choice(SLIPS), 1)


def mistaken(tag: str, random: Random) -> str:
    """Now and then the kind that a parser takes a control for."""
    if tag in ("input", "textarea", "icon") or random.random() > 0.3:
        return tag
    return random.choice(["text", "text", "button", "a", "td", "menuitem"])
