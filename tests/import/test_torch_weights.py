"""An imported policy acts in rung as it did in Python, or is refused by name."""
# ruff: noqa: ANN001, ANN002, ANN003, ANN201

import os
import shlex
import subprocess
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn
from torch_weights import cpp_array, flatten, from_sb3, from_torch

torch.set_num_threads(1)


def in_rung(policy, action_type, observations, folder):
    """A row for each observation: the action, and then the value."""
    text = policy.header() + cpp_array("kObservations", observations.flatten())
    (folder / "policy.hpp").write_text(text)
    source = Path(__file__).with_name("warm_start.cc")
    flags = [f"-I{folder}", f"-DIMPORTED_ACTION={action_type}", "-o", folder / "program"]
    flags += [f"-DIMPORTED_BOUND={bound}F" for bound in policy.action_high]
    compiler = shlex.split(os.environ["RUNG_COMPILE"])
    subprocess.run([*compiler, *flags, source, os.environ["RUNG_LIBRARY"]], check=True)
    return np.loadtxt(subprocess.check_output(folder / "program", text=True).splitlines())


def ppo(environment="CartPole-v1", normalise=None, **policy):
    env = make_vec_env(environment, seed=0)
    if normalise is not None:
        env = VecNormalize(env, **normalise)
    return PPO("MlpPolicy", env, n_steps=64, seed=0, policy_kwargs=policy)


@pytest.mark.parametrize(
    ("environment", "action_type", "activation"),
    [("Pendulum-v1", "rung::Reals<1>", nn.ELU), ("CartPole-v1", "rung::Choice<2>", nn.Tanh)],
)
def test_sb3_policy_acts_and_values_alike(environment, action_type, activation, tmp_path):
    model = ppo(environment, {"epsilon": 1e-3}, activation_fn=activation, net_arch=[8, 6])
    model.learn(128)
    with torch.no_grad():
        model.policy.action_net.weight *= 100  # So that some real actions reach their bounds.
    statistics = model.get_vec_normalize_env()
    spread = np.sqrt(statistics.obs_rms.var)
    raw = statistics.obs_rms.mean + 4 * spread * np.random.default_rng(0).normal(size=(200, 1))
    raw += spread * np.random.default_rng(1).normal(size=raw.shape)
    seen = statistics.normalize_obs(raw)
    actions = model.predict(seen, deterministic=True)[0].reshape(len(raw), -1)
    values = model.policy.predict_values(torch.as_tensor(seen)).detach().numpy()
    assert len(np.unique(actions)) > 1

    got = in_rung(from_sb3(model), action_type, raw, tmp_path)
    np.testing.assert_allclose(got[:, :-1], actions, atol=1e-4)
    np.testing.assert_allclose(got[:, -1:], statistics.unnormalize_reward(values), 1e-4, 1e-3)


def test_torch_policy_acts_and_values_alike(tmp_path):
    torch.manual_seed(0)
    relu = nn.ReLU()  # One object in two places.
    actor, critic = (
        nn.Sequential(nn.Linear(3, 5), relu, nn.Linear(5, 5), relu, nn.Linear(5, outputs))
        for outputs in (2, 1)
    )
    raw = torch.randn(50, 3)
    policy = from_torch(actor, log_std=[0, -1], critic=critic, mean=[1, 0, 2], variance=[4, 1, 9])
    seen = (raw - torch.tensor([1, 0, 2])) / torch.tensor([2, 1, 3])
    expected = torch.cat([actor(seen), critic(seen)], 1).detach()
    np.testing.assert_allclose(
        in_rung(policy, "rung::Reals<2>", raw, tmp_path), expected, atol=1e-5
    )


def test_a_model_that_was_loaded_needs_its_statistics(tmp_path):
    model = ppo(normalise={}).learn(64)
    model.save(tmp_path / "model")
    loaded = PPO.load(tmp_path / "model")
    with pytest.raises(ValueError, match="trained under VecNormalize"):
        from_sb3(loaded)
    assert from_sb3(loaded, model.get_vec_normalize_env()) == from_sb3(model)


def chain(*middle):
    return nn.Sequential(nn.Linear(4, 4), *middle, nn.Linear(4, 2))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: flatten(ppo(net_arch=[4]).policy), "use from_sb3"),
        (lambda: flatten(chain(nn.GELU())), "'1', GELU"),
        (lambda: flatten(chain(nn.ELU(0.5))), "'1', ELU"),
        (lambda: flatten(chain(nn.LayerNorm(4))), "'1', LayerNorm"),
        (lambda: flatten(chain(nn.Linear(4, 3))), "'2', Linear.*3 outputs"),
        (lambda: from_torch(chain(nn.Tanh(), nn.Linear(4, 4), nn.ReLU())), "'actor.3', ReLU"),
        (lambda: from_torch(nn.Sequential(*chain(nn.Tanh()), nn.Tanh())), "'actor.3', Tanh"),
        (lambda: from_torch(chain(nn.Tanh())), "log_std has 0 values for 2"),
        (lambda: from_torch(chain(nn.Tanh()), discrete=True, mean=[0]), "mean and variance"),
        (lambda: from_sb3(ppo(activation_fn=nn.GELU)), "'mlp_extractor.policy_net.1', GELU"),
        (lambda: from_sb3(ppo(net_arch={"pi": [4], "vf": [8]})), "'mlp_extractor.value_net.0'"),
        (lambda: from_sb3(ppo(normalise={"clip_obs": 5.0})), "clip_obs=5"),
        (lambda: from_sb3(ppo("FrozenLake-v1")), "observations in Discrete"),
        (lambda: from_sb3(ppo().policy), "pass the model itself"),
        (lambda: from_sb3(PPO("MlpPolicy", gym.make("Pendulum-v1"), use_sde=True)), "use_sde"),
        (lambda: from_sb3(DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=9)), "DQNPolicy"),
        (lambda: cpp_array("kA", [float("nan")]), "a value is nan"),
    ],
)
def test_what_rung_cannot_represent_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()
