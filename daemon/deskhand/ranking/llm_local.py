"""A language model in transformers. It generates nothing: the letters' logits are compared."""

from __future__ import annotations

from typing import Any

import torch
import transformers

from deskhand.ranking import checkpoints
from deskhand.ranking.llm import LETTERS
from deskhand_parsers.errors import model_faults
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.runtime.loaders import ONLY_DATA, pretrained


class LocalModel:
    """`model` is a hub name or a folder, of a sequence-to-sequence or a causal model."""

    def __init__(self, model: str, device: Device) -> None:
        folder = checkpoints.fetched(model)
        self._model, self._device = model, device
        fix = "Check that its files are a language model's, and whole."
        with model_faults(f"Can't load the chooser {model}", fix):
            config = transformers.AutoConfig.from_pretrained(folder, **ONLY_DATA)
            kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
            self._network = pretrained(kind, folder, "it is no language model").to(device)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **ONLY_DATA)
            self._letters = {letter: self._spellings(letter) for letter in LETTERS}

    def ask(self, question: str, letters: str) -> str:
        fix = "Check its files, or try another models.device."
        with model_faults(f"Can't run the chooser {self._model}", fix):
            with torch.inference_mode():
                logits = self._network(**self._inputs(question), use_cache=False).logits[0, -1]
            scores = torch.stack([logits[self._letters[letter]].logsumexp(0) for letter in letters])
            if not scores.isfinite().all():
                raise ValueError("it gives no finite numbers")
        return letters[int(scores.argmax())]

    def _inputs(self, question: str) -> dict[str, Any]:
        tokenizer, config = self._tokenizer, self._network.config
        for token in tokenizer.get_added_vocab():  # "</s>" on a screen is text, and ends no turn
            if token[1:].strip():
                question = question.replace(token, f"{token[0]} {token[1:]}")
        if config.is_encoder_decoder:
            rows = {"input_ids": tokenizer.encode(question)}
            rows["decoder_input_ids"] = [config.decoder_start_token_id]
        elif tokenizer.chat_template:
            turns = [{"role": "user", "content": question}]
            chat = tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
            rows = {"input_ids": tokenizer.encode(chat + "Answer:", add_special_tokens=False)}
        else:
            rows = {"input_ids": tokenizer.encode(question + "\nAnswer:")}
        return {name: torch.tensor([row], device=self._device) for name, row in rows.items()}

    def _spellings(self, letter: str) -> list[int]:
        """Its tokens, with a space before it and without."""
        spelt = (self._tokenizer.encode(text, add_special_tokens=False) for text in (letter, f" {letter}"))
        if tokens := {ids[0] for ids in spelt if len(ids) == 1} - {self._tokenizer.unk_token_id}:
            return sorted(tokens)
        raise ValueError(f"it has no token for the letter {letter}")
