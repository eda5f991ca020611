"""Tiling for a Matmul, on the host. The tilings fit the chip, but need not be those that the vendor's would choose."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from asctwin import _native
from asctwin._native import (
    CubeFormat,
    DataType,
    DequantType,
    MatmulConfigParams,
    MatrixMadType,
    MatrixTraverse,
    ScheduleType,
    TPosition,
)

from asc.language.adv.matmul_config import TCubeTiling
from asc.language.core.struct import Struct
from asc.language.core.value import describe
from asc.runtime import config

__all__ = [
    "BatchMatmulTiling",
    "CubeFormat",
    "DataType",
    "DequantType",
    "MatmulApiTiling",
    "MatmulConfigParams",
    "MatrixMadType",
    "MatrixTraverse",
    "MultiCoreMatmulTiling",
    "PlatformAscendC",
    "PlatformAscendCManager",
    "ScheduleType",
    "TPosition",
    "get_ascendc_platform",
]


@dataclass(frozen=True)
class PlatformAscendC:
    """The chip that a tiling is for."""

    soc_version: str


class PlatformAscendCManager:
    @staticmethod
    def get_instance(soc_version: str | None = None) -> PlatformAscendC:
        """The default is the chip of set_platform."""
        try:
            return PlatformAscendC(_native.describe_chip(soc_version or config.chip())[0])
        except RuntimeError as error:
            raise ValueError(str(error)) from None


def get_ascendc_platform() -> PlatformAscendC:
    """The chip of set_platform."""
    return PlatformAscendCManager.get_instance()


class MatmulApiTiling(_native.MatmulTiler):
    """Tiles a product for one core. Each setter returns 0, or -1 for a value that it does not take."""

    def __init__(self, platform: PlatformAscendC) -> None:
        if not isinstance(platform, PlatformAscendC):
            raise TypeError(f"the platform must come from get_ascendc_platform, but is {describe(platform)}")
        super().__init__(platform.soc_version)

    def get_tiling(self, tiling: Struct) -> int:
        """Fills in an asc.adv.TCubeTiling. If there is no tiling it returns -1, and the log says why."""
        if type(tiling) is not TCubeTiling:
            raise TypeError(f"tiling must be an asc.adv.TCubeTiling, but is {describe(tiling)}")
        found = self._find()
        if found is None:
            return -1
        tiling._memory[:] = np.frombuffer(found, np.uint8)
        return 0


class MultiCoreMatmulTiling(MatmulApiTiling):
    """Also shares the product among the cores of set_dim."""


class BatchMatmulTiling(MatmulApiTiling):
    """Tiles a batch of products for one core."""

    def get_core_num(self) -> tuple[int, ...] | None:
        """The cores in all, along M and N, and along the batches of A and B."""
        cores = super().get_core_num()
        return cores and (*cores, 1, 1)
