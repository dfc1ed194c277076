"""Writes the values that the tests compare rung with: python make_reference.py FOLDER.

They come from PyTorch, Stable-Baselines3, Gymnasium and scikit-learn, on inputs made here.
"""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sklearn.mixture import GaussianMixture
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn
from torch_weights import cpp_array, flatten

Arrays = dict[str, Any]


def gradient(weight: torch.Tensor) -> torch.Tensor:
    return torch.zeros_like(weight) if weight.grad is None else weight.grad


def mlp() -> Arrays:
    net = nn.Sequential(nn.Linear(5, 19), nn.Tanh(), nn.Linear(19, 7), nn.Tanh(), nn.Linear(7, 3))
    inputs = torch.randn(6, 5)
    arrays = {"MlpWeights": flatten(net), "MlpInputs": inputs, "MlpOutputs": net(inputs)}
    adam = torch.optim.Adam(net.parameters(), lr=0.01)
    for _ in range(10):
        adam.zero_grad()
        (net(inputs) - 1).square().mean().backward()
        arrays.setdefault("MlpGradients", flatten(net, read=gradient))
        nn.utils.clip_grad_norm_(net.parameters(), 1.5)
        adam.step()
    return arrays | {"MlpWeightsAfterAdam": flatten(net)}


def lstm() -> Arrays:
    net = nn.LSTM(3, 5)
    # rung has one bias where PyTorch has two, so only one of them has a gradient here.
    list(net.parameters())[-1].requires_grad_(False)
    inputs = torch.randn(20, 2, 3)
    outputs, _ = net(inputs)
    (outputs - 1).square().sum().backward()
    return {
        "LstmWeights": flatten(net),
        "LstmInputs": inputs,
        "LstmOutputs": outputs,
        "LstmGradients": flatten(net, read=gradient),
    }


class SharedTrunk(BaseFeaturesExtractor):
    """Layers that the action and value heads share, over one-hot cells."""

    def __init__(self, space: gym.Space[Any]) -> None:
        super().__init__(space, 6)
        self.layers = nn.Sequential(nn.Linear(6, 6, False), nn.Tanh(), nn.Linear(6, 6), nn.Tanh())

    def forward(self, observations: torch.Tensor) -> Any:
        return self.layers(observations)


def ppo_weights(policy: Any, read: Any) -> torch.Tensor:
    if isinstance(policy.features_extractor, SharedTrunk):
        heads = (policy.action_net, policy.value_net)
        joined = torch.cat([read(head.weight) for head in heads]).T.flatten()
        trunk = flatten(policy.features_extractor, read=read)
        return torch.cat([trunk, joined, *(read(head.bias) for head in heads)])
    actor = flatten(policy.mlp_extractor.policy_net, policy.action_net, read=read)
    critic = flatten(policy.mlp_extractor.value_net, policy.value_net, read=read)
    return torch.cat([actor, read(policy.log_std), critic])


