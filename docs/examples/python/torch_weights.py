"""Brings PyTorch layers into rung, as a C++ array in rung's weight layout.

Path("net.hpp").write_text(cpp_array("kNetWeights", flatten(net)))
"""

from collections.abc import Callable, Iterable

import torch
from torch import nn


def flatten(
    *modules: nn.Module, read: Callable[[torch.Tensor], torch.Tensor] = torch.Tensor.detach
) -> torch.Tensor:
    """The weights of every Linear and LSTM in the modules, in the order that they were added."""
    parts = []
    for layer in (layer for module in modules for layer in module.modules()):
        if isinstance(layer, nn.Linear):
            # Only a first layer over symbols has no bias in rung.
            parts += [read(layer.weight).T] + ([] if layer.bias is None else [read(layer.bias)])
        elif isinstance(layer, nn.LSTM):
            if layer.num_layers != 1 or layer.bidirectional or layer.proj_size or not layer.bias:
                raise ValueError("rung's LSTM has one layer, one direction, and a bias")
            driven, recurrent, bias, second_bias = (read(p) for p in layer.parameters())
            parts += [driven.T, bias + second_bias, recurrent.T]
        elif list(layer.parameters(recurse=False)):
            raise ValueError(f"rung has no layer like {type(layer).__name__}")
    return torch.cat([part.flatten() for part in parts])


def cpp_array(name: str, values: Iterable[float] | torch.Tensor) -> str:
    """A constant array of floats, which stays in flash."""
    numbers = [f"{float(value):.8e}F" for value in values]
    rows = [", ".join(numbers[first : first + 5]) for first in range(0, len(numbers), 5)]
    return f"inline constexpr float {name}[] = {{\n    " + ",\n    ".join(rows) + "};\n"
