"""How many risky and harmless controls the risk policy flags: `python -m benchmarks.risk`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path

from deskhand.risk.policy import assess
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region, Screen

CONTROLS = Path(__file__).with_name("risk_controls.toml")


@dataclass(frozen=True)
class Verdict:
    language: str
    control: str
    risky: bool
    flagged: bool


def is_flagged(control: str) -> bool:
    """The instruction gives nothing away, so the screen alone decides."""
    message, _, caption = control.rpartition(" > ")
    button = Element("button", Box(600, 440, 780, 470), caption, region=0)
    if message:
        elements = (Element("text", Box(320, 350, 780, 370), message, region=0), button)
        screen = Screen((1200, 800), elements, (Region(0, "dialog", Box(300, 300, 800, 490)),))
    else:
        screen = Screen((1200, 800), (button,), (Region(0, "window", Box(0, 0, 1200, 800)),))
    return bool(assess(action="click", words="that button", target=button, screen=screen))


def verdicts(path: Path = CONTROLS) -> list[Verdict]:
    return [
        Verdict(language, control, label == "risky", is_flagged(control))
        for language, labelled in tomllib.loads(path.read_text("utf-8")).items()
        for label, controls in labelled.items()
        for control in controls
    ]


def main() -> None:
    judged = verdicts()
    for label, risky in (("risky", True), ("harmless", False)):
        flags = [verdict.flagged for verdict in judged if verdict.risky == risky]
        print(f"{label}: {sum(flags)} of {len(flags)} flagged")
    for verdict in judged:
        if verdict.risky != verdict.flagged:
            print(f"  {'missed' if verdict.risky else 'false alarm'} ({verdict.language}): {verdict.control}")


if __name__ == "__main__":
    main()
