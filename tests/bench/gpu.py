"""For tests/gpu.sh: whole runs on a GPU beside the CPU's, or the ResNets' speed beside PyTorch's.

    gpu.py runs|speed FOLDER [NAME=VALUE...]    the last are the environment of Dunlin's programs
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).parent / "peers"))
from torch_models import build

DEVICE = os.environ["DUNLIN_TEST_DEVICE"]
WORK = Path(sys.argv[2])
BATCH = 128


def write_images(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Of CIFAR's shape. Each of ten classes is a colour under noise."""
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=count)
    images = (rng.integers(128, size=(10, 1, 1, 3))[labels] + rng.integers(128, size=(count, 32, 32, 3))).astype("u1")
    with h5py.File(WORK / "images.h5", "w") as file:
        file.update({"x": images, "y": labels})
    return images, labels


def dunlin(ranks: int, command: str) -> None:
    launch = Path(__file__).resolve().parent.parent / "support/launch.sh"
    subprocess.run(["env", *sys.argv[3:], launch, str(ranks), *command.split()], cwd=WORK, check=True,
                   stdout=subprocess.DEVNULL)


def solve(ranks: int, command: str, device: str = DEVICE) -> tuple[dict[str, float], np.ndarray]:
    """The summary, and the parameters or the dictionary."""
    dunlin(ranks, f"{command} --device {device} --out run --overwrite --progress none")
    with h5py.File(WORK / "run/result.h5") as file:
        result = file["parameters" if "parameters" in file else "dictionary"][...]
    return json.loads((WORK / "run/summary.json").read_text()), result


def expect(what: str, value: float, most: float) -> bool:
    print(f"{'ok    ' if value <= most else 'FAILED'} {what}: {value:.2g}, of at most {most:.2g}")
    return value <= most


def check_runs() -> bool:
    write_images(2048)
    dunlin(1, "dunlin-data synth --dimension 50 --samples 20000 --sparsity 0.3 --out signals.h5")
    train = "dunlin-dsgd train --data images.h5 --augment --weight-decay 5e-4 --step-size 0.02"
    passed = []
    for options in ["dsgd-t", "all-reduce", "dsgd-m --compress bf16"]:
        command = f"{train} --model resnet20 --precision f64 --batch 16 --steps 3 --method {options}"
        found, truth = solve(3, command)[1], solve(3, command, "cpu")[1]
        passed.append(expect(f"{options} in f64, from the CPU's result", np.abs(found - truth).max(), 1e-6))
    for precision in ["f32", "bf16"]:
        command = f"{train} --test images.h5 --model resnet20 --method dsgd-m --steps 300 --precision {precision}"
        (summary, first), (_, second) = solve(2, command), solve(2, command)
        passed.append(expect(f"resnet20 in {precision}, error rate", 1 - summary["test_accuracy"], 0.05))
        passed.append(expect(f"resnet20 in {precision}, from a second run", np.abs(first - second).max(), 0))
    summary, _ = solve(2, "dunlin-dmsp learn --data signals.h5")
    passed.append(expect("a dictionary's recovery error", summary["recovery_error"], 1e-4))
    return all(passed)


def torch_step(name: str, images: torch.Tensor, labels: torch.Tensor, compiled: bool, steps: int) -> float:
    """At its best: the data lie on the device, cuDNN's engines are timed, and only the end waits."""
    torch.backends.cudnn.benchmark = True
    model = build(name, 32, 3, 10).to(DEVICE, memory_format=torch.channels_last)
    forward = torch.compile(model) if compiled else model
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, fused=True)

    def seconds(count: int) -> float:
        started = time.perf_counter()
        for _ in range(count):
            rows = torch.randint(len(labels), (BATCH,), device=DEVICE)
            with torch.autocast(DEVICE, torch.bfloat16):
                batch = images[rows].float().sub_(128).div_(64).permute(0, 3, 1, 2)
                loss = torch.nn.functional.cross_entropy(forward(batch), labels[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        loss.item()
        return (time.perf_counter() - started) / count

    seconds(steps // 10)
    return seconds(steps)


def compare_speed(steps: int = 200) -> None:
    images, labels = (torch.from_numpy(array).to(DEVICE) for array in write_images(8192))
    command = f"dunlin-dsgd train --data images.h5 --precision bf16 --batch {BATCH} --steps {steps} --step-size 0.01"
    own = {name: solve(1, f"{command} --model {name}")[0]["step_seconds"] for name in ["resnet50", "resnet20"]}
    for compiled in [False, True]:
        for name, seconds in own.items():
            peer = torch_step(name, images, labels, compiled, steps)
            print(f"{name} in bf16: {1e3 * seconds:.2f} ms a step, {peer / seconds:.2f}x as fast as "
                  f"{'compiled' if compiled else 'eager'} PyTorch's {1e3 * peer:.2f} ms")


if __name__ == "__main__":
    if sys.argv[1] == "speed":
        compare_speed()
    elif not check_runs():
        sys.exit(1)
