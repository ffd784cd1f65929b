"""Intents to see a folder that needn't be on view: the one above, or one that everyone has, as Downloads."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import platformdirs

from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.wording import group, section, stripped_of
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.tasks import editing, standard, windows
from deskhand.tasks.commands import go_to_address
from deskhand.tasks.dialogs import unseen
from deskhand.tasks.steps import Handler

_FOLDERS = {
    "home": Path.home,
    "desktop": platformdirs.user_desktop_path,
    "documents": platformdirs.user_documents_path,
    "downloads": platformdirs.user_downloads_path,
    "music": platformdirs.user_music_path,
    "pictures": platformdirs.user_pictures_path,
    "videos": platformdirs.user_videos_path,
}


def open_usual_folder(runner: StepRunner, intent: Intent) -> bool:
    """Shows it in the file manager. In another app, "open my downloads" may mean the app's own."""
    name = stripped_of(intent.name or intent.value, "glue", "folders")
    key = next((key for key, words in section("usual_folders").items() if words.are(name)), None)
    if key is None or not (folder := _FOLDERS[key]()).is_dir():
        return False
    window = front(runner.plan.earlier or runner.settled())
    if window.kind == "dialog":
        return False
    if "file_manager" not in kinds_of(window):
        if window.id and not group("folders").occur_in(intent.words):
            return False
        if not windows.bring_up(runner, replace(intent, goal="launch", name="file manager")):
            return False
    shown = re.split(" [-–—] ", front(view := runner.settled()).title)[0]
    if shown in (folder.name, str(folder)):
        runner.said.append(f"The folder “{folder.name}” is open.")
        return True
    return go_to_address(runner, view, str(folder))


def go_up(runner: StepRunner, intent: Intent) -> bool:
    """Opens the folder around this one, in a file manager. The reader may have heard scrolling."""
    words = intent.words
    says_so = group("higher").occur_in(words) and group("a_level").occur_in(words)
    if intent.exact or not says_so or stripped_of(words, "higher", "a_level", "moving_up", "glue"):
        return False
    window = front(runner.plan.earlier or runner.settled())
    if "file_manager" not in kinds_of(window) or (result := standard.give(runner, "parent")) is None:
        return False
    if (
        front(runner.await_view(lambda now: front(now).title != window.title, PROOF_TIMEOUT)).title
        == window.title
    ):
        raise unseen("the way up")
    editing.proven(runner, result)
    return True


HANDLERS: dict[Goal, Handler] = dict.fromkeys(("open", "go_to", "switch_to", "launch"), open_usual_folder)
