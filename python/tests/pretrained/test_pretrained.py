"""The pretrained examples against their references. ci/parity/pretrained runs this."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest
import sklearn.datasets
import timm
import torch
import transformers
from PIL import Image

from ranks import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore")
PHOTO = Path(sklearn.datasets.__file__).parent / "images/flower.jpg"


@pytest.mark.parametrize("dtype, tolerance", [(flow.float32, 1e-4), (flow.bfloat16, 0.05)], ids=str)
def test_the_language_model_has_the_logits_of_transformers(dtype, tolerance):
    chat = runpy.run_path(EXAMPLES / "chat.py")
    folder = chat["find_folder"]("HuggingFaceTB/SmolLM2-135M-Instruct")
    text = "A reduction adds up the elements of a tensor, and a fast one reads each of them once."
    tokens = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json")
    ).encode(text)
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    expected = reference(torch.tensor([tokens])).logits[0].detach().numpy()
    model = chat["load_model"](folder).to(dtype)
    cache = model.new_cache(len(tokens))
    for start, end in (0, 9), (9, 10), (10, 11), (11, len(tokens)):
        with flow.no_grad():
            logits = model(flow.tensor([tokens[start:end]]), cache, start).float().numpy()
        assert np.abs(logits - expected[end - 1]).max() < tolerance * np.ptp(expected[end - 1])


def test_the_chat_remembers_its_turns():
    path = os.pathsep.join([os.environ["CHAT_PACKAGES"], os.environ["PYTHONPATH"]])
    answers = subprocess.check_output(
        [sys.executable, EXAMPLES / "chat.py", "--max-tokens", "30"],
        input="What is the capital of France?\nAnd of Italy?\n",
        text=True,
        env=os.environ | {"PYTHONPATH": path},
    )
    assert "Paris" in answers and "Rome" in answers


def test_the_classifier_has_the_logits_of_timm():
    example = runpy.run_path(EXAMPLES / "classify_image.py")
    model = example["load_model"](example["find_folder"]("timm/resnet18.a1_in1k"))
    reference = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    picture = example["read_picture"](PHOTO, reference.pretrained_cfg)
    logits = model(picture).numpy(force=True)
    np.testing.assert_allclose(logits, reference(torch.from_dlpack(picture)).detach(), atol=1e-4)
    # timm resizes before it crops, and rounds to bytes, so its own picture differs a little.
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(reference))
    assert logits.argmax() == reference(transform(Image.open(PHOTO))[None]).argmax()
