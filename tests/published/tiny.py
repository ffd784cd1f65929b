"""Tiny random models of the published architectures, saved as their publishers save them."""

import copy
import json
import re

import numpy as np
import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from deskhand_parsers.runtime.loaders import import_ultralytics

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
WORDS = 4 + 256

_LAYERS = [
    [-1, 1, "Conv", [8, 3, 2]],
    [-1, 1, "Conv", [16, 3, 2]],
    [-1, 1, "C2f", [16, True]],
    [-1, 1, "Conv", [32, 3, 2]],
    [-1, 1, "C3k2", [32, True]],
    [-1, 1, "Conv", [128, 3, 2]],
    [-1, 1, "SPPF", [128, 5]],
    [-1, 1, "C2PSA", [128]],
    [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
    [[-1, 4], 1, "Concat", [1]],
    [-1, 1, "Conv", [32, 1, 1]],
]
_HEADS = {
    "DetectionModel": ["Detect", ["nc"]],
    "SegmentationModel": ["Segment", ["nc", 4, 8]],
    "OBBModel": ["OBB", ["nc", 1]],
    "RTDETRDetectionModel": ["RTDETRDecoder", ["nc", 32, 20, 2, 2, 1, 32]],
}


def picture(seed=0, width=256, height=192):
    """Coloured blocks, so that every crop differs."""
    blocks = np.random.default_rng(seed).integers(0, 256, (height // 8, width // 8, 3), np.uint8)
    return blocks.repeat(8, 0).repeat(8, 1)


def tokenizer():
    """One token a byte, so that any change of wording changes the score."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    made = Tokenizer(models.BPE({word: index for index, word in enumerate(SPECIAL + letters)}, []))
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = decoders.ByteLevel()
    made.add_special_tokens(SPECIAL)
    made.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B:1 </s>:1", [("<s>", 0), ("</s>", 2)]
    )
    return made


def ranker(folder, kind, *, half=False, head=True, **changes):
    sizes = {"vocab_size": WORDS, "hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 2, "num_labels": 1, "pad_token_id": 1, "initializer_range": 0.5}
    own = {
        "modernbert": {
            **{"bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2},
            **{"classifier_pooling": "mean", "local_attention": 16},
        },
        "deberta-v2": {
            **{"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_buckets": 32},
            **{"position_biased_input": False, "share_att_key": True, "norm_rel_ebd": "layer_norm"},
            "pooler_hidden_size": 16,
        },
    }
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **sizes | own.get(kind, {}) | changes)
    maker = transformers.AutoModelForSequenceClassification if head else transformers.AutoModel
    network = maker.from_config(config).eval()
    saved = copy.deepcopy(network).half() if half else network
    saved.save_pretrained(folder)
    network.load_state_dict(saved.state_dict())
    tokenizer().save(str(folder / "tokenizer.json"))
    return network


def detector(path, kind="DetectionModel", names=("icon",), **changes):
    """With all that ultralytics' trainer leaves in a checkpoint."""
    import_ultralytics()
    from ultralytics.cfg import get_cfg
    from ultralytics.nn import tasks

    torch.manual_seed(0)
    layout = {"nc": len(names), "backbone": _LAYERS, "head": [[[10, 7], 1, *_HEADS[kind]]], **changes}
    network = getattr(tasks, kind)(copy.deepcopy(layout), verbose=False)
    network.names, network.args = dict(enumerate(names)), get_cfg()
    network.task = "segment" if kind == "SegmentationModel" else "detect"
    network.criterion = network.init_criterion() if kind != "RTDETRDetectionModel" else None
    _liven(network)
    path.parent.mkdir(parents=True, exist_ok=True)
    trained = {"train_args": {"imgsz": 256}, "train_metrics": {"fitness": np.float64(0.5)}, "project": path}
    torch.save({"model": None, "ema": network.half(), "optimizer": None, **trained}, path)
    return path


def _liven(network):
    """A fresh network gives the same box everywhere, with no confidence."""
    with torch.no_grad():
        for layer in network.eval().modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.train().momentum = 1
        for name, tensor in network.model[-1].named_parameters():
            if re.search(r"cv2\.\d\.2\.bias", name):
                tensor.copy_(-torch.arange(16.0).repeat(4))  # small boxes
            elif re.search(r"cv3\.\d\.2\.bias|score_head.*bias", name):
                tensor.fill_(-1.4 if "cv3" in name else -1)
            elif re.search(r"cv4\.\d\.2\.bias|proto\.cv3\.bn\.bias", name):
                tensor.fill_(9)  # ultralytics drops a box whose mask is empty
        network(torch.from_numpy(picture()).permute(2, 0, 1)[None] / 255)
    network.eval()


def captioner(folder):
    """Returns transformers' own Florence-2, and saves it in the layout of Microsoft's remote code."""
    vision = {
        "depths": [1, 1, 1, 1],
        "num_heads": [1, 1, 2, 2],
        "num_groups": [1, 1, 2, 2],
        "window_size": 12,
    }
    vision |= {"patch_size": [7, 3, 3, 3], "patch_stride": [4, 2, 2, 2], "patch_padding": [3, 1, 1, 1]}
    vision |= {"patch_prenorm": [False, True, True, True], "projection_dim": 16}
    widths = [8, 8, 16, 16]  # the projection is square, so only its values can tell if it was transposed
    text = {"vocab_size": WORDS + 1, "d_model": 16, "max_position_embeddings": 64}
    for side in ("encoder", "decoder"):
        text |= {f"{side}_layers": 1, f"{side}_ffn_dim": 32, f"{side}_attention_heads": 2}
    config = transformers.Florence2Config(
        text_config=transformers.BartConfig(**text),
        vision_config=transformers.Florence2VisionConfig(embed_dim=widths, **vision),
        image_token_id=WORDS,
    )
    torch.manual_seed(0)
    network = transformers.Florence2ForConditionalGeneration(config).eval()
    with torch.no_grad():
        for tensor in network.parameters():
            tensor.add_(torch.randn_like(tensor) * (0.5 if tensor.ndim > 1 else 0.05))
    tensors = {
        _published_name(name): tensor.clone()
        for name, tensor in network.state_dict().items()
        if "embed_tokens" not in name and name != "lm_head.weight"
    }
    tensors["image_projection"] = tensors["image_projection"].T.contiguous()
    tensors["language_model.final_logits_bias"] = torch.zeros(1, WORDS + 1)
    folder.mkdir(parents=True)
    save_file(tensors, folder / "model.safetensors")
    vision |= {"model_type": "davit", "dim_embed": widths, "image_pos_embed": {"max_pos_embeddings": 50}}
    vision |= {"visual_temporal_embedding": {"type": "COSINE", "max_temporal_embeddings": 100}}
    published = {
        "model_type": "florence2",
        "auto_map": {"AutoConfig": "remote.Config", "AutoModelForCausalLM": "remote.Model"},
        "text_config": text | {"model_type": "florence2_language", "num_beams": 3},
        "vision_config": vision,
    }
    (folder / "config.json").write_text(json.dumps(published))
    (folder / "remote.py").write_text("raise SystemExit('remote code ran')")
    return network


def _published_name(name):
    parts = name.removeprefix("model.").split(".")
    match parts:
        case ["language_model", *rest]:
            parts = ["language_model", "model", *rest]
        case ["multi_modal_projector", "image_projection", _]:
            parts = ["image_projection"]
        case ["multi_modal_projector", first, *rest]:
            parts = [first.replace("position", "pos"), *rest]
        case ["vision_tower", "convs", _, "conv", _]:
            parts[3] = "proj"
        case ["vision_tower", "blocks", _, _, block, layer, *_]:
            attention = "window_attn" if block == "spatial_block" else "channel_attn"
            parts[5] = {
                **{"conv1": "conv1.fn.dw", "norm1": f"{attention}.norm", attention: f"{attention}.fn"},
                **{"conv2": "conv2.fn.dw", "norm2": "ffn.norm", "ffn": "ffn.fn.net"},
            }[layer]
    return ".".join(parts)
