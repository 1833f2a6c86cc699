"""Measurements as Markdown, and as a chart."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measurement:
    label: str
    speeds: dict[str, float]  # GB/s of input, for each library whose result was right.

    @property
    def fastest_peer(self) -> float | None:
        return max(
            (s for name, s in self.speeds.items() if name not in ("oneflow", "limit")), default=None
        )

    @property
    def ratio(self) -> float | None:
        return self.speeds["oneflow"] / self.fastest_peer if self.fastest_peer else None


def format_table(
    exponent: int, names: Sequence[str], measurements: Sequence[Measurement], limit_name: str
) -> str:
    heads = [limit_name if name == "limit" else name for name in names]
    heads += ["speedup", *[f"oneflow / {limit_name}"] * ("limit" in names)]
    rows = [["case", *heads], ["---"] + ["--:"] * len(heads)]
    for m in measurements:
        speeds = [f"{m.speeds[name]:.1f}" if name in m.speeds else "-" for name in names]
        rows.append([m.label, *speeds, f"{m.ratio:.2f}x" if m.ratio else "-"])
        if "limit" in names:
            rows[-1].append(f"{m.speeds['oneflow'] / m.speeds['limit']:.0%}")
    lines = [f"## 2^{exponent} elements, GB/s", ""]
    if ratios := [m.ratio for m in measurements if m.ratio]:
        mean = statistics.geometric_mean(ratios)
        summary = f"The geometric mean of the speedups is {mean:.2f}x"
        lines += [f"{summary}, and the lowest speedup is {min(ratios):.2f}x.", ""]
    return "\n".join(lines + [f"| {' | '.join(row)} |" for row in rows]) + "\n"


def draw_chart(exponent: int, measurements: Sequence[Measurement], file: Path) -> None:
    """Each case as a line from its fastest peer to us."""
    import matplotlib.pyplot as plt

    ours, theirs, muted = "#1f6feb", "#d97706", "#8b949e"
    compared = sorted((m for m in measurements if m.ratio), key=lambda m: -m.speeds["oneflow"])
    half = (len(compared) + 1) // 2
    plt.rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "chart"})
    figure, panels = plt.subplots(
        1, 2, figsize=(11, 1 + half * 0.16), sharex=True, layout="constrained"
    )
    for panel, cases in zip(panels, (compared[:half], compared[half:]), strict=True):
        rows = range(len(cases))
        peer_speeds, our_speeds = (
            [m.fastest_peer for m in cases],
            [m.speeds["oneflow"] for m in cases],
        )
        panel.hlines(rows, peer_speeds, our_speeds, color=muted, linewidth=0.8, zorder=1)
        panel.scatter(our_speeds, rows, s=16, color=ours, label="oneflow")
        panel.scatter(peer_speeds, rows, s=16, color=theirs, marker="s", label="the fastest peer")
        panel.set_yticks(rows, [m.label for m in cases])
        panel.set(ylim=(half - 0.5, -0.5), xlabel=f"GB/s of input, at 2^{exponent} elements")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_xlim(left=0)
    panels[1].legend(loc="lower right", frameon=False)
    figure.savefig(
        file, metadata={"Date": None, "Creator": None} if file.suffix == ".svg" else None
    )
