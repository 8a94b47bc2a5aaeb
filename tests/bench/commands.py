"""Times whole commands at two sizes, one ten times the other, beside Python doing the same job.

A peer's time leaves out starting Python and importing its modules. Dunlin's is the whole command.
"""

import gzip
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import networkx
import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scipy import sparse
from scipy.sparse.linalg import eigsh
from scipy.special import softmax
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.feature_extraction.image import extract_patches_2d

RANDOM = np.random.default_rng(0)
LAUNCH = Path(__file__).resolve().parent.parent / "support/launch.sh"
TRAIN = "dunlin-dsgd train --step-size 0.01 --progress none --threads 1"


@dataclass
class Case:
    size: int
    prepare: Callable[[int], object]
    command: str  # {} stands for the size
    peer: Callable[[int], object] | None = None


def save(path: str, **arrays: np.ndarray) -> None:
    """As Dunlin does, it waits for the disk."""
    with h5py.File(path, "w") as file:
        file.update(arrays)
    with open(path) as file:
        os.fsync(file.fileno())


def load(path: str, name: str = "x") -> np.ndarray:
    with h5py.File(path) as file:
        return file[name][...]


def run(command: str) -> tuple[float, float]:
    """Seconds, and the largest process's MB."""
    started = time.perf_counter()
    subprocess.run(f"/usr/bin/time -o peak -f %M {command} --overwrite", shell=True, check=True,
                   stdout=subprocess.DEVNULL)
    return time.perf_counter() - started, int(Path("peak").read_text()) / 1e3


def table(rows: int, columns: int = 93) -> dict[str, np.ndarray]:
    return {"x": RANDOM.standard_normal((rows, columns), np.float32), "y": np.arange(rows) % 7}


def write_table(rows: int) -> None:
    save("in.h5", **table(rows))


def write_foreign(rows: int) -> None:
    with h5py.File("in.h5", "w") as file:
        for name, values in table(rows).items():
            file.create_dataset(name, data=values, compression="gzip", compression_opts=1)


def write_packed_csv(rows: int) -> None:
    with gzip.open("in.csv.gz", "wt", 1) as file:
        np.savetxt(file, table(rows, 23)["x"], "%.5g", ",")


def write_libsvm(rows: int) -> None:
    x = sparse.random_array((rows, 47_000), density=1e-3, format="csr", rng=RANDOM)
    dump_svmlight_file(x, np.arange(rows) % 2, "in.svm", zero_based=False)


def import_libsvm(_: int) -> None:
    x, y = load_svmlight_file("in.svm")
    save("peer.h5", data=x.data, indices=x.indices, indptr=x.indptr, y=y)


