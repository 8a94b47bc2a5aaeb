"""A linear model on 10^5 samples of 10^6 sparse features, beside a SciPy loop and scikit-learn."""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import h5py
import numpy as np
from compare import dunlin
from scipy import sparse
from scipy.linalg.blas import saxpy
from sklearn.linear_model import SGDClassifier

FEATURES, SAMPLES, TESTS, WORDS = 10**6, 10**5, 20_000, 60
EPOCHS, BATCH, DECAY = 10, 128, 1e-4


def documents() -> tuple[sparse.csr_array, np.ndarray]:
    """Words by Zipf's law, and labels from a noisy linear rule."""
    rng = np.random.default_rng(0)
    count = SAMPLES + TESTS
    words = rng.permutation(FEATURES)[(FEATURES ** rng.random(count * WORDS)).astype(int) - 1]
    rows = np.repeat(np.arange(count, dtype=np.int32), WORDS)
    x = sparse.csr_array((np.ones(len(words), np.float32), (rows, words.astype(np.int32))), shape=(count, FEATURES))
    x.data = np.sqrt(x.data)
    score = x @ rng.normal(size=FEATURES) + rng.normal(size=count)
    return x, np.where(score > np.median(score), 1, -1).astype(np.float32)


def save(path: Path, x: sparse.csr_array, y: np.ndarray) -> Path:
    with h5py.File(path, "w") as file:
        file.update({"x/data": x.data, "x/indices": x.indices, "x/indptr": x.indptr, "y": y})
        file["x"].attrs["shape"] = x.shape
    return path


def scipy_loop(x: sparse.csr_array, y: np.ndarray, size: int) -> np.ndarray:
    """Dunlin's method on one agent: minibatch subgradients of the hinge loss, with weight decay."""
    rng = np.random.default_rng(0)
    w = np.zeros(FEATURES, np.float32)
    for epoch in range(EPOCHS):
        step = 0.3 * 0.2 ** sum(epoch >= share * EPOCHS for share in (0.3, 0.6, 0.8))
        for rows in rng.permutation(SAMPLES)[: SAMPLES // size * size].reshape(-1, size):
            batch, labels = x[rows], y[rows]
            pull = batch.T @ (labels * (labels * (batch @ w) < 1))
            w *= 1 - step * DECAY
            saxpy(pull, w, a=step / size)
    return w


def main(inputs: Path) -> None:
    warnings.simplefilter("ignore")
    everything, labels = documents()
    x, y, test_x, test_y = everything[:SAMPLES], labels[:SAMPLES], everything[SAMPLES:], labels[SAMPLES:]
    data, test = save(inputs / "documents.h5", x, y), save(inputs / "documents-test.h5", test_x, test_y)
    print("| Solver | Seconds of training | Test accuracy | Seconds in all | MB a rank |\n" + "| --- " * 5 + "|")
    for ranks, threads, batch in ((1, 2, BATCH), (1, 2, 8 * BATCH), (2, 1, BATCH)):
        options = f"--model linear --loss hinge --weight-decay {DECAY} --epochs {EPOCHS} --batch {batch}"
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            run = dunlin(ranks, f"dunlin-dsgd train {options} --threads {threads} --test {test}", data, Path(out))
        print(f"| Dunlin, {ranks} × {batch} | {run['compute_seconds'] + run['wait_seconds']:.2f} "
              f"| {run['test_accuracy']:.3f} | {time.perf_counter() - started:.1f} "
              f"| {run['peak_memory_bytes'] / 1e6:.0f} |", flush=True)
    for batch in (BATCH, 8 * BATCH):
        started = time.perf_counter()
        w = scipy_loop(x, y, batch)
        seconds = time.perf_counter() - started
        print(f"| SciPy, 1 × {batch} | {seconds:.2f} | {np.mean(test_y * (test_x @ w) > 0):.3f} | | |")
    started = time.perf_counter()
    model = SGDClassifier(alpha=DECAY, max_iter=EPOCHS, tol=None, random_state=0).fit(x, y)
    print(f"| SGDClassifier | {time.perf_counter() - started:.2f} | {model.score(test_x, test_y):.3f} | | |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
