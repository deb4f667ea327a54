import json

import numpy as np
import onnx
import onnxruntime
import pytest
from PIL import Image

import lyco


@pytest.fixture(scope="module", params=["fast", "accurate"])
def exported(request, command, tmp_path_factory):
    path = tmp_path_factory.mktemp("onnx") / "model.onnx"
    command("export", request.param, "--out", path)
    onnx.checker.check_model(path, full_check=True)
    return request.param, onnxruntime.InferenceSession(path)


def pasted(mask, box, shape):
    left, top, right, bottom = box.astype(int)
    image = np.zeros(shape, bool)
    image[top:bottom, left:right] = (
        np.asarray(
            Image.fromarray(mask).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
        )
        > 0.5
    )
    return image


def with_close_ups(paths, detector):
    """Each photo, and its best fruit so large that it calls for a wider look."""
    for photo in map(Image.open, paths):
        yield photo
        fruit = detector.detect(np.asarray(photo))
        if len(fruit["score"]) > 0:
            x, y, side = (int(fruit[key][0]) for key in ("x", "y", "width"))
            yield photo.crop((x - side // 2, y, x + 3 * side // 2, y + 9 * side // 8))


def test_it_gives_the_fruit_of_the_f32_path(exported, run):
    name, session = exported
    facts = {
        key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()
    }
    detector = lyco.Detector(name, precision="f32")
    overlaps, unmatched = [], 0
    for photo in with_close_ups(sorted(run.glob("color/**/*.jpg"))[::3], detector):
        image = np.asarray(photo.resize((facts["size"], facts["size"] * 9 // 16)))
        boxes, scores, classes, masks = session.run(None, {"image": image})
        ours = detector.detect(image)
        matched = 0
        for i, score in enumerate(ours["score"]):
            x, y, width, height = (ours[key][i] for key in ("x", "y", "width", "height"))
            best = np.argmin(abs(boxes - [x, y, x + width, y + height]).sum(1))
            if abs(scores[best] - score) > 0.001:
                continue
            matched += 1
            assert facts["classes"][classes[best]]["name"] == ours["class"][i]
            mask = pasted(masks[best], boxes[best], image.shape[:2])
            shared = mask[y : y + height, x : x + width][ours["mask"][i]].sum()
            overlaps.append(shared / (mask.sum() + ours["area_px"][i] - shared))
        unmatched += len(scores) + len(ours["score"]) - 2 * matched
    assert len(overlaps) > 50
    assert unmatched <= len(overlaps) / 50
    assert np.mean(overlaps) > 0.98


@pytest.mark.parametrize("shape", [(360, 640), (1, 1), (33, 500)])
def test_a_bare_image_gives_no_fruit(exported, shape):
    outputs = exported[1].run(None, {"image": np.full((*shape, 3), 90, np.uint8)})
    assert [len(output) for output in outputs] == [0] * 4
