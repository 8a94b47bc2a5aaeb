"""Time and error of whole dictionary fits on two cores, beside the NumPy peer and scikit-learn."""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import h5py
import numpy as np
from compare import dunlin, peer
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA, MiniBatchDictionaryLearning


def errors(found: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The recovery error of the matched atoms, and the atom error."""
    cosines = abs(found.astype(float) @ truth.T) / np.linalg.norm(found, axis=1)[:, None]
    matched = cosines[linear_sum_assignment(-cosines)]
    return abs(1 - np.mean(matched**4)), float(np.sqrt(abs(np.mean(2 - 2 * matched))))


def row(n: int, name: str, seconds: float, recovery: float, atom: float | None) -> None:
    print(f"| {n} | {name} | {seconds:.3g} | {recovery:.1e} | {'' if atom is None else f'{atom:.1e}'} |", flush=True)


def main(inputs: Path, *sizes: str) -> None:
    warnings.simplefilter("ignore")
    print("| n | Solver | Seconds | Recovery error | Atom error |\n" + "| --- " * 5 + "|")
    for n in map(int, sizes or ("50", "100")):
        data = inputs / f"sparse-{n}.h5"
        for options in ("--orthogonal --refine 0", "--orthogonal", ""):
            with tempfile.TemporaryDirectory() as out:
                summary = dunlin(2, f"dunlin-dmsp learn {options}", data, Path(out))
            row(n, f"Dunlin {options}", summary["solve_seconds"], summary["recovery_error"], summary["atom_error"])
        report = peer("numpy_dmsp.py", data)
        row(n, "NumPy, to 0.4%", report["solve_seconds"], report["recovery_error"], None)
        with h5py.File(data) as file:
            samples, truth = file["x"][:], file["dictionary"][:]
        FastICA().fit(samples)  # starts the libraries' threads
        for model in (FastICA(fun="cube", random_state=0), FastICA(random_state=0),
                      MiniBatchDictionaryLearning(n, alpha=0.7, max_iter=5, batch_size=512, tol=0,
                                                  max_no_improvement=None, fit_algorithm="cd", random_state=0)):
            started = time.perf_counter()
            model.fit(samples)
            seconds = time.perf_counter() - started
            is_ica = isinstance(model, FastICA)
            row(n, f"FastICA, {model.fun}" if is_ica else type(model).__name__, seconds,
                *errors(model.mixing_.T if is_ica else model.components_, truth))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
