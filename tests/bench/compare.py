"""Runs Dunlin and a peer in turns, on 2 ranks of one thread, and prints medians and their ratios."""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np

HERE = Path(__file__).resolve().parent
TARGET_ERROR = 0.004


@dataclass
class Measurement:
    seconds: float
    memory: float = 0


Contender = Callable[[], Measurement]


def dunlin(ranks: int, command: str, data: Path, out: Path) -> dict[str, float]:
    binding = ["--bind-to", "core"] if ranks > 1 else []
    subprocess.run([HERE.parent / "support/launch.sh", str(ranks), *binding, *command.split(), "--data", data,
                    "--out", out, "--overwrite", "--progress", "none"], check=True)
    return json.loads((out / "summary.json").read_text())


def peer(command: str, data: Path) -> dict[str, float]:
    done = subprocess.run([HERE / "peers/run", "2", *command.split(), "--data", data], check=True,
                          stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout.splitlines()[-1])


def dunlin_step(options: str, data: Path, out: Path, ranks: int = 2) -> Measurement:
    summary = dunlin(ranks, f"dunlin-dsgd train {options} --threads {2 // ranks}", data, out)
    # One rank takes half as many samples in a step.
    return Measurement(summary["step_seconds"] * 2 / ranks, summary["peak_memory_bytes"])


def torch_step(options: str, data: Path) -> Measurement:
    report = peer(f"torch_dsgd.py {options}", data)
    return Measurement(report["step_seconds"], report["peak_memory_bytes"])


def dunlin_recovery(data: Path, out: Path) -> Measurement:
    dunlin(2, "dunlin-dmsp learn --orthogonal --refine 0 --threads 1", data, out)
    with (out / "metrics.csv").open() as file:
        rows = csv.DictReader(file)
        return Measurement(next(float(r["seconds"]) for r in rows if float(r["recovery_error"]) <= TARGET_ERROR))


def numpy_recovery(data: Path) -> Measurement:
    return Measurement(peer(f"numpy_dmsp.py --error {TARGET_ERROR}", data)["solve_seconds"])


def odd_images(inputs: Path) -> Path:
    """A size, a channel count and a number of classes that nothing was tuned for."""
    path = inputs / "odd.h5"
    if not path.exists():
        rng = np.random.default_rng(0)
        with h5py.File(path, "w") as file:
            file.update({"x": rng.integers(0, 256, (1024, 45, 45, 2), np.uint8), "y": np.arange(1024) % 37})
    return path


