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


def scipy_loop(x: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Dunlin's method on one agent: minibatch subgradients of the hinge loss, with weight decay."""
    rng = np.random.default_rng(0)
    w = np.zeros(FEATURES, np.float32)
    for epoch in range(EPOCHS):
        step = 0.3 * 0.2 ** sum(epoch >= share * EPOCHS for share in (0.3, 0.6, 0.8))
        for rows in rng.permutation(SAMPLES)[: SAMPLES // BATCH * BATCH].reshape(-1, BATCH):
            batch, labels = x[rows], y[rows]
            pull = batch.T @ (labels * (labels * (batch @ w) < 1))
            w *= 1 - step * DECAY
            saxpy(pull, w, a=step / BATCH)
    return w


def main(inputs: Path) -> None:
    warnings.simplefilter("ignore")
    everything, labels = documents()
    x, y, test_x, test_y = everything[:SAMPLES], labels[:SAMPLES], everything[SAMPLES:], labels[SAMPLES:]
    data, test = save(inputs / "documents.h5", x, y), save(inputs / "documents-test.h5", test_x, test_y)
    print("| Solver | Seconds | Test accuracy | MB a rank |\n" + "| --- " * 4 + "|")
    for ranks, batch in ((1, BATCH), (2, BATCH), (1, 8 * BATCH)):
        options = f"--model linear --loss hinge --weight-decay {DECAY} --epochs {EPOCHS} --batch {batch} --threads 1"
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            summary = dunlin(ranks, f"dunlin-dsgd train {options} --test {test}", data, Path(out))
        print(f"| Dunlin, {ranks} × {batch} | {time.perf_counter() - started:.2f} | {summary['test_accuracy']:.3f} "
              f"| {summary['peak_memory_bytes'] / 1e6:.0f} |", flush=True)
    started = time.perf_counter()
    w = scipy_loop(x, y)
    print(f"| SciPy, 1 × {BATCH} | {time.perf_counter() - started:.2f} | {np.mean(test_y * (test_x @ w) > 0):.3f} | |")
    started = time.perf_counter()
    model = SGDClassifier(alpha=DECAY, max_iter=EPOCHS, tol=None, random_state=0).fit(x, y)
    print(f"| SGDClassifier | {time.perf_counter() - started:.2f} | {model.score(test_x, test_y):.3f} | |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
