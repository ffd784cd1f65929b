"""A language model behind an OpenAI-compatible URL. This is the one place where screen text may be sent."""

from __future__ import annotations

import json
import os
import re
import threading
import urllib.error
import urllib.request
from concurrent.futures import Future
from http.client import HTTPException
from urllib.parse import urlsplit

from deskhand_parsers.errors import ModelError

KEY_VARIABLE = "DESKHAND_CHOOSER_KEY"
KEYRING_SERVICE = "deskhand-chooser"
LARGEST_REPLY = 256 * 1024
_PATH = "/chat/completions"
_MOST_TOKENS = 8
_LETTER = re.compile(r"[\s*(\"']*(?:(?i:answer|option)[\s*:(]*)?([A-Z])(?:[.):].*|[\s*\"']*)", re.S)


class RemoteModel:
    def __init__(self, url: str, model: str, timeout: float) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()
        self._host, self._model, self._timeout = parts.netloc, model, timeout
        self._headers = {"Content-Type": "application/json", "User-Agent": "Deskhand"}
        if key := _key(self._host):
            self._headers["Authorization"] = f"Bearer {key}"
        # No handler for redirects, so the key and the text go to this address or nowhere.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        if not re.fullmatch(r"localhost|127(\.\d+){3}|::1", parts.hostname or ""):
            self._opener.add_handler(urllib.request.ProxyHandler())

    def ask(self, question: str, letters: str) -> str | None:
        request = {"model": self._model, "messages": [{"role": "user", "content": question}]}
        status, body = self._exchange(request | {"temperature": 0, "max_tokens": _MOST_TOKENS})
        if status == 400 and re.search(rb"max_tokens|temperature", body):  # models that reason refuse both
            status, body = self._exchange(request)
        if status != 200:
            raise self._fault(f"answered with status {status}", self._fix_for(status))
        try:
            content = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            fix = "Set models.chooser_url to an OpenAI-compatible API; most end in /v1."
            raise self._fault("sent no chat completion", fix) from error
        match = _LETTER.fullmatch(content) if isinstance(content, str) else None
        return match[1] if match and match[1] in letters else None

    def _exchange(self, request: object) -> tuple[int, bytes]:
        """In a thread, since a socket's timeout covers neither the name look-up nor a reply that drips."""
        reply: Future[tuple[int, bytes]] = Future()
        threading.Thread(target=self._post, args=(json.dumps(request).encode(), reply), daemon=True).start()
        try:
            status, body = reply.result(self._timeout)
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            if isinstance(cause, TimeoutError):
                fix = "Raise models.chooser_timeout, or choose a quicker model."
                raise self._fault(f"gave no answer in {self._timeout:g} s", fix) from error
            why = getattr(cause, "strerror", None) or type(cause).__name__
            fix = "Start the server, or correct models.chooser_url."
            raise self._fault(f"can't be reached ({why})", fix) from error
        if len(body) > LARGEST_REPLY:
            raise self._fault(f"sent over {LARGEST_REPLY // 1024} KiB", "Check models.chooser_url.")
        return status, body

    def _post(self, data: bytes, reply: Future[tuple[int, bytes]]) -> None:
        try:
            request = urllib.request.Request(self._url, data, self._headers)
            with self._opener.open(request, timeout=self._timeout) as response:
                reply.set_result((response.status, response.read(LARGEST_REPLY + 1)))
        except Exception as error:  # whoever waits raises it
            reply.set_exception(error)

    def _fix_for(self, status: int) -> str:
        """Never the server's own words: some repeat the key."""
        if 300 <= status < 400:
            return "Redirects are not followed, so set models.chooser_url to the final address."
        if status in (401, 403):
            return f"Put a valid key in {KEY_VARIABLE}, or run `keyring set {KEYRING_SERVICE} {self._host}`."
        if status == 429 or status >= 500:
            return "Try again later, or look at the server's log and your quota."
        return f"Check models.chooser_url, and that the server has a model named “{self._model}”."

    def _fault(self, what: str, fix: str) -> ModelError:
        return ModelError(f"The chooser at {self._host} {what}. {fix}")


def _key(host: str) -> str:
    """The keyring holds one for each host, so that a changed URL doesn't get another server's key."""
    import keyring
    from keyring.errors import KeyringError

    try:
        key = (os.environ.get(KEY_VARIABLE) or keyring.get_password(KEYRING_SERVICE, host) or "").strip()
    except KeyringError:  # locked, or there is none; a local server needs no key
        return ""
    if not re.fullmatch(r"[!-~]*", key):
        raise ModelError("The chooser's key holds a space or a character that isn't ASCII. Set it again.")
    return key
