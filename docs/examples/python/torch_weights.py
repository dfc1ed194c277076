"""Brings PyTorch and Stable-Baselines3 networks into rung, as C++ constants.

    Path("policy.hpp").write_text(from_sb3(model).header("kPolicy"))
    Path("policy.hpp").write_text(from_torch(actor, discrete=True).header("kPolicy"))
    Path("net.hpp").write_text(cpp_array("kNetWeights", flatten(net)))

A policy's header declares what `rung export` does: kPolicy for a rung::Actor, and kPolicyWarmStart
for learner.warm_start(). Whatever rung cannot represent raises a ValueError that names it.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import nn

ACTIVATIONS: dict[type[nn.Module], str] = {nn.ReLU: "relu", nn.Tanh: "tanh", nn.ELU: "elu"}
WITHOUT_EFFECT = (nn.Identity, nn.Flatten, nn.Dropout)  # On one flat observation, when acting.
MOST_HIDDEN_LAYERS = 6
# rung's normaliser divides by sqrt(variance + EPSILON), and clips to +-CLIP.
EPSILON = 1e-8
CLIP = 10.0
MANY_OBSERVATIONS = 1 << 20
LARGEST = 3e38  # Stands for no bound.

Layer = tuple[str, nn.Module]


def _refusal(layer: Layer, reason: str) -> ValueError:
    return ValueError(f"rung cannot represent layer '{layer[0]}', {layer[1]}: {reason}")


def _leaves(module: nn.Module, name: str) -> Iterator[Layer]:
    """The layers that have an effect, in order. One that is used twice comes twice."""
    for path, layer in module.named_modules(prefix=name, remove_duplicate=False):
        if type(layer) in (nn.Linear, nn.LSTM, *ACTIVATIONS):
            if isinstance(layer, nn.ELU) and layer.alpha != 1:
                raise _refusal((path, layer), "its ELU has alpha 1")
            yield path, layer
        elif list(layer.parameters(recurse=False)) or not (
            list(layer.children()) or isinstance(layer, (nn.Sequential, *WITHOUT_EFFECT))
        ):
            raise _refusal((path, layer), "it has Linear, LSTM, ReLU, Tanh and ELU")


def _weights(layers: Iterable[Layer], read: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
    parts: list[torch.Tensor] = []
    width = 0
    for name, layer in layers:
        if isinstance(layer, nn.Linear):
            if layer.bias is None and parts:
                raise _refusal((name, layer), "only a first layer, over symbols, has no bias")
            inputs, outputs = layer.in_features, layer.out_features
            parts += [read(layer.weight).T] + ([] if layer.bias is None else [read(layer.bias)])
        elif isinstance(layer, nn.LSTM):
            if layer.num_layers != 1 or layer.bidirectional or layer.proj_size or not layer.bias:
                raise _refusal((name, layer), "its LSTM has one layer, one direction, and a bias")
            inputs, outputs = layer.input_size, layer.hidden_size
            driven, recurrent, bias, second_bias = (read(p) for p in layer.parameters())
            parts += [driven.T, bias + second_bias, recurrent.T]
        else:
            continue
        if width not in (0, inputs):
            raise _refusal((name, layer), f"the layer before it has {width} outputs")
        width = outputs
    return torch.cat([part.flatten() for part in parts])


def flatten(
    *modules: nn.Module, read: Callable[[torch.Tensor], torch.Tensor] = torch.Tensor.detach
) -> torch.Tensor:
    """The weights of one chain of layers, in the order that they were added."""
    for module in modules:
        if any(hasattr(part, "policy_net") for part in module.modules()):
            raise ValueError(f"{type(module).__name__} holds two networks: use from_sb3()")
    return _weights((layer for module in modules for layer in _leaves(module, "")), read)


def _literal(value: float) -> str:
    if not math.isfinite(value):
        raise ValueError(f"a value is {value}")
    return f"{value:.8e}F"


def cpp_array(name: str, values: Iterable[float] | torch.Tensor) -> str:
    """A constant array of floats, which stays in flash."""
    numbers = [_literal(float(value)) for value in values]
    rows = [", ".join(numbers[first : first + 5]) for first in range(0, len(numbers), 5)]
    return f"inline constexpr float {name}[] = {{\n    " + ",\n    ".join(rows) + "};\n"


def _floats(values: Any) -> list[float]:
    if values is None:
        return []
    return [float(value) for value in torch.as_tensor(values).detach().flatten()]


@dataclass(frozen=True)
class Network:
    """Hidden layers with one activation, and a linear head."""

    inputs: int
    hidden: list[int]
    activation: str
    outputs: int
    weights: list[float]


def _network(modules: dict[str, nn.Module], like: Network | None = None) -> Network:
    for name, module in modules.items():
        for path, part in module.named_modules(prefix=name):
            if list(part.children()) and type(part) is not nn.Sequential:
                raise _refusal((path, part), "its forward() may do anything; pass an nn.Sequential")
    layers = [layer for name, module in modules.items() for layer in _leaves(module, name)]
    if len(layers) < 3:
        raise ValueError(f"rung's networks have a hidden layer, and {', '.join(modules)} has none")
    activation = like.activation if like else ACTIVATIONS.get(type(layers[1][1]))
    for layer in layers[1::2]:
        if activation is None or ACTIVATIONS.get(type(layer[1])) != activation:
            raise _refusal(layer, "one activation follows every hidden layer")
    if len(layers) % 2 == 0:
        raise _refusal(layers[-1], "a network ends with a Linear")
    widths: list[int] = []
    for index, (name, linear) in enumerate(layers[::2]):
        if not isinstance(linear, nn.Linear) or linear.bias is None:
            raise _refusal((name, linear), "a Linear with a bias belongs here")
        if index > MOST_HIDDEN_LAYERS:
            raise _refusal((name, linear), f"it has at most {MOST_HIDDEN_LAYERS} hidden layers")
        widths += [linear.out_features] if widths else [linear.in_features, linear.out_features]
        if like and widths != [like.inputs, *like.hidden, 1][: len(widths)]:
            raise _refusal((name, linear), "a critic has the policy's layers and one output")
    weights = _floats(_weights(layers, torch.Tensor.detach))
    return Network(widths[0], widths[1:-1], activation or "", widths[-1], weights)


@dataclass(frozen=True)
class Policy:
    """All that rung needs to act, and to go on learning."""

    actor: Network
    choices: int  # Of each discrete action; 0 for real ones.
    log_std: list[float]
    critic: list[float]
    mean: list[float]
    variance: list[float]
    action_low: list[float]
    action_high: list[float]
    value_scale: float = 1.0  # The critic's output times this is in the reward's unit.
    observations: int = MANY_OBSERVATIONS

    def __post_init__(self) -> None:
        actions = 0 if self.choices else self.actor.outputs
        if len(self.log_std) != actions:
            raise ValueError(f"log_std has {len(self.log_std)} values for {actions} real actions")
        if not len(self.mean) == len(self.variance) in (0, self.actor.inputs):
            raise ValueError(f"mean and variance need {self.actor.inputs} values each")
        if not len(self.action_low) == len(self.action_high) in (0, actions):
            raise ValueError(f"action_low and action_high need {actions} values each")

    def header(self, name: str = "kPolicy") -> str:
        """The text of a C++ header."""
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f"the name {name!r} is not a C++ identifier")
        arrays = {
            "Weights": self.actor.weights + self.log_std,
            "Mean": self.mean,
            "Variance": self.variance,
            "ActionLow": self.action_low,
            "ActionHigh": self.action_high,
            "Critic": self.critic,
        }
        weights, mean, variance, low, high, critic = (
            name + suffix if values else "{}" for suffix, values in arrays.items()
        )
        actions = self.actor.outputs // (self.choices or 1)
        widths = ", ".join(map(str, self.actor.hidden))
        scale = _literal(self.value_scale if self.critic else 0.0)
        return (
            "// A policy from PyTorch, written by torch_weights.py.\n#pragma once\n\n"
            '#include "rung/core/macros_aside.hpp"\n#include "rung/rl/warm_start.hpp"\n'
            '#include "rung/core/macros_back.hpp"\n\n'
            + "".join(cpp_array(name + key, values) for key, values in arrays.items() if values)
            + f"inline constexpr rung::PolicyShape {name}Shape{{\n"
            f"    {{{self.actor.inputs}, 0}}, {{{actions}, {self.choices}}}, "
            f"{{{{{widths}}}, rung::Activation::{self.actor.activation}, 0}}, false}};\n"
            f"inline constexpr rung::Policy {name}{{\n"
            f"    {name}Shape, {weights}, {{{mean}, {variance}}}, {low}, {high}}};\n"
            f"inline constexpr rung::WarmStart {name}WarmStart{{\n"
            f"    {name}, {critic}, {{0.0F, {scale}, 0}}, {self.observations}}};\n"
        )


def _variance(values: Any, epsilon: float) -> list[float]:
    # rung reads a variance of exactly 0 as an input to ignore.
    return [max(value + epsilon - EPSILON, 1e-30) for value in _floats(values)]


def _bounds(low: Any, high: Any) -> tuple[list[float], list[float]]:
    sides = _floats(low), _floats(high)
    if all(math.isinf(bound) for side in sides for bound in side):
        return [], []
    lows, highs = ([min(max(bound, -LARGEST), LARGEST) for bound in side] for side in sides)
    return lows, highs


def from_torch(
    actor: nn.Sequential,
    *,
    discrete: bool = False,
    log_std: Any = None,
    critic: nn.Sequential | None = None,
    mean: Any = None,
    variance: Any = None,
    action_low: Any = None,
    action_high: Any = None,
) -> Policy:
    """`actor` gives a score for each choice if `discrete`, and otherwise each action's mean."""
    network = _network({"actor": actor})
    return Policy(
        network,
        network.outputs if discrete else 0,
        _floats(log_std),
        [] if critic is None else _network({"critic": critic}, network).weights,
        _floats(mean),
        _variance(variance, EPSILON),
        *_bounds(action_low, action_high),
    )