def photo(height: int, width: int) -> Image.Image:
    coarse = Image.fromarray(RANDOM.integers(256, size=(height // 8, width // 8, 3), dtype=np.uint8))
    return coarse.resize((width, height), Image.Resampling.BICUBIC)


def write_images(count: int, suffix: str) -> None:
    for i in range(count):
        Path(f"images/{i % 5}").mkdir(parents=True, exist_ok=True)
        photo(72, 56).save(f"images/{i % 5}/{i}.{suffix}")


def import_images(_: int) -> None:
    save("peer.h5", x=np.stack([np.asarray(Image.open(path)) for path in Path("images").glob("*/*")]))


def shard(rows: int) -> None:
    x, y = load("in.h5"), load("in.h5", "y")
    for i, part in enumerate(np.array_split(RANDOM.permutation(rows), 12)):
        save(f"peer-{i}.h5", x=x[part], y=y[part])


def synth(rows: int) -> None:
    atoms = np.linalg.qr(RANDOM.standard_normal((70, 70)))[0]
    save("peer.h5", x=(RANDOM.standard_normal((rows, 70)) * (RANDOM.random((rows, 70)) < 0.3)) @ atoms)


def learn(rows: int) -> None:
    run(f"dunlin-data synth --dimension 70 --samples {rows} --precision f32 --out in.h5")
    run("dunlin-dmsp learn --data in.h5 --iterations 2 --refine 0 --out run")


def encode(_: int) -> None:
    save("peer.h5", x=load("in.h5") @ np.linalg.inv(load("run/result.h5", "dictionary")))


def spectrum(agents: int) -> None:
    weights = networkx.adjacency_matrix(networkx.random_regular_graph(4, agents, 0)) + sparse.eye_array(agents)
    eigsh(weights / 5, 2, return_eigenvectors=False)


def train(rows: int, options: str = "--steps 1") -> None:
    write_table(rows)
    run(f"{TRAIN} --data in.h5 {options} --out run")


def write_runs(count: int) -> None:
    train(256, "--epochs 200 --test in.h5")
    for i in range(count):
        shutil.copytree("run", f"runs/{i}")


def standardized() -> np.ndarray:
    x = load("in.h5")
    x -= x.mean(0)
    x /= np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    return x


def scores(x: np.ndarray) -> np.ndarray:
    """Of an mlp of the default size, whose first layer stands for the stored scaling too."""
    sizes = itertools.pairwise((x.shape[1], 256, 256, 7))
    *hidden, last = (RANDOM.standard_normal(size, np.float32) / 16 for size in sizes)

    def forward(block: np.ndarray) -> np.ndarray:
        for weights in hidden:
            block = block @ weights
            np.maximum(block, 0, out=block)
        return block @ last

    return np.concatenate([forward(x[first:first + 1000]) for first in range(0, len(x), 1000)])


def predict(_: int) -> None:
    found = softmax(scores(load("in.h5")), 1)
    np.savetxt("peer.csv", np.column_stack([found.argmax(1), found]), "%.8g", ",")


def checkpoints(count: int) -> None:
    for _, rank in itertools.product(range(count), range(2)):
        save(f"peer-{rank}.h5", x=np.ones(91_655, np.float32))


def plot_runs(_: int) -> None:
    runs = [np.genfromtxt(path, delimiter=",", names=True) for path in Path("runs").glob("*/metrics.csv")]
    figure = Figure()
    for axes, name in zip(figure.subplots(3), ("train_loss", "consensus_error", "test_accuracy"), strict=True):
        for rows in runs:
            axes.plot(rows["step"], rows[name])
    figure.savefig("peer.svg")


def data_import(source: str) -> str:
    return f"dunlin-data import {source} --out out.h5"


CASES = {
    "import-npy": Case(60_000, lambda n: np.save("in.npy", table(n)["x"]), data_import("in.npy --no-label"),
                       lambda _: save("peer.h5", x=np.load("in.npy"))),
    "import-npz": Case(20_000, lambda n: np.savez_compressed("in.npz", **table(n)), data_import("in.npz"),
                       lambda _: save("peer.h5", **np.load("in.npz"))),
    "import-hdf5": Case(20_000, write_foreign, data_import("in.h5"),
                        lambda _: save("peer.h5", x=load("in.h5"), y=load("in.h5", "y"))),
    "import-csv.gz": Case(30_000, write_packed_csv, data_import("in.csv.gz --no-label"),
                          lambda _: save("peer.h5", x=np.loadtxt("in.csv.gz", delimiter=","))),
    "import-libsvm": Case(8_000, write_libsvm, data_import("in.svm"), import_libsvm),
    "import-png": Case(500, lambda n: write_images(n, "png"), data_import("images"), import_images),
    "import-jpeg": Case(500, lambda n: write_images(n, "jpg"), data_import("images"), import_images),
    "split": Case(60_000, write_table, data_import("in.h5 --test-out test.h5"), shard),
    "shard": Case(60_000, write_table, "dunlin-data shard in.h5 --shards 12 --out shards", shard),
    "synth": Case(40_000, int, "dunlin-data synth --dimension 70 --samples {} --out out.h5", synth),
    "patches": Case(200, lambda n: photo(n, 700).save("in.png"), "dunlin-data patches in.png --size 7 --out out.h5",
                    lambda _: save("peer.h5", x=extract_patches_2d(np.asarray(Image.open("in.png")), (7, 7)))),
    "encode": Case(60_000, learn, "dunlin-dmsp encode --run run --data in.h5 --output out.h5", encode),
    "graph": Case(1_000, int, "dunlin-graph --topology regular:4 --agents {}", spectrum),
    "start": Case(60_000, write_table, f"{LAUNCH} 2 {TRAIN} --data in.h5 --steps 1 --out run",
                  lambda _: standardized()),
    "start-tuned": Case(60_000, write_table, f"{LAUNCH} 2 dunlin-dsgd train --data in.h5 --steps 1 --out run",
                        lambda _: standardized()),
    "evaluate": Case(60_000, write_table, f"{LAUNCH} 2 {TRAIN} --data in.h5 --test in.h5 --steps 1 --out run",
                     lambda _: (standardized(), scores(load("in.h5")))),
    "checkpoints": Case(10, lambda _: write_table(1000),
                        f"{LAUNCH} 2 {TRAIN} --data in.h5 --steps {{}} --checkpoint-every 1 --out run", checkpoints),
    "predict": Case(60_000, train, "dunlin-dsgd predict --run run --data in.h5 --scores --output out.csv", predict),
    "learn": Case(60_000, learn, f"{LAUNCH} 2 dunlin-dmsp learn --data in.h5 --out learned"),
    "denoise": Case(120, lambda n: photo(n, 500).save("in.png"),
                    f"{LAUNCH} 2 dunlin-dmsp denoise --image in.png --sigma 20 --output out.png"),
    "report": Case(4, write_runs, "dunlin-report runs --out out.html", plot_runs),
}


def measure(case: Case, size: int) -> tuple[float, float, float]:
    """The best of three turns: Dunlin's seconds and MB, and the peer's seconds."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        case.prepare(size)
        os.sync()
        turns = []
        for _ in range(3):
            own = run(case.command.format(size))
            started = time.perf_counter()
            if case.peer:
                case.peer(size)
            turns.append((*own, time.perf_counter() - started))
    seconds, megabytes, peer = np.min(turns, axis=0)
    return seconds, megabytes, peer


def main() -> None:
    print("| Case | Size | Seconds | MB | Seconds at 10× | MB at 10× | Peer at 10× | Speed-up |\n" + "| --- " * 8 + "|")
    for name, case in CASES.items():
        if not name.startswith(tuple(sys.argv[1:]) or ""):
            continue
        small, (seconds, megabytes, peer) = measure(case, case.size), measure(case, 10 * case.size)
        beside = f"{peer:.2f} | {peer / seconds:.1f}" if case.peer else " | "
        print(f"| {name} | {case.size:,} | {small[0]:.2f} | {small[1]:.0f} | {seconds:.2f} | {megabytes:.0f} "
              f"| {beside} |", flush=True)


if __name__ == "__main__":
    main()
