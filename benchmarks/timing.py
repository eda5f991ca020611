"""Times several sides in turn, so that a change in the machine's load falls on all alike."""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
THREADS = 2
ELEMENTS = int(os.environ.get("ELEMENTS", 1 << 24))
LONG_SECONDS = 4

Timer = Callable[[], float]


def timed(work: Callable[[], object], repeats: int = 3) -> Timer:
    repeats *= max(1, (1 << 21) // ELEMENTS)

    def seconds() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return seconds


def wait_until_idle() -> None:
    """PyTorch's threads spin for up to 200 ms after their work, which would take a processor from the next side."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 0.001:
            return


def medians(*timers: Timer, rounds: int = 7) -> list[float]:
    samples: list[list[float]] = [[] for _ in timers]
    for _ in range(rounds):
        for side, timer in zip(samples, timers):
            wait_until_idle()
            # This wakes the threads and fills the caches, which makes no difference to long work.
            first = timer()
            side.append(first if first > LONG_SECONDS else timer())
        if max(map(min, samples)) > LONG_SECONDS:
            break
    return [statistics.median(side) for side in samples]


def row(name: str, ours: float, peer_name: str, peer: float, unit: str = "ms") -> None:
    """The two figures are in thousands of the unit."""
    sides = f"{name:<40}{ours * 1e3:>11.4f} {unit}   {peer_name:<22}{peer * 1e3:>11.4f} {unit}"
    print(f"{sides}   {ours / peer:.2f}x", flush=True)