def _check_sb3(policy: Any) -> None:
    if not hasattr(policy, "mlp_extractor"):
        raise ValueError(f"rung cannot represent {type(policy).__name__}: it takes PPO's or A2C's")
    for name, layer in policy.named_children():
        plain = type(layer).__name__ in ("FlattenExtractor", "MlpExtractor")
        if not plain and name not in ("action_net", "value_net"):
            raise _refusal((name, layer), "it takes the plain MlpPolicy")
    space = policy.observation_space
    if not hasattr(space, "low") or (space.dtype == "uint8" and len(space.shape) == 3):
        raise ValueError(f"rung cannot represent observations in {space}")
    if policy.use_sde:
        raise ValueError("rung cannot represent use_sde")


def _with_statistics(policy: Policy, statistics: Any) -> Policy:
    if statistics.norm_reward:
        scale = math.sqrt(statistics.ret_rms.var + statistics.epsilon)
        policy = replace(policy, value_scale=scale)
    if not statistics.norm_obs:
        return policy
    if statistics.clip_obs != CLIP:
        raise ValueError(
            f"rung cannot represent clip_obs={statistics.clip_obs}: it clips at {CLIP}"
        )
    seen = statistics.obs_rms
    return replace(
        policy,
        mean=_floats(seen.mean),
        variance=_variance(seen.var, statistics.epsilon),
        observations=min(max(round(seen.count), 2), MANY_OBSERVATIONS),
    )


