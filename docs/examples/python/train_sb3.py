"""Stable-Baselines3 learns Gymnasium's CartPole, while a rung teacher picks the pole's length.

Usage: python train_sb3.py LIBRUNG.so [TEACHER [MODEL]]
"""

import sys
from pathlib import Path
from typing import Any

import gymnasium as gym
from rung_teacher import Episode, Teacher
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

HALF_LENGTHS = [1.0, 0.5, 0.25, 0.1]


def set_pole(environment: gym.Env[Any, Any], half_length: float) -> None:
    pole: Any = environment.unwrapped
    pole.length = half_length
    pole.polemass_length = pole.masspole * half_length


def cart_pole() -> gym.Env[Any, Any]:
    return gym.make("CartPole-v1", max_episode_steps=200)


class Taught(gym.Wrapper[Any, Any, Any, Any]):
    """Each reset asks the teacher once, and the lesson travels with the episode."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__(cart_pole())
        self.teacher = teacher

    def reset(self, **options: Any) -> Any:
        self.lesson, self.episode = self.teacher.next(), Episode()
        set_pole(self, HALF_LENGTHS[self.lesson.task.index])
        return super().reset(**options)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = super().step(action)
        self.episode.total_return += float(reward)
        self.episode.steps += 1
        if terminated or truncated:
            self.episode.success = truncated
            self.teacher.record(self.lesson, self.episode)
        return observation, reward, terminated, truncated, info


def main(library: str, name: str = "learnability", model: str = "") -> int:
    teacher = Teacher(Path(library), name, len(HALF_LENGTHS), 3, Path(model) if model else None)
    learner = PPO("MlpPolicy", Taught(teacher), n_steps=1024, seed=1)
    for _ in range(30):
        learner.learn(1024, reset_num_timesteps=False)
        teacher.update()
        print(learner.num_timesteps, "steps:", [round(p, 2) for p in teacher.probabilities()])

    # The teacher picks what is still failing, so its own episodes are no measure.
    test: gym.Env[Any, Any] = Monitor(cart_pole())
    solved = 0
    for half_length in HALF_LENGTHS:
        set_pole(test, half_length)
        _, lengths = evaluate_policy(learner, test, 10, return_episode_rewards=True)
        print(f"half-length {half_length}: {lengths.count(200)} of 10 episodes succeeded")
        solved += lengths.count(200)
    return 0 if solved >= 5 * len(HALF_LENGTHS) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
