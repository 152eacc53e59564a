"""Times slimelab as a user waits for it: as whole processes.

bench-process.py PROGRAM [OLD]        the commands of docs/performance.md, beside an older build's
bench-process.py PROGRAM --estimates  what --dry-run says of twenty commands, beside what they take
bench-process.py PROGRAM [OLD] --wide SECTION
                                      a section of questions.txt, by the program and by Python
"""

import argparse
import csv
import hashlib
import importlib.util
import math
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

COMMANDS = {
    "cpu": [
        "farm --seed 1",
        "farm --seed 1 --best 1000",
        "farm --seed 1 --outer 496",
        "farm --seed 1 --y-offset 125 --fewest",
        "find --seed 1 --pattern '#' --radius 5000 --out run",
        "find --seed-file ../seeds.txt -n 3 --nearest 5",
        "run ../farms.yaml --dry-run",
    ],
    "cuda": [
        "farm --seed Glacier --world",
        "find --seed 1 -n 3 --world",
        "find --seed 1 --pattern '#' --radius 15800 --out run",
    ],
}

# A command, its radius on the CPU, and its radius on a GPU.
TO_ESTIMATE = [
    ("find --seed 1 -n 4", 1_800_000, 1_800_000),
    ("find --seed 2 -n 3", 250_000, 1_800_000),
    ("find --seed 3 -n 2 --count", 50_000, 1_000_000),
    ("find --seed 4 --pattern 3x1", 25_000, 100_000),
    ("find --seed 5 --pattern '#' --max-hits 1e9 --out run", 3000, 10_000),
    ("find --seed 6 -n 4 --mismatches 3", 30_000, 1_000_000),
    ("find --seed 7 --pattern '###/#??/###' --orientations all", 80_000, 1_800_000),
    ("find --seed 8 -n 2 --nearest 200000", 100_000, 100_000),
    ("find --seed 1..20000 -n 3", 300, 10_000),
    ("find --seed all -n 5", 300, 8000),
    ("find --seed 9 -n 3 --scanner direct", 6000, 200_000),
    ("find --seed 10 -n 3 --scanner tiled", 20_000, 300_000),
    ("find --seed 11 -n 3 --scanner fft", 3000, 100_000),
    ("farm --seed 12", 30_000, 1_000_000),
    ("farm --seed 13 --mask chunks --at-least 45", 40_000, 1_000_000),
    ("farm --seed 14 --best 5000", 3000, 20_000),
    ("farm --seed 15 --outer 496", 2000, 100_000),
    ("farm --seed 16 --y-offset 125 --fewest", 625, 3000),
    ("farm --seed 17 --mask chunks --at-least 30 --all-positions", 4000, 15_000),
    ("farm --seed 1..2000 --mask 7x7", 625, 10_000),
]


@dataclass
class Run:
    seconds: float
    megabytes: float
    digest: str


def write_inputs(folder: Path) -> None:
    draw = random.Random(1).getrandbits
    # Line by line, as a child's peak memory counts from this process's.
    with (folder / "seeds.txt").open("w") as seeds:
        seeds.writelines(f"{draw(64) - 2**63}\n" for _ in range(700_000))
    cases = "".join(f"  - seed: {seed}\n" for seed in range(1000))
    (folder / "farms.yaml").write_text("farm: {outer: 48}\nradius: 100\ncases:\n" + cases)


def run(command: list[str], folder: Path) -> Run:
    """The digest is that of the hits. Where they go to a run folder, no second copy is kept."""
    with tempfile.TemporaryDirectory(dir=folder) as work:
        hits = Path(work, "run/hits.csv" if "--out" in command else "hits.csv")
        with open(os.devnull if "--out" in command else hits, "wb") as out:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=work, stdout=out, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            raise SystemExit(f"{shlex.join(command)} failed")
        with hits.open("rb") as written:
            digest = hashlib.file_digest(written, "sha256").hexdigest()
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, "" if "--dry-run" in command else digest)


