# The Python that `make reference` and the Stable-Baselines3 example need.
name: rung
channels: [conda-forge]
dependencies: [python=3.12, pytorch-cpu, stable-baselines3, gymnasium, scikit-learn]
