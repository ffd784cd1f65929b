import os
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from deskhand.core.settings import ModelSettings
from deskhand.server.models import Models
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.published.detector import load_checkpoint
from deskhand_parsers.published.files import present
from deskhand_parsers.published.parser import PublishedParser
from deskhand_parsers.screen import Element, Window
from tests.published import tiny


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("DetectionModel", {}),
        ("DetectionModel", {"end2end": True}),
        ("SegmentationModel", {}),
        ("RTDETRDetectionModel", {}),
    ],
)
def test_the_boxes_are_those_of_ultralytics_own_predictor(tmp_path, kind, changes):
    path = tiny.detector(tmp_path / "best.pt", kind, ("button", "text field"), **changes)
    from ultralytics import RTDETR, YOLO

    image = tiny.picture().repeat(2, 0).repeat(2, 1)
    options = {"conf": 0.25, "iou": 0.45, "agnostic_nms": True, "max_det": 1000, "verbose": False}
    options |= {"device": torch.device("cpu"), "project": tmp_path}
    [theirs] = (RTDETR if "DETR" in kind else YOLO)(path).predict(image[..., ::-1], **options)
    ours = PublishedParser(str(tmp_path), "cpu").detector.detect(image)
    assert len(ours) >= 5
    assert [found.kind for found in ours] == [theirs.names[int(index)] for index in theirs.boxes.cls]
    expected = theirs.boxes.xyxy.numpy().clip(0, [512, 384, 512, 384])
    np.testing.assert_allclose([found.box for found in ours], expected, atol=0.6)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (2160, 3840)])
def test_any_size_of_picture(omniparser, shape):
    detector = PublishedParser(str(omniparser.folder / "icon_detect" / "model.pt"), "cpu").detector
    whole = Box(0, 0, shape[1], shape[0])
    assert all(box.share_inside(whole) == 1 for box, _ in detector.detect(np.zeros((*shape, 3), np.uint8)))


def test_boxes_stay_in_their_own_window_and_in_the_area(omniparser):
    parser = PublishedParser(str(omniparser.folder), "cpu")
    window, area = Window(1, Box(0, 0, 120, 192)), Box(0, 0, 256, 100)
    inside, outside = parser.controls(tiny.picture(), area, [window], [[], []])
    assert {element.box.share_inside(window.box) for element in inside} == {1}
    assert {element.box.share_inside(window.box) for element in outside} == {0}
    assert all(area.holds(element.box.centre) for element in inside + outside)


def native_caption(florence, crop):
    words = tiny.tokenizer()
    ids = [tiny.WORDS] * 5 + words.encode("What does the image describe?").ids
    pixels = (torch.from_numpy(crop) / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor(
        [0.229, 0.224, 0.225]
    )
    [said] = florence.generate(
        input_ids=torch.tensor([ids]),
        pixel_values=pixels.permute(2, 0, 1)[None],
        max_new_tokens=20,
        no_repeat_ngram_size=3,
        forced_bos_token_id=0,
    )
    return " ".join(words.decode(said.tolist()).split()).rstrip(".")


def test_captions_are_those_of_the_native_florence(omniparser):
    captioner = PublishedParser(str(omniparser.folder), "cpu").captioner
    image, boxes = tiny.picture(), [Box(x, 64, x + 64, 128) for x in range(0, 192, 32)]
    expected = [native_caption(omniparser.florence, image[box.slices]) for box in boxes]
    assert len(set(expected)) > 1
    assert captioner.name(image, [*boxes, Box(900, 0, 920, 20), boxes[0]]) == [*expected, "", expected[0]]

    captioner._model = None  # what was seen once is remembered
    others = [Element("icon", boxes[1], label="Save"), Element("input", boxes[2])]
    assert captioner.label(image, [Element("icon", boxes[0]), *others]) == [
        Element("icon", boxes[0], label=expected[0], source="icon"),
        *others,
    ]


def test_one_setting_selects_omniparser(omniparser):
    parser = Models(ModelSettings(device="cpu", parser=str(omniparser.folder))).parser
    published, image = PublishedParser(str(omniparser.folder), "cpu"), tiny.picture()
    boxes = [box for box, _ in published.detector.detect(image)]
    icons = [element for element in parser.parse(image).elements if element.source == "icon"]
    assert icons and {icon.box for icon in icons} <= set(boxes)
    assert [icon.label for icon in icons] == published.captioner.name(image, [icon.box for icon in icons])


def test_a_captioner_that_lacks_a_tensor(omniparser, tmp_path):
    weights = shutil.copytree(omniparser.folder, tmp_path / "copy") / "icon_caption" / "model.safetensors"
    save_file({k: v.clone() for k, v in load_file(weights).items() if k != "image_proj_norm.bias"}, weights)
    with pytest.raises(ModelError, match=r"Can't load the captioner.*image_proj_norm\.bias"):
        PublishedParser(str(tmp_path / "copy"), "cpu")


class Calls:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    mark = tmp_path / "ran"
    torch.save({"model": Calls(os.mkdir, str(mark))}, tmp_path / "model.pt")
    with pytest.raises(ModelError, match=r"Refused.*mkdir.*could run code"):
        load_checkpoint(tmp_path / "model.pt")
    assert not mark.exists()


def test_an_allowed_layer_is_restored_but_never_constructed(tmp_path):
    torch.save({"model": Calls(torch.nn.Linear, 2, 2)}, tmp_path / "model.pt")
    with pytest.raises(ModelError, match="it calls Linear"):
        load_checkpoint(tmp_path / "model.pt")


def test_files_that_are_no_detector(tmp_path):
    whole = tiny.detector(tmp_path / "turned.pt", "OBBModel").read_bytes()
    torch.save({"weight": torch.zeros(2)}, tmp_path / "tensors.pt")
    (tmp_path / "cut.pt").write_bytes(whole[:9000])
    (tmp_path / "empty.pt").touch()
    for name, message in {
        "turned.pt": "no upright boxes",
        "tensors.pt": "holds no network",
        "cut.pt": "no whole ultralytics checkpoint",
        "empty.pt": "no whole ultralytics checkpoint",
    }.items():
        with pytest.raises(ModelError, match=message):
            PublishedParser(str(tmp_path / name), "cpu")


def test_which_file_a_folder_means(tmp_path):
    def add(name):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    with pytest.raises(ModelError, match=r"holds no \.pt file"):
        present(str(tmp_path))
    add("weights/last.pt")
    add("other.pt")
    with pytest.raises(ModelError, match=r"holds 2 checkpoints.*other\.pt"):
        present(str(tmp_path))
    add("weights/best.pt")
    assert present(str(tmp_path)).paths == [tmp_path / "weights" / "best.pt"]
    add("icon_detect/model.pt")
    with pytest.raises(ModelError, match=r"lacks icon_caption/config\.json"):
        present(str(tmp_path))


@pytest.mark.parametrize(
    "setting", ["omniparser", "yolo11n.pt", "/no/such.pt", "a/b/../c.pt", "https://a/b.pt"]
)
def test_a_setting_that_names_nothing(setting):
    with pytest.raises(ModelError, match="is no file, folder or hub name"):
        present(setting)
