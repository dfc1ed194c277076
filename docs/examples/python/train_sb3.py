"""Stable-Baselines3 learns Gymnasium's CartPole, while a rung teacher picks the pole's length.

Usage: python train_sb3.py LIBRUNG.so [TEACHER [MODEL]]
"""

import sys
from pathlib import Path
from typing import Any

import gymnasium as gym
from rung_teacher import Episode, Teacher
from stable_baselines3 import PPO

HALF_LENGTHS = [1.0, 0.5, 0.25, 0.1]


class Taught(gym.Wrapper[Any, Any, Any, Any]):
    """Each reset asks the teacher once, and the lesson travels with the episode."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__(gym.make("CartPole-v1", max_episode_steps=200))
        self.teacher = teacher
        self.successes: list[bool] = []

    def reset(self, **options: Any) -> Any:
        self.lesson, self.episode = self.teacher.next(), Episode()
        pole: Any = self.unwrapped
        pole.length = HALF_LENGTHS[self.lesson.task.index]
        pole.polemass_length = pole.masspole * pole.length
        return super().reset(**options)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = super().step(action)
        self.episode.total_return += float(reward)
        self.episode.steps += 1
        if terminated or truncated:
            self.episode.success = truncated
            self.teacher.record(self.lesson, self.episode)
            self.successes.append(truncated)
        return observation, reward, terminated, truncated, info


def main(library: str, name: str = "learnability", model: str = "") -> int:
    teacher = Teacher(Path(library), name, len(HALF_LENGTHS), 3, Path(model) if model else None)
    environment = Taught(teacher)
    learner = PPO("MlpPolicy", environment, n_steps=1024, seed=1)
    for _ in range(20):
        learner.learn(1024, reset_num_timesteps=False)
        teacher.update()
        print(learner.num_timesteps, "steps:", [round(p, 2) for p in teacher.probabilities()])
    solved = sum(environment.successes[-20:])
    print(solved, "of the last 20 episodes succeeded")
    return 0 if solved >= 10 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
