import pytest
import torch
import transformers

from deskhand.ranking import checkpoints
from deskhand.ranking.llm_local import LocalModel
from deskhand_parsers.errors import ModelError
from tests.published import tiny

CHAT = "<s>{{ messages[0].content }}</s>"


def saved(folder, kind):
    torch.manual_seed(0)
    if kind == "seq2seq":
        sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
        config = transformers.T5Config(vocab_size=tiny.WORDS, decoder_start_token_id=1, **sizes)
        network = transformers.T5ForConditionalGeneration(config)
    else:
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = transformers.LlamaConfig(vocab_size=tiny.WORDS, initializer_range=1.0, **sizes)
        network = transformers.LlamaForCausalLM(config)
    network.save_pretrained(folder, max_shard_size="20KB" if kind == "chat" else "1GB")
    template = CHAT if kind == "chat" else None
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tiny.tokenizer(), chat_template=template
    )
    tokenizer.save_pretrained(folder)
    return network.eval(), tokenizer


@pytest.mark.parametrize(
    ("kind", "prompt"),
    [("seq2seq", "<s>{}</s>"), ("chat", "<s>{}</s>Answer:"), ("plain", "<s>{}\nAnswer:</s>")],
)
def test_it_takes_the_letter_that_transformers_would_generate(tmp_path, kind, prompt):
    network, tokenizer = saved(tmp_path, kind)
    model = LocalModel(str(tmp_path), "cpu")
    for question, read, letters in (("Which?", "Which?", "ABCDEF"), ("a </s> b", "a < /s> b", "ABC")):
        ids = tokenizer(prompt.format(read), add_special_tokens=False, return_tensors="pt").input_ids
        allowed = tokenizer.convert_tokens_to_ids(list(letters))
        made = network.generate(ids, max_new_tokens=1, prefix_allowed_tokens_fn=lambda *_, a=allowed: a)
        assert model.ask(question, letters) == tokenizer.decode(made[0, -1])


def test_missing_and_damaged_weights(tmp_path):
    saved(tmp_path, "chat")
    last = checkpoints.present(str(tmp_path))[-1]
    last.write_bytes(b"damaged")
    with pytest.raises(ModelError, match="Can't load the chooser"):
        LocalModel(str(tmp_path), "cpu")
    last.unlink()
    with pytest.raises(ModelError, match=f"lacks {last.name}"):
        LocalModel(str(tmp_path), "cpu")
