"""The reference that MyOperator is compared with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

__golden__ = {"kernel": {"my_operator": "my_operator_golden"}}


def my_operator_golden(x: NDArray[Any], alpha: float = 1.0, **_: object) -> NDArray[Any]:
    return (x.astype(np.float64) * alpha).astype(x.dtype)
