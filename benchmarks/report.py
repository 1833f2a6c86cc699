"""Measurements as Markdown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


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


def format_table(exponent: int, peers: Sequence[str], measurements: Sequence[Measurement]) -> str:
    names = ["oneflow", *peers, "limit"]
    rows = [
        ["case", *names, "of the fastest peer", "of the limit"],
        ["---"] + ["--:"] * (len(names) + 2),
    ]
    for m in measurements:
        speeds = [f"{m.speeds[name]:.1f}" if name in m.speeds else "-" for name in names]
        ratio = f"{m.ratio:.2f}x" if m.ratio else "-"
        rows.append([m.label, *speeds, ratio, f"{m.speeds['oneflow'] / m.speeds['limit']:.0%}"])
    lines = [f"## 2^{exponent} elements, GB/s", ""]
    if ratios := [m.ratio for m in measurements if m.ratio]:
        mean = statistics.geometric_mean(ratios)
        lines += [
            f"Against the fastest peer of each case: {mean:.2f}x in the geometric mean,",
            f"and {min(ratios):.2f}x at the least.",
            "",
        ]
    return "\n".join(lines + [f"| {' | '.join(row)} |" for row in rows]) + "\n"
