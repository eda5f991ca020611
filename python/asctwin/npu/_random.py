"""The default generator's seed and state."""

from __future__ import annotations

from collections.abc import Iterable

import torch

from asctwin.npu import _startup
from asctwin.npu._devices import Device, require_device


def manual_seed(seed: int) -> None:
    _startup.set_seed(int(seed))


def seed() -> None:
    _startup.set_seed(None)


def initial_seed() -> int:
    return int(_startup.default_generator().initial_seed())


def get_rng_state(device: Device = None) -> torch.Tensor:
    require_device(device)
    return _startup.default_generator().get_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    require_device(device)
    _startup.default_generator().set_state(new_state)


def get_rng_state_all() -> list[torch.Tensor]:
    return [get_rng_state()]


def set_rng_state_all(new_states: Iterable[torch.Tensor]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)
