"""Times dunlin-data import beside numpy.loadtxt, in turns, and checks that both read the same values."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

ROUNDS = 5
COPIES = 20


def write_tables(folder: Path) -> dict[str, Path]:
    random = np.random.default_rng(0)
    pixels = random.integers(0, 256, (3000, 785)) * (random.random((3000, 785)) < 0.2)
    tables = {"6 digits": (random.normal(size=(20_000, 50)), "%.6g"),
              "savetxt's 19 digits": (random.normal(size=(10_000, 50)), "%.18e"),
              "pixels": (pixels, "%d")}
    paths = {}
    for i, (name, (values, form)) in enumerate(tables.items()):
        path = paths[name] = folder / f"{i}.csv"
        np.savetxt(path, values, fmt=form, delimiter=",")
        path.write_bytes(path.read_bytes() * COPIES)
    os.sync()
    return paths


def compare(name: str, path: Path) -> None:
    out = path.with_suffix(".h5")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        values = np.loadtxt(path, delimiter=",")
        theirs.append(time.perf_counter() - started)
        out.unlink(missing_ok=True)
        started = time.perf_counter()
        log = subprocess.check_output(["/usr/bin/time", "-o", "/dev/stdout", "-f", "%M",
                                       "dunlin-data", "import", path, "--no-label", "--out", out], text=True)
        ours.append(time.perf_counter() - started)
    with h5py.File(out) as file:
        if not np.array_equal(file["x"], values):
            sys.exit(f"{name}: the values differ")
    peer, own = statistics.median(theirs), statistics.median(ours)
    print(f"| {name} | {'×'.join(map(str, values.shape))} | {path.stat().st_size / 1e6:.0f} | {peer:.2f} | {own:.2f} |"
          f" {peer / own:.1f}× | {int(log.split()[-1]) / 1e3:.0f} |", flush=True)


def main() -> None:
    print("| Cells | Shape | MB | loadtxt, s | import, s | Ratio | Peak memory, MB |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, path in write_tables(Path(folder)).items():
            compare(name, path)


if __name__ == "__main__":
    main()
