"""Stock RapidOCR on the whole frame, then a cross-encoder over every line."""

from __future__ import annotations

from deskhand.ranking.checkpoints import checkpoint
from deskhand_parsers.screen import Pixels

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
BATCH = 32


class Baseline:
    def __init__(self) -> None:
        import transformers
        from rapidocr import RapidOCR

        transformers.logging.disable_progress_bar()
        folder = checkpoint(CROSS_ENCODER)
        self._ocr = RapidOCR(params={"Global.log_level": "error"})
        self._tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]"
        )
        self._scorer = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()

    def best_line(self, image: Pixels, words: str) -> str:
        import torch

        lines = sorted(
            self._ocr(image[..., ::-1].copy()).txts or (), key=len
        )  # so that batches need little padding
        scores: list[float] = []
        for batch in (lines[start : start + BATCH] for start in range(0, len(lines), BATCH)):
            pairs = self._tokenizer(
                [words] * len(batch), batch, padding=True, return_token_type_ids=True, return_tensors="pt"
            )
            with torch.inference_mode():
                scores += self._scorer(**pairs).logits[:, 0].tolist()
        return str(max(zip(scores, lines, strict=True), default=(0, ""))[1])
