"""Checks dunlin-dsgd predict against PyTorch with the manual's loader, and times both on one core."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import torch
from load_dunlin import load_dunlin

sys.path.insert(0, str(Path(__file__).parent / "peers"))
from torch_dsgd import build


def torch_predict(model: str, run: Path, data: Path, output: Path) -> np.ndarray:
    """From the files to a CSV, as the command does. Returns the probabilities."""
    with h5py.File(data) as file:
        images = torch.from_numpy(file["x"][:])
    network = build(model, images.shape[1], images.shape[3], 10).to(memory_format=torch.channels_last)
    mean, deviation = load_dunlin(network, str(run / "result.h5"))
    with torch.inference_mode():
        logits = torch.cat([network(part.float().sub_(mean).div_(deviation).permute(0, 3, 1, 2))
                            for part in images.split(1000 if model == "mlp" else 64)])
    output.write_text("prediction\n" + "".join(f"{label}\n" for label in logits.argmax(1).tolist()))
    return logits.softmax(1).numpy()


def dunlin(*words: object) -> None:
    subprocess.run(["dunlin-dsgd", *map(str, words), "--overwrite", "--threads", "1"], check=True,
                   stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("models", nargs="*", default=["mlp", "cnn", "resnet20"])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    torch.set_num_threads(1)
    print("| Model | Samples | Same labels | Largest difference in a probability | Dunlin, s | PyTorch, s |")
    print("| --- | --- | --- | --- | --- | --- |")
    agree = True
    with tempfile.TemporaryDirectory() as folder:
        run, output = Path(folder, "run"), Path(folder, "predictions.csv")
        for model in args.models:
            data = args.inputs / ("rgb.h5" if model == "resnet20" else "fashion-train.h5")
            dunlin("train", "--data", data, "--model", model, "--steps", 30, "--batch", 32, "--out", run)
            ours, theirs = [], []
            for _ in range(args.rounds):
                started = time.perf_counter()
                dunlin("predict", "--run", run, "--data", data, "--output", output)
                between = time.perf_counter()
                truth = torch_predict(model, run, data, output)
                ours.append(between - started)
                theirs.append(time.perf_counter() - between)
            dunlin("predict", "--run", run, "--data", data, "--output", output, "--scores")
            found = np.loadtxt(output, delimiter=",", skiprows=1)
            same, gap = np.sum(found[:, 0] == truth.argmax(1)), abs(found[:, 1:] - truth).max()
            print(f"| {model} | {len(truth)} | {same} | {gap:.0e} | {min(ours):.2f} | {min(theirs):.2f} |", flush=True)
            agree &= gap < 1e-4 and same > 0.999 * len(truth)
    sys.exit(0 if agree else "Dunlin and PyTorch disagree")


if __name__ == "__main__":
    main()
