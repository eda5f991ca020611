"""The fused LSTM and GRU cells, which PyTorch calls on any added device but has no CPU kernels for."""

from __future__ import annotations

import torch
from torch import Tensor

_library = torch.library.Library("aten", "IMPL")


def _biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return gates if bias is None else gates + bias


def _lstm_cell(
    from_input: Tensor,
    from_hidden: Tensor,
    cell: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    admit, keep, candidate, emit = (_biased(from_input, input_bias) + _biased(from_hidden, hidden_bias)).chunk(4, 1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    return emit.sigmoid() * cell.tanh(), cell, cell.new_empty(0)


def _gru_cell(
    from_input: Tensor,
    from_hidden: Tensor,
    hidden: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    input_reset, input_keep, input_candidate = _biased(from_input, input_bias).chunk(3, 1)
    hidden_reset, hidden_keep, hidden_candidate = _biased(from_hidden, hidden_bias).chunk(3, 1)
    candidate = (input_candidate + (input_reset + hidden_reset).sigmoid() * hidden_candidate).tanh()
    return candidate + (input_keep + hidden_keep).sigmoid() * (hidden - candidate), hidden.new_empty(0)


def register() -> None:
    # Autograd follows the steps, so the last result, a workspace for the fused backward, stays empty.
    for key in ("AutogradPrivateUse1", "PrivateUse1"):
        _library.impl("_thnn_fused_lstm_cell", _lstm_cell, key)
        _library.impl("_thnn_fused_gru_cell", _gru_cell, key)
