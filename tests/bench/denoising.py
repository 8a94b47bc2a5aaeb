"""Scores and times dunlin-dmsp denoise on 2 ranks, beside the overlapping DCT, on scikit-image's pictures."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dctn, idctn
from skimage import color, data, io

LAUNCH = Path(__file__).resolve().parent.parent / "support/launch.sh"
SIGMA = 25
# The denoiser's constants were chosen on camera, brick, chelsea and coins.
GREY = ("astronaut", "coffee", "rocket", "moon", "text", "immunohistochemistry", "grass", "gravel")
COLOUR = ("astronaut", "coffee")


def overlapping_dct(noisy: np.ndarray) -> np.ndarray:
    if noisy.ndim == 3:
        return np.stack([overlapping_dct(noisy[..., c]) for c in range(3)], -1)
    codes = dctn(sliding_window_view(noisy.astype(np.float32), (8, 8)), axes=(2, 3), norm="ortho")
    keep = abs(codes) > 2.7 * SIGMA
    keep[..., 0, 0] = True
    patches = idctn(codes * keep, axes=(2, 3), norm="ortho")
    sums, counts = np.zeros(noisy.shape), np.zeros(noisy.shape)
    for i, j in np.ndindex(8, 8):
        place = np.s_[i:i + patches.shape[0], j:j + patches.shape[1]]
        sums[place] += patches[..., i, j]
        counts[place] += 1
    return sums / counts


def psnr(found: np.ndarray, clean: np.ndarray) -> float:
    return float(10 * np.log10(255**2 / np.mean((np.clip(found, 0, 255) - clean) ** 2)))


def with_noise(clean: np.ndarray) -> np.ndarray:
    noise = SIGMA * np.random.default_rng(0).standard_normal(clean.shape, np.float32)
    return np.clip(np.round(clean + noise), 0, 255).astype(np.uint8)


def denoise(noisy: np.ndarray, *options: str) -> tuple[np.ndarray, float, str]:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "noisy.png"), Path(folder, "clean.png")
        io.imsave(source, noisy, check_contrast=False)
        started = time.perf_counter()
        log = subprocess.check_output([LAUNCH, "2", "/usr/bin/time", "-o", "/dev/stdout", "-f", "%M kB",
                                       "dunlin-dmsp", "denoise", "--image", source, "--output", target, *options],
                                      text=True)
        return io.imread(target), time.perf_counter() - started, log


def score(name: str, clean: np.ndarray) -> float:
    noisy = with_noise(clean)
    found, seconds, _ = denoise(noisy, "--sigma", str(SIGMA))
    blind, _, log = denoise(noisy)
    base = psnr(overlapping_dct(noisy), clean)
    print(f"| {name} | {'×'.join(map(str, clean.shape))} | {base:.2f} | {psnr(found, clean):.2f} |"
          f" {psnr(blind, clean):.2f} | {log.split('sigma ')[1].split()[0]} | {seconds:.2f} |", flush=True)
    return psnr(found, clean) - base


def main() -> None:
    if sys.argv[1:] == ["large"]:
        for clean in (np.tile(data.camera(), (8, 12)), np.tile(data.astronaut(), (8, 12, 1))):
            _, seconds, log = denoise(with_noise(clean[:4000, :6000]), "--sigma", str(SIGMA))
            print(f"{seconds:.1f} s:", " ".join(log.split()))
        return
    print("| Image | Size | DCT, dB | Dunlin, dB | With σ estimated, dB | That σ | Seconds |\n" + "| --- " * 7 + "|")
    pictures = {name: getattr(data, name)() for name in GREY}
    gains = [score(name, np.round(255 * color.rgb2gray(x)) if x.ndim == 3 else x.astype(float))
             for name, x in pictures.items()]
    for name in COLOUR:
        score(name, pictures[name].astype(float))
    print(f"The mean gain on the grey images is {np.mean(gains):.2f} dB.")


if __name__ == "__main__":
    main()