def race(programs: list[str], device: str, rounds: int, folder: Path) -> None:
    for text in COMMANDS[device]:
        words = [*shlex.split(text), "--device", device, "--format", "csv"]
        turns = [[run([program, *words], folder) for program in programs] for _ in range(rounds)]
        if len({one.digest for turn in turns for one in turn}) > 1:
            raise SystemExit(f"{text}: the hits differ")
        new, *old = (
            statistics.median(one.seconds for one in runs) for runs in zip(*turns, strict=True)
        )
        against = f"; the old takes {old[0]:.2f} s, {old[0] / new:.1f}x" if old else ""
        print(f"{text}: {new:.2f} s, {turns[0][0].megabytes:.0f} MB{against}", flush=True)


def plan_of(command: list[str], folder: Path) -> dict[str, str]:
    told = subprocess.check_output([*command, "--dry-run"], cwd=folder, text=True)
    return next(csv.DictReader(told.splitlines()))


def paragraphs_of(section: str) -> list[list[str]]:
    text = Path(__file__).with_name("questions.txt").read_text()
    own = text.partition(f"[{section}]\n")[2].partition("\n[")[0]
    return [paragraph.splitlines() for paragraph in own.split("\n\n")]


def calls_for(question: str) -> tuple[list[str], list[str]]:
    """The program's words, and the command that asks the same of Python."""
    command, *pairs = question.split()
    name, *kind = command.split("-")
    flags = ["--" + pair.removesuffix("=true") for pair in pairs]
    keywords = {key.replace("-", "_"): value for key, value in (pair.split("=") for pair in pairs)}
    code = f"import slimelab; slimelab.{name}(*{kind}, **{keywords})"
    return [name, *kind, *flags, "--format", "csv"], [sys.executable, "-c", code]


def set_against_neighbours(programs: list[str], section: str, rounds: int, folder: Path) -> None:
    def median(runs: list[Run]) -> float:
        return statistics.median(one.seconds for one in runs)

    print("seconds  against its first  Python  estimate  old")
    for paragraph in paragraphs_of(section):
        first = None
        for question in paragraph:
            words, python = calls_for(question)
            new, *old = [[run([one, *words], folder) for _ in range(rounds)] for one in programs]
            if old and old[0][0].digest != new[0].digest:
                raise SystemExit(f"{question}: the hits differ")
            first = first or median(new)
            from_python = math.nan
            if importlib.util.find_spec("slimelab"):
                from_python = median([run(python, folder) for _ in range(rounds)])
            estimate = float(plan_of([programs[0], *words], folder)["seconds"])
            print(
                f"{median(new):7.2f} {median(new) / first:17.1f}x",
                f"{from_python:7.2f} {estimate:9.2f}",
                *(f"{median(runs):6.2f}" for runs in old),
                question,
                flush=True,
            )


def hold_estimates(program: str, device: str, folder: Path) -> None:
    errors = []
    for text, on_cpu, on_gpu in TO_ESTIMATE:
        words = [*shlex.split(text), "--radius", str(on_cpu if device == "cpu" else on_gpu)]
        command = [program, *words, "--device", device, "--format", "csv"]
        plan = plan_of(command, folder)
        estimate, seconds = float(plan["seconds"]), run(command, folder).seconds
        errors.append(max(seconds / estimate, estimate / seconds))
        print(
            f"{shlex.join(words)}: {seconds:.2f} s by {plan['chosen']}, estimated {estimate:.2f} s",
            flush=True,
        )
    close = sum(error <= 2 for error in errors)
    print(f"{close} of {len(errors)} are within 2x, and the worst is off by {max(errors):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("programs", nargs="+", type=lambda path: str(Path(path).absolute()))
    parser.add_argument("--device", choices=list(COMMANDS), default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--estimates", action="store_true")
    parser.add_argument("--wide", choices=["small", "large", "cuda"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name).absolute()
        if arguments.wide:
            set_against_neighbours(arguments.programs, arguments.wide, arguments.rounds, folder)
        elif arguments.estimates:
            hold_estimates(arguments.programs[0], arguments.device, folder)
        else:
            write_inputs(folder)
            race(arguments.programs, arguments.device, arguments.rounds, folder)


if __name__ == "__main__":
    main()
