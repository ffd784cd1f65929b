"""The detector's files and stages, and the detector as a torch module, for a GPU and for training."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import deskhand_assets
from deskhand_parsers.detect.grid import FEATURES, LAYERS
from deskhand_parsers.detect.incremental import PICTURE, Stage
from deskhand_parsers.runtime import loaders

ARCHITECTURE = Path(deskhand_assets.__file__).with_name("detector.yaml")
WEIGHTS = ARCHITECTURE.with_suffix(".safetensors")
FADING = WEIGHTS.with_name("detector-fading.npz")

STAGES = (
    Stage("fine", (PICTURE,), stride=8, reach=32, step=8),
    Stage("middle", ("fine",), stride=16, reach=80, step=16),
    Stage("coarse", ("middle",), stride=32, reach=160, step=32),
    Stage("joined", ("coarse", "middle"), stride=16, reach=32, step=32),
    Stage("cells", ("joined", "fine"), stride=8, reach=16, step=16),
)
STAGE_FILES = {stage: WEIGHTS.with_name(f"detector-{stage.name}.onnx") for stage in STAGES}
FILES = (WEIGHTS, ARCHITECTURE, FADING, *STAGE_FILES.values())
_LAST_LAYERS = (3, 5, 7, 11)
"""Of each stage but the last, in the architecture's file."""
AT_ONCE = Stage("cells", (PICTURE,), stride=8, reach=sum(stage.reach for stage in STAGES), step=32)


def build_network(weights: Path | None) -> Any:
    """Maps batch x 4 x H x W features to batch x 3 layers x 20 channels x H/8 x W/8."""
    import torch
    from safetensors.torch import load_file

    tasks = loaders.import_ultralytics()
    yolo = tasks.DetectionModel(tasks.YAML.load(ARCHITECTURE), ch=FEATURES, verbose=False)
    if weights:
        yolo.load_state_dict(load_file(weights))

    class Network(torch.nn.Module):  # type: ignore[misc]
        """Stops before ultralytics' own decoding, which expects one cell to see a whole object."""

        def __init__(self) -> None:
            super().__init__()
            self.yolo = yolo

        def forward(self, batch: Any, layers: int = len(LAYERS)) -> Any:
            return self.stages(batch, layers)[-1]

        def stages(self, batch: Any, layers: int = len(LAYERS)) -> list[Any]:
            """The answers of STAGES. Training may leave the last layers out."""
            *body, head = self.yolo.model
            seen = [batch]
            for layer in body:
                sources = [layer.f] if isinstance(layer.f, int) else layer.f
                inputs = [seen[-1 if source == -1 else source + 1] for source in sources]
                seen.append(layer(inputs[0] if isinstance(layer.f, int) else inputs))
            branches = zip(head.cv2, head.cv3, (seen[f + 1] for f in head.f[:layers]), strict=False)
            cells = torch.stack([torch.cat([edges(x), scores(x)], 1) for edges, scores, x in branches], 1)
            return [*(seen[layer + 1] for layer in _LAST_LAYERS), cells]

    return Network().eval()
