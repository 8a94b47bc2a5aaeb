"""Times 2 ranks over TCP on a rate-limited loopback. It must run in a network namespace of its own."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
TCP = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo", "OMPI_MCA_oob_tcp_if_include": "lo",
       "OMPI_MCA_pml": "ob1", "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
       "DUNLIN_PEER_TRANSPORT": "self,tcp"}
TARGET_ACCURACY = 0.85
LENGTHS = (100, 140, 200, 280, 400, 560, 800, 1120, 1600)

Run = Callable[[str], dict[str, float]]


def limit(bits_per_second: float | None) -> None:
    """Both directions share the rate."""
    subprocess.run(["tc", "qdisc", "del", "dev", "lo", "root"], stderr=subprocess.DEVNULL, check=False)
    if bits_per_second:
        subprocess.run(f"tc qdisc add dev lo root tbf rate {bits_per_second:.0f}bit burst 128k limit 64m".split(),
                       check=True)


def launch(*command: str | Path) -> str:
    return subprocess.run(command, env=os.environ | TCP, check=True, stdout=subprocess.PIPE, text=True).stdout


def dunlin(options: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        launch("mpirun", "-n", "2", "dunlin-dsgd", "train", *options.split(), "--out", out)
        return json.loads((Path(out) / "summary.json").read_text())


def torch(options: str) -> dict[str, float]:
    return json.loads(launch(HERE / "peers/run", "2", "torch_dsgd.py", *options.split()).splitlines()[-1])


def overlap(name: str, options: str) -> str:
    """Sets the rate at which the exchange takes as long as the subgradient, and times each and both."""
    limit(None)
    unlimited = dunlin(options)
    bits = 2 * 8 * unlimited["bytes_sent"] / unlimited["steps"]
    rate = bits / dunlin(f"{options} --local-steps 1000")["step_seconds"]
    limit(rate)
    turns = [[1e3 * dunlin(f"{options} {more}")["step_seconds"] for more in ("--local-steps 1000", "--batch 1", "")]
             for _ in range(3)]
    alone, exchange, both = (statistics.median(times) for times in zip(*turns, strict=True))
    ratio = both / max(alone, exchange)
    return f"| {name} | {rate / 1e6:.0f} | {alone:.1f} | {exchange:.1f} | {both:.1f} | {ratio:.2f} |"


def soonest(run: Run, options: str) -> str:
    """The shortest run that reaches the target is found on a fast link, and timed at 100 Mbit/s."""
    limit(None)
    steps = next((n for n in LENGTHS if run(f"{options} --steps {n}")["test_accuracy"] >= TARGET_ACCURACY), None)
    if steps is None:
        return "never | | |"
    limit(100e6)
    result = run(f"{options} --steps {steps}")
    seconds = steps * result["step_seconds"]
    return f"{steps} | {result['test_accuracy']:.3f} | {seconds:.2f} |"


def main(inputs: Path, *parts: str) -> None:
    # A new namespace's loopback is down. One that is up is in use, and must not be slowed.
    if subprocess.check_output(["ip", "link", "show", "dev", "lo", "up"]).strip():
        sys.exit("run this through tests/bench/run.sh slow-link")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    fashion = f"--data {inputs}/fashion-train.h5"
    if "overlap" in parts or not parts:
        print("| Case | Mbit/s | Subgradient, ms | Exchange, ms | Step, ms | Over the longer |\n" + "| --- " * 6 + "|")
        for name, options in [("cnn", f"{fashion} --model cnn --batch 256"), ("mlp", f"{fashion} --batch 2048"),
                              ("resnet20", f"--data {inputs}/rgb.h5 --model resnet20 --batch 64")]:
            for method in ("dsgd", "dsgd-m"):
                more = f"--method {method} --steps 15 --step-size 0.01"
                print(overlap(f"{name}, {method}", f"{options} {more}"), flush=True)
    if "accuracy" in parts or not parts:
        print("\n| Solver | Options | Steps | Accuracy | Seconds |\n" + "| --- " * 5 + "|")
        for name, run, options in [("PyTorch", torch, "--method dsgd --step-size 0.3"),
                                   ("PyTorch", torch, "--method dsignsgd --step-size 0.002"),
                                   ("Dunlin", dunlin, "--method dsignsgd --step-size 0.002 --compress sign"),
                                   ("Dunlin", dunlin, "--method adam --step-size 0.003 --compress sign")]:
            row = soonest(run, f"{fashion} --test {inputs}/fashion-test.h5 {options}")
            print(f"| {name} | `{options}` | {row}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