def make_cases(inputs: Path, out: Path) -> dict[str, tuple[Contender, list[Contender]]]:
    """For each name, Dunlin's run and those of which the best is its yardstick."""
    fashion, rgb, odd = inputs / "fashion-train.h5", inputs / "rgb.h5", odd_images(inputs)
    cases: dict[str, tuple[Contender, list[Contender]]] = {}

    def add_step(name: str, model: str, data: Path, steps: int, more: str = "") -> None:
        options = f"--model {model} --steps {steps} --step-size 0.01 {more}"
        modes = [""] if model in ("linear", "mlp") else ["", "--compile"]
        cases[name] = (partial(dunlin_step, options, data, out),
                       [partial(torch_step, f"{options} {mode}", data) for mode in modes])

    models = [("mlp", fashion, 400), ("cnn", fashion, 60), ("resnet20", rgb, 12), ("resnet50", rgb, 4)]
    for model, data, steps in models:
        add_step(model, model, data, steps)
    add_step("rgb-cnn", "cnn", rgb, 50)
    add_step("resnet18", "resnet18", rgb, 4)
    for method in ("dsgd-m", "dsignsgd", "dsgd-t"):
        add_step(f"method-{method}", "mlp", fashion, 400, f"--method {method}")
    for model, steps in (("mlp", 200), ("cnn", 40), ("resnet20", 12)):
        add_step(f"odd-{model}", model, odd, steps, "--batch 50")
    for model in ("resnet18", "resnet50"):
        add_step(f"odd-{model}", model, odd, 5, "--batch 21")
    add_step("odd-linear", "linear", odd, 1000, "--batch 50")
    add_step("odd-tiny-mlp", "mlp", fashion, 2000, "--hidden 10 10 --batch 7")
    add_step("odd-wide-mlp", "mlp", fashion, 20, "--hidden 3000 3000 --batch 77")
    add_step("odd-large-batch", "mlp", fashion, 30, "--hidden 500 500 --batch 3001")
    add_step("odd-dense-batch", "mlp", odd, 15, "--hidden 333 333 --batch 499")
    add_step("odd-middle-mlp", "mlp", fashion, 30, "--hidden 650 650 --batch 777")
    add_step("odd-dense-wide", "mlp", odd, 10, "--hidden 1100 1100 --batch 410")
    add_step("odd-narrow-mlp", "mlp", fashion, 200, "--hidden 100 100 --batch 1000")
    if "avx512_bf16" in Path("/proc/cpuinfo").read_text():
        for model, data, steps in models:
            add_step(f"bf16-{model}", model, data, steps, "--precision bf16")
    # Each of these stands beside Dunlin's own plain DSGD.
    plain = "--model mlp --steps 400 --step-size 0.001"
    for choice in ["method all-reduce", "method qg-momentum", "method exact-diffusion", "method push-sum",
                   "method adam", "compress bf16", "compress sign", "compress top-k:0.01", "topology one-peer",
                   "topology erdos-renyi:0.9 --time-varying", "rounds 3 --chebyshev", "augment",
                   "weight-decay 1e-4 --l1 1e-5", "precision f64"]:
        cases[f"option --{choice}"] = (partial(dunlin_step, f"{plain} --{choice}", fashion, out),
                                       [partial(dunlin_step, plain, fashion, out)])
    for model, data, steps in models:
        options = f"--model {model} --steps {steps} --step-size 0.01"
        cases[f"threads-{model}"] = (partial(dunlin_step, options, data, out, ranks=1),
                                     [partial(dunlin_step, options, data, out)])
    for n in (50, 100, 200, 400):
        data = inputs / f"sparse-{n}.h5"
        cases[f"dmsp-{n}"] = (partial(dunlin_recovery, data, out), [partial(numpy_recovery, data)])
    return cases


def compare(name: str, ours: Contender, theirs: list[Contender], rounds: int) -> str:
    turns = [[contender() for contender in (ours, *theirs)] for _ in range(rounds)]
    own, *others = (Measurement(statistics.median(m.seconds for m in runs), statistics.median(m.memory for m in runs))
                    for runs in zip(*turns, strict=True))
    seconds, memory = min(m.seconds for m in others), min(m.memory for m in others)
    # Where cores are shared with other machines, only the best turns compare like with like.
    best = min(m.seconds for turn in turns for m in turn[1:]) / min(turn[0].seconds for turn in turns)
    row = f"| {name} | {1e3 * own.seconds:.4g} | {1e3 * seconds:.4g} | {seconds / own.seconds:.2f} | {best:.2f} |"
    if memory == 0 or name.startswith(("threads", "option")):
        return row + " | | |"
    return row + f" {own.memory / 1e6:.0f} | {memory / 1e6:.0f} | {own.memory / memory:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("cases", nargs="*", default=[""])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as out:
        cases = make_cases(args.inputs, Path(out))
        chosen = [name for name in cases if name.startswith(tuple(args.cases))]
        if not chosen:
            parser.error(f"the cases are {', '.join(cases)}")
        print("| Case | Dunlin, ms | Peer, ms | Speed-up | Best turns | Dunlin, MB | Peer, MB | Share of memory |")
        print("| --- " * 8 + "|")
        for name in chosen:
            print(compare(name, *cases[name], args.rounds), flush=True)


if __name__ == "__main__":
    main()