def ppo(name: str, symbolic: bool) -> Arrays:
    """One whole update of 16 steps, in which an episode ends and some ratios are clipped."""
    steps = 16
    spaces: Any = gym.Env()
    settings: Arrays = {"ortho_init": False, "net_arch": [6, 6], "log_std_init": -0.3}
    if symbolic:
        spaces.observation_space = gym.spaces.MultiDiscrete([3, 3])
        spaces.action_space = gym.spaces.Discrete(3)
        settings |= {"net_arch": [], "features_extractor_class": SharedTrunk}
    else:
        spaces.observation_space = gym.spaces.Box(-9, 9, (3,))
        spaces.action_space = gym.spaces.Box(-9, 9, (2,))
    model = PPO(
        "MlpPolicy", spaces, 0.0, steps, steps, 1, 0.9, 0.8,
        ent_coef=0.05, max_grad_norm=1e9, policy_kwargs=settings, seed=1,
    )  # fmt: skip
    model.set_logger(Logger(None, []))
    observations = torch.randint(3, (steps, 2)) if symbolic else torch.randn(steps, 3)
    with torch.no_grad():
        actions, values, log_probabilities = model.policy(observations)
    log_probabilities += 0.3 * torch.randn(steps)
    rewards = torch.randn(steps)
    buffer = model.rollout_buffer
    for t in range(steps):
        step = (observations[t], actions[t], rewards[t], torch.tensor(t in (0, 7)))
        seen, taken, reward, starts = (value.numpy() for value in step)
        buffer.add(seen, taken, reward, starts, values[t], log_probabilities[t])
    buffer.compute_returns_and_advantage(torch.tensor([0.7]), np.array([False]))
    model.train()
    logged = model.logger.name_to_value
    arrays = {
        "Weights": ppo_weights(model.policy, torch.Tensor.detach),
        "Observations": observations,
        "Actions": actions,
        "Values": values,
        "LogProbabilities": log_probabilities,
        "Rewards": rewards,
        "Advantages": buffer.advantages,
        "Losses": [
            logged[f"train/{part}_loss"] for part in ("policy_gradient", "value", "entropy")
        ],
        "Gradients": ppo_weights(model.policy, gradient),
    }
    return {name + key: value for key, value in arrays.items()}


def pendulum() -> Arrays:
    """Each row: angle, velocity and torque, then the observation and the reward."""
    env: Any = gym.make("Pendulum-v1").unwrapped
    rows = []
    for row in np.random.default_rng(1).uniform([-3.14, -8, -3], [3.14, 8, 3], (40, 3)):
        env.state = row[:2]
        observation, reward, *_ = env.step(row[2:])
        rows.append([*row, *observation, reward])
    return {"PendulumSteps": rows}


def cart_pole() -> Arrays:
    """Each row: half-length, state and action, then the next state and whether it terminated."""
    rng = np.random.default_rng(2)
    rows = []
    for _ in range(40):
        env: Any = gym.make("CartPole-v1").unwrapped
        env.length = rng.uniform(0.05, 2)
        env.polemass_length = env.masspole * env.length
        state = env.state = rng.uniform(-1, 1, 4) * [2.6, 2, 0.23, 2]
        action = int(rng.integers(2))
        observation, _, terminated, *_ = env.step(action)
        rows.append([env.length, *state, action, *observation, terminated])
    return {"CartPoleSteps": rows}


def mixture() -> Arrays:
    """Ten steps of expectation-maximisation, from equal weights and covariances of 0.04."""
    rng = np.random.default_rng(3)
    centres = rng.uniform(0.2, 0.8, (3, 3))
    points = centres[rng.integers(3, size=90)] + rng.normal(0, 0.06, (90, 3)) @ np.tri(3)
    fit = GaussianMixture(
        3, tol=0, max_iter=10, weights_init=[1 / 3] * 3,
        means_init=points[:3], precisions_init=[25 * np.eye(3)] * 3,
    ).fit(points)  # fmt: skip
    return {
        "MixturePoints": points.T,
        "MixtureWeights": fit.weights_,
        "MixtureMeans": fit.means_,
        "MixtureCovariances": fit.covariances_,
        "MixtureAic": [fit.aic(points)],
    }


def write(path: Path, package: str, arrays: Arrays) -> None:
    text = f"// Made by tools/reference/make_reference.py with {package} {version(package)}.\n"
    for name, values in arrays.items():
        plain = values.detach() if isinstance(values, torch.Tensor) else values
        text += cpp_array("k" + name, np.asarray(plain, dtype=float).flatten())
    path.write_text(text)


def main() -> None:
    folder = Path(sys.argv[1])
    torch.manual_seed(0)
    write(folder / "networks.inc", "torch", mlp() | lstm())
    write(folder / "ppo.inc", "stable_baselines3", ppo("Real", False) | ppo("Symbolic", True))
    write(folder / "environments.inc", "gymnasium", pendulum() | cart_pole())
    write(folder / "mixture.inc", "scikit-learn", mixture())


if __name__ == "__main__":
    main()
