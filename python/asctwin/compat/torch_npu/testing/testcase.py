"""A unittest.TestCase that compares tensors, and that fails on a finding of the checker's."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np
import torch
from asctwin.npu import _findings


def run_tests() -> None:
    """As under pytest, the checker is on unless ASCTWIN_CHECK says otherwise."""
    if os.environ.get("ASCTWIN_CHECK") != "warn":
        _findings.want()
    unittest.main()


def _on_cpu(value: Any) -> torch.Tensor:
    return value.detach().cpu() if isinstance(value, torch.Tensor) else torch.from_numpy(np.array(value))


def _is_array(value: Any) -> bool:
    return isinstance(value, (torch.Tensor, np.ndarray, np.generic))


class TestCase(unittest.TestCase):
    precision = 1e-5
    exact_dtype = False

    def setUp(self) -> None:
        torch.manual_seed(666)
        np.random.seed(666)

    def run(self, result: Any = None) -> Any:
        self.addCleanup(self._fail_on_findings)
        return super().run(result)

    def _fail_on_findings(self) -> None:
        report, has_error = _findings.take()
        if has_error:
            self.fail(f"asctwin's checker found this on the npu device:\n{report}")
        print(report, end="", file=sys.stderr)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """Floats pass if at most a share `prec` of them is off by more than `prec`, both absolutely and relatively.

        For 16-bit floats, `prec16` takes its place. Other types must be equal.
        """
        if isinstance(x, Sequence) and isinstance(y, Sequence):
            self.assertEqual(len(x), len(y), message=message or "")
            for pair in zip(x, y):
                self.assertRtolEqual(
                    *pair, prec=prec, prec16=prec16, auto_trans_dtype=auto_trans_dtype, message=message
                )
            return
        first, second = _on_cpu(x), _on_cpu(y)
        second = second.to(first.dtype) if auto_trans_dtype else second
        if (first.shape, first.dtype) != (second.shape, second.dtype):
            self.fail(message or f"{first.dtype} {list(first.shape)} is not {second.dtype} {list(second.shape)}")
        bound = 0.0 if not first.is_floating_point() else prec16 if first.itemsize == 2 else prec
        if bound:
            first, second = first.double(), second.double()
            scale = torch.maximum(first.abs(), second.abs()).nan_to_num(posinf=0)
            limits = [torch.full_like(scale, bound), scale * bound]
            differ = (first != second) & ~(first.isnan() & second.isnan())
            wrong = min(int((differ & ~((first - second).abs() <= limit)).sum()) for limit in limits)
        else:
            wrong = int((first != second).sum())
        if wrong > bound * first.numel():
            self.fail(message or f"{wrong} of {first.numel()} elements differ by more than {bound}")

    def assertEqual(
        self,
        x: Any,
        y: Any,
        prec: float | str | None = None,
        message: str = "",
        allow_inf: bool = False,
        exact_dtype: bool | None = None,
    ) -> None:
        """Numbers and tensors may differ by `prec`. As in unittest, the third argument may be the message."""
        if isinstance(prec, str):
            return self.assertEqual(x, y, None, prec, allow_inf, exact_dtype)
        bound = self.precision if prec is None else prec
        if _is_array(x) or _is_array(y) or (isinstance(x, Number) and isinstance(y, Number) and x != y):
            checks_type = self.exact_dtype if exact_dtype is None else exact_dtype
            pair = [_on_cpu(value) for value in (x, y)]
            if isinstance(x, Number) or isinstance(y, Number):
                pair = [value.reshape(()) if value.numel() == 1 else value for value in pair]
            torch.testing.assert_close(
                *pair, rtol=0, atol=bound, equal_nan=True, check_dtype=checks_type, msg=message or None
            )
        elif isinstance(x, Mapping) and isinstance(y, Mapping):
            super().assertEqual(set(x), set(y), message)
            self.assertEqual([x[key] for key in x], [y[key] for key in x], prec, message, allow_inf, exact_dtype)
        elif isinstance(x, (list, tuple)) and isinstance(y, (list, tuple)):
            super().assertEqual(len(x), len(y), message)
            for first, second in zip(x, y):
                self.assertEqual(first, second, prec, message, allow_inf, exact_dtype)
        else:
            super().assertEqual(x, y, message)

    def assertNotEqual(self, x: Any, y: Any, prec: float | str | None = None, message: str = "") -> None:
        with self.assertRaises(AssertionError, msg=message or None):
            self.assertEqual(x, y, prec)
