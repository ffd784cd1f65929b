"""Keeps the global hotkeys in step with the settings, the saved jobs and the waiting question."""

from __future__ import annotations

import threading

from deskhand.core.keys import Chord
from deskhand.core.settings import HotkeySettings
from deskhand.desktop import system
from deskhand.desktop.backend import HotkeyBackend
from deskhand.engine.gate import Question


class Bindings:
    def __init__(self, hotkeys: HotkeyBackend, with_prompt: bool) -> None:
        self._hotkeys, self._with_prompt = hotkeys, with_prompt
        self._lock = threading.Lock()
        self._own: dict[str, Chord] = {}
        self._jobs: dict[str, Chord] = {}
        self._question: Question | None = None
        self._taken: dict[Chord, bool] = {}
        self.never_pressed: list[Chord] = []
        """The chords that Deskhand must not press itself. Changed in place: the InputSender holds it."""

    @property
    def clashes(self) -> list[str]:
        """The chords that another program held when we came to take them."""
        return ["+".join(chord) for chord, taken in self._taken.items() if taken]

    def for_settings(self, settings: HotkeySettings) -> None:
        with self._lock:
            self._own = settings.chords()
            self._renew()

    def for_jobs(self, chords: dict[str, Chord]) -> None:
        with self._lock:
            self._jobs = chords
            self._renew()

    def for_question(self, question: Question | None) -> None:
        with self._lock:
            self._question = question
            self._bind()

    def _renew(self) -> None:
        chords = [*self._own.values(), *self._jobs.values()]
        self.never_pressed[:] = [chord for chord in chords if chord != ("escape",)]
        if self._with_prompt:
            # Only the new ones can be tried: the others are held, by us.
            new = {"+".join(chord): chord for chord in chords if chord not in self._taken}
            taken = system.hotkeys_taken(new) if new else []
            self._taken = {chord: self._taken.get(chord, "+".join(chord) in taken) for chord in chords}
        self._bind()

    def _bind(self) -> None:
        chords = dict(self._own)
        if not self._with_prompt:
            chords.pop("prompt", None)
        if self._question is None:
            chords.pop("decline", None)
        elif len(self._question.choices) > 1:
            chords |= {str(number): (str(number),) for number in range(1, len(self._question.choices) + 1)}
        jobs = {name: chord for name, chord in self._jobs.items() if chord not in self._own.values()}
        self._hotkeys.bind(jobs | chords)