def from_sb3(model: Any, vec_normalize: Any = None, *, critic: bool = True) -> Policy:
    """A PPO or A2C model, with the statistics of `vec_normalize` or else of its own environment.

    With critic=False the critic is left out, and a warm start begins a new one.
    """
    if not hasattr(model, "get_vec_normalize_env"):
        raise ValueError("pass the model itself, since its policy has no observation statistics")
    source = model.policy
    _check_sb3(source)
    statistics = vec_normalize or model.get_vec_normalize_env()
    # A saved model keeps this only if it was trained under VecNormalize.
    if statistics is None and model._last_original_obs is not None:
        raise ValueError("the model was trained under VecNormalize: pass that as vec_normalize")

    space = source.action_space
    choices = {int(n) for n in _floats(getattr(space, "nvec", None))}
    if type(space).__name__ == "Discrete":
        choices = {int(space.n)}
    real = hasattr(space, "low")
    if not real and (len(choices) != 1 or any(_floats(getattr(space, "start", None)))):
        raise ValueError(f"rung cannot represent actions in {space}")

    parts = dict(source.named_modules())
    actor = _network({name: parts[name] for name in ("mlp_extractor.policy_net", "action_net")})
    value = {name: parts[name] for name in ("mlp_extractor.value_net", "value_net")}
    policy = Policy(
        actor,
        0 if real else choices.pop(),
        _floats(source.log_std) if real else [],
        _network(value, actor).weights if critic else [],
        [],
        [],
        *(_bounds(space.low, space.high) if real else ([], [])),
    )
    return policy if statistics is None else _with_statistics(policy, statistics)
