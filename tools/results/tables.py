"""Prints the tables of docs/results.md from the files of `make results`: tables.py FOLDER.

It also writes the plot of gain against training lifetimes into that folder.
"""

import csv
import json
import math
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, geometric_mean

Run = dict[str, float]
Values = Sequence[float]
Mean = Callable[[Values], float]
FOLDER = Path(sys.argv[1])
EPISODES, STEPS, SCORE = "episodes_to_solve", "steps_to_solve", "final_score"
SHIPPED_LIFETIMES = 12000
ABLATION = (
    "mmacl-online paper-none paper-trajectories mmacl-paper twenty-weights:spread=0 twenty-weights "
    "rates-only-300 mmacl-300 rates-only-1440 mmacl-1440 mmacl:spread=0 mmacl"
).split()


def load(*names: str) -> dict[str, list[Run]]:
    """The runs by teacher, a model being shortened to its file's name."""
    runs: dict[str, list[Run]] = {}
    for name in names:
        for label, more in json.loads((FOLDER / f"{name}.json").read_text())["teachers"].items():
            runs.setdefault(label.split("/")[-1].replace(".rung", ""), []).extend(more)
    return runs


def column(runs: list[Run], key: str, scale: float = 1) -> list[float]:
    return [run[key] * scale for run in runs]


def estimate(above: Values, below: Values = (), mean: Mean = fmean) -> tuple[float, float, float]:
    """A mean, or a ratio of two over paired seeds, and its 95% bootstrap interval."""

    def over(seeds: Sequence[int]) -> float:
        return mean([above[s] for s in seeds]) / (mean([below[s] for s in seeds]) if below else 1)

    rng = random.Random(0)
    seeds = range(len(above))
    resampled = sorted(over(rng.choices(seeds, k=len(seeds))) for _ in range(2000))
    return over(seeds), resampled[50], resampled[-51]


def show(digits: int, above: Values, below: Values = (), mean: Mean = fmean) -> str:
    return "{0:,.{3}f} [{1:,.{3}f}, {2:,.{3}f}]".format(*estimate(above, below, mean), digits)


