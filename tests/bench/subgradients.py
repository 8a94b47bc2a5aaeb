"""Compares Dunlin's loss and subgradient with PyTorch's, at the same parameters and batch.

PyTorch in f64 is the truth. Its own error in f32 stands beside Dunlin's, because rounding
moves some ReLUs across their kinks in any f32 code.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).parent / "peers"))
from torch_models import build

CLASSES = 10
SIDE = 32


def dunlin_step(program: Path, data: Path, model: str, precision: str, size: float) -> tuple[np.ndarray, float]:
    """The parameters after one full-batch step of DSGD, and the loss before it."""
    out = data.parent / "run"
    options = f"--model {model} --precision {precision} --step-size {size} --steps 1 --batch full"
    subprocess.run([program, "train", "--data", data, "--out", out, "--overwrite", "--no-standardize",
                    "--progress", "none", *options.split()], check=True)
    with h5py.File(out / "result.h5") as file:
        parameters = file["parameters"][:].astype(np.float64)
    return parameters, json.loads((out / "summary.json").read_text())["train_loss"]


def torch_subgradient(model: str, x: np.ndarray, images: np.ndarray, labels: np.ndarray,
                      dtype: torch.dtype) -> tuple[np.ndarray, float]:
    network = build(model, SIDE, images.shape[3], CLASSES).to(dtype)
    for module in network.modules():
        if isinstance(module, nn.Flatten):
            module.register_forward_pre_hook(lambda _, inputs: inputs[0].permute(0, 2, 3, 1))

    def channels_last(tensor: torch.Tensor) -> torch.Tensor:
        return tensor.permute(0, 2, 3, 1) if tensor.dim() == 4 else tensor

    parameters = list(network.parameters())
    with torch.no_grad():
        pieces = torch.from_numpy(x).split([p.numel() for p in parameters])
        for parameter, values in zip(parameters, pieces, strict=True):
            channels_last(parameter).copy_(values.view(channels_last(parameter).shape))
    outputs = network(torch.from_numpy(images).to(dtype).permute(0, 3, 1, 2))
    loss = nn.functional.cross_entropy(outputs, torch.from_numpy(labels))
    gradients = torch.autograd.grad(loss, parameters)
    return torch.cat([channels_last(g).flatten() for g in gradients]).double().numpy(), loss.item()


def distance(found: np.ndarray | float, truth: np.ndarray | float) -> float:
    return float(np.linalg.norm(np.subtract(found, truth)) / np.linalg.norm(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="dunlin-dsgd")
    parser.add_argument("models", nargs="*", default=["mlp", "cnn", "resnet20", "resnet18", "resnet50"])
    args = parser.parse_args()

    images = np.random.default_rng(0).standard_normal((2 * CLASSES, SIDE, SIDE, 3)).astype(np.float32)
    labels = np.arange(len(images)) % CLASSES
    print("| Relative error | Loss, f64 | Subgradient, f64 | Loss, f32 | Subgradient, f32 | PyTorch's, f32 |")
    print("| --- | --- | --- | --- | --- | --- |")
    agree = True
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "batch.h5"
        with h5py.File(data, "w") as file:
            file.update({"x": images, "y": labels})
        for model in args.models:
            errors = []
            for precision in ("f64", "f32"):
                # A negligible step shows x0, and a long one keeps the digits of the subgradient.
                start, loss = dunlin_step(args.program, data, model, precision, 1e-30)
                moved, _ = dunlin_step(args.program, data, model, precision, 1024)
                truth, true_loss = torch_subgradient(model, start, images, labels, torch.float64)
                errors += [distance(loss, true_loss), distance((start - moved) / 1024, truth)]
            errors.append(distance(torch_subgradient(model, start, images, labels, torch.float32)[0], truth))
            print(f"| {model} | " + " | ".join(f"{error:.0e}" for error in errors) + " |", flush=True)
            agree &= max(errors[:2]) < 1e-9 and errors[2] < 1e-5 and errors[3] < max(1e-2, 3 * errors[4])
    sys.exit(0 if agree else "Dunlin and PyTorch disagree")


if __name__ == "__main__":
    main()
