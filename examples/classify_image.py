"""Says what a picture shows, with a ResNet-18 that was trained on ImageNet.

    pip install huggingface_hub pillow
    python examples/classify_image.py photo.jpg [--labels FILE]

The model has no names for its 1,000 classes. FILE may give them, one on each line.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow
import oneflow.nn.functional as F
from oneflow import Tensor, nn


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs  # Twice the channels come with half the height and width.
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend(
                [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
            )

    def forward(self, x: Tensor) -> Tensor:
        y = F.relu(self.bn1(self.conv1(x)))
        return F.relu(self.bn2(self.conv2(y)) + self.downsample(x))


class ResNet18(nn.Module):
    def __init__(self, classes: int = 1000) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256), Block(256, 256))
        self.layer4 = nn.Sequential(Block(256, 512), Block(512, 512))
        self.fc = nn.Linear(512, classes)

    def forward(self, x: Tensor) -> Any:
        x = F.max_pool2d(F.relu(self.bn1(self.conv1(x))), 3, 2, 1)
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(x.mean((2, 3)))


def find_folder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download  # pyright: ignore[reportMissingImports]

    return Path(snapshot_download(name, allow_patterns=["config.json", "model.safetensors"]))


def load_model(folder: Path) -> ResNet18:
    model = ResNet18()
    model.load_state_dict(flow.load(folder / "model.safetensors"))
    return model.eval()


def read_picture(file: Path, settings: dict[str, Any]) -> Tensor:
    """The middle of the picture, in the size and the scale of colors that the model expects."""
    from PIL import Image, ImageOps

    with Image.open(file) as image:
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # Converting 16-bit grays would clip them.
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        pixels = flow.tensor(np.asarray(upright.convert("RGB"))).permute(2, 0, 1)[None]
    side = round(min(pixels.shape[2:]) * settings["crop_pct"])
    top, left = ((length - side) // 2 for length in pixels.shape[2:])
    square = pixels[:, :, top : top + side, left : left + side] / 255
    square = F.interpolate(square, settings["input_size"][1:], mode="bicubic", antialias=True)
    mean, std = (flow.tensor(settings[name]).view(3, 1, 1) for name in ("mean", "std"))
    return (square - mean) / std


def main() -> None:
    parser = argparse.ArgumentParser(description="Says what a picture shows.")
    parser.add_argument("picture", type=Path)
    parser.add_argument(
        "--model", default="timm/resnet18.a1_in1k", help="a name on Hugging Face, or a folder"
    )
    parser.add_argument("--labels", type=Path, metavar="FILE")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    names = [f"ImageNet class {number}" for number in range(1000)]
    if options.labels:
        names = options.labels.read_text("utf-8-sig").strip().splitlines()
        if len(names) != 1000:
            parser.error(f"{options.labels} must have 1,000 lines, but has {len(names)}")
    folder = find_folder(options.model)
    settings = json.loads((folder / "config.json").read_bytes())["pretrained_cfg"]
    try:
        picture = read_picture(options.picture, settings)
    except OSError as error:
        parser.error(str(error))
    with flow.no_grad():
        logits = load_model(folder).to(options.device)(picture.to(options.device))
    shares, classes = logits[0].softmax(0).topk(5)
    for share, number in zip(shares.tolist(), classes.tolist(), strict=True):
        print(f"{share:6.1%}  {names[number]}")


if __name__ == "__main__":
    main()