def solved(runs: list[Run]) -> str:
    return f"{sum(column(runs, 'solved')):.0f}/{len(runs)}"


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    names = list(header)
    print(f"<!-- {title} -->")
    for row in [names, ["---"] * len(names), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def episode_table(title: str, runs: dict[str, list[Run]], bases: dict[str, list[Run]]) -> None:
    def row(name: str, own: list[Run]) -> list[str]:
        episodes = column(own, EPISODES)
        gains = [show(2, column(base, EPISODES), episodes) for base in bases.values()]
        return [name, solved(own), show(0, episodes), show(0, column(own, STEPS, 1e-3)), *gains]

    header = ["Teacher", "Solved", "Episodes", "Thousand steps", *(f"Over `{b}`" for b in bases)]
    table(title, header, (row(f"`{name}`", own) for name, own in runs.items()))


def step_table(name: str, score_digits: int = 2) -> None:
    runs = load(name)
    base = column(next(iter(runs.values())), STEPS)

    def row(teacher: str, own: list[Run]) -> list[str]:
        steps = show(1, column(own, STEPS, 1e-3), mean=geometric_mean)
        share = show(2, column(own, STEPS), base, geometric_mean)
        return [f"`{teacher}`", solved(own), steps, share, show(score_digits, column(own, SCORE))]

    header = ["Teacher", "Solved", "Thousand steps", "Share of the first's", "Final score"]
    table(name, header, (row(*item) for item in runs.items()))


def curve_table(name: str, curves: str, points: Sequence[int], digits: int = 2) -> None:
    """A row for each teacher and curve whose name starts so, a column for each point."""
    cells: dict[tuple[str, str], list[str]] = {}
    with (FOLDER / f"{name}.csv").open() as file:
        header, *rows = csv.reader(file)
    for label, curve, spent, *values in rows:
        if curve.startswith(curves) and int(spent) in points:
            teacher = label.split("/")[-1].replace(".rung", "")
            mean, low, high = (f"{float(value):.{digits}f}" for value in values)
            cells.setdefault((teacher, curve), []).append(f"{mean} [{low}, {high}]")
    names = ["Teacher", "", *(f"{point:,} {header[2]}" for point in points)]
    # A band of lengths that holds no instance.
    kept = {key: row for key, row in cells.items() if "0.35 to" not in key[1]}
    table(f"{name} {curves}", names, ([f"`{t}`", c, *row] for (t, c), row in kept.items()))


def gain_plot(gains: dict[int, tuple[float, float, float]], levels: dict[str, float]) -> str:
    def x(lifetimes: float) -> float:
        return 60 + 150 * math.log10(lifetimes / 10)

    def y(gain: float) -> float:
        return 290 - 85 * gain

    def text(left: float, top: float, words: str, anchor: str = "middle") -> str:
        return f"<text x='{left:.0f}' y='{top:.0f}' text-anchor='{anchor}'>{words}</text>"

    def line(points: Iterable[tuple[float, float]], style: str) -> str:
        path = " ".join(f"{left:.1f},{top:.1f}" for left, top in points)
        return f"<polyline fill='none' {style} points='{path}'/>"

    ours = "stroke='#0072b2' stroke-width='2'"
    parts = [text(60, 20, "mmacl's speed-up over uniform, with 95% intervals", "start")]
    for gain in range(4):
        parts += [line([(60, y(gain)), (540, y(gain))], "stroke='#ddd'")]
        parts += [text(50, y(gain) + 4, f"{gain}x", "end")]
    for name, gain_level in levels.items():
        style = "stroke='#777' stroke-dasharray='5 4'"
        parts += [line([(60, y(gain_level)), (540, y(gain_level))], style)]
        parts += [text(540, y(gain_level) - 4, name, "end")]
    parts += [text(x(count), 308, f"{count:,}") for count in (10, 100, 1000, 10000)]
    parts += [text(300, 326, "training lifetimes")]
    parts += [line([(x(n), y(low)), (x(n), y(high))], ours) for n, (_, low, high) in gains.items()]
    parts += [line([(x(n), y(gain)) for n, (gain, _, _) in gains.items()], ours)]
    return (
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 560 336' width='560' "
        "font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='#fff'/>\n"
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def four_room() -> None:
    headline, budgets = load("headline"), load("budgets")
    bases = {name: headline[name] for name in ("random", "uniform", "learnability")}
    episode_table("headline", headline, bases)
    episode_table("budgets", budgets, {name: bases[name] for name in ("uniform", "learnability")})
    steps = load("contexts", "ablation") | budgets | headline
    episode_table("ablation", {name: steps[name] for name in ABLATION}, {"random": bases["random"]})
    for name in ("target-1", "target-3", "rate-0.0005", "rate-0.002"):
        runs = load(name)
        episode_table(name, runs, {"uniform": runs["uniform"]})

    uniform = column(bases["uniform"], EPISODES)
    trained = {int(name[6:]): runs for name, runs in budgets.items() if name.startswith("mmacl-")}
    trained[SHIPPED_LIFETIMES] = headline["mmacl"]
    gains = {count: estimate(uniform, column(runs, EPISODES)) for count, runs in trained.items()}
    levels = {b: fmean(uniform) / fmean(column(bases[b], EPISODES)) for b in bases}
    (FOLDER / "gain.svg").write_text(gain_plot(gains, levels))


def figure_3() -> None:
    runs = load("figure-3")
    episode_table("figure-3", runs, {"random": runs["random"]})
    curve_table("figure-3", "return", (500, 1000, 2000, 5000))
    curve_table("figure-3", "share", (200, 500, 1000, 2000, 5000))


def instances_and_boxes() -> None:
    for name in ("uniform", "hard", "sd-1"):
        step_table(f"pointmass-{name}")
    for name in ("cartpole-wide", "cartpole-three", "spdl", "recall-lstm", "recall-memoryless"):
        step_table(name)
    curve_table("cartpole-three", "score", (1024, 2048, 5120, 25600), 0)
    curve_table("cartpole-three", "share", (1024, 5120, 25600))
    for title, runs in (
        ("hypercube", load("hypercube")),
        ("unseen", load(*(f"unseen-{target}" for target in range(1, 11)))),
    ):
        rows = ([f"`{t}`", solved(own), show(3, column(own, SCORE))] for t, own in runs.items())
        table(title, ["Teacher", "Solved", "Final score"], rows)


def dock() -> None:
    with (FOLDER / "dock.csv").open() as file:
        rows = list(csv.DictReader(file))
    episodes = {name: [float(row[name]) for row in rows] for name in list(rows[0])[1:]}
    bases = ("uniform", "learnability")
    table(
        "dock",
        ["Teacher", "Episodes", *(f"Over `{base}`" for base in bases)],
        (
            [f"`{name}`", show(0, own), *(show(2, episodes[base], own) for base in bases)]
            for name, own in episodes.items()
        ),
    )


if __name__ == "__main__":
    four_room()
    figure_3()
    instances_and_boxes()
    dock()
