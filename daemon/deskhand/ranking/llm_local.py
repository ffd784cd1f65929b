"""A language model in transformers. It generates nothing: the letters' logits are compared."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
import transformers

from deskhand.ranking import checkpoints
from deskhand.ranking.llm import LETTERS
from deskhand_parsers.errors import fault
from deskhand_parsers.runtime.devices import Device

_ONLY_DATA = {"local_files_only": True, "trust_remote_code": False}


class LocalModel:
    """`model` is a hub name or a folder, of a sequence-to-sequence or a causal model."""

    def __init__(self, model: str, device: Device) -> None:
        folder = checkpoints.fetched(model)
        self._model, self._device = model, device
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._network = _network(folder).to(device)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_ONLY_DATA)
            self._letters = {letter: self._spellings(letter) for letter in LETTERS}
        except Exception as error:  # tokenizers, transformers, safetensors and torch each raise their own
            fix = "Check that its files are a language model's, and whole."
            raise fault(f"Can't load the chooser {model}", error, fix) from error

    def ask(self, question: str, letters: str) -> str:
        try:
            with torch.inference_mode():
                logits = self._network(**self._inputs(question), use_cache=False).logits[0, -1]
            scores = torch.stack([logits[self._letters[letter]].logsumexp(0) for letter in letters])
            if not scores.isfinite().all():
                raise ValueError("it gives no finite numbers")
        except Exception as error:  # as above, and a chat template's
            fix = "Check its files, or try another models.device."
            raise fault(f"Can't run the chooser {self._model}", error, fix) from error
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


def _network(folder: Path) -> Any:
    config = transformers.AutoConfig.from_pretrained(folder, **_ONLY_DATA)
    kinds = transformers.AutoModelForCausalLM, transformers.AutoModelForSeq2SeqLM
    network, report = kinds[bool(config.is_encoder_decoder)].from_pretrained(
        folder,
        dtype=torch.float32,  # T5 overflows in fp16, and a CPU is slow in bf16
        attn_implementation="eager",  # config.json could name a kernel to download instead
        use_safetensors=True,
        output_loading_info=True,
        **_ONLY_DATA,
    )
    if missing := sorted(report["missing_keys"]):  # they would be random numbers
        raise ValueError(f"it lacks {missing[0]}, so it is no language model")
    return network.eval()
