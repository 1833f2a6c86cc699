"""Times `DataArray.mean("time")` on our array and on NumPy's, and prints a table in Markdown."""

import functools
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.libraries import Runner
from benchmarks.suite import Job, measure, start_workers

# Each is 100 MB of float32.
_LAYOUTS = {
    "time first": {"time": 386, "lat": 180, "lon": 360},
    "time last": {"lat": 180, "lon": 360, "time": 386},
}
_LIBRARIES = ["oneflow", "numpy", "numbagg"]


def _grid(layout: str) -> Any:
    rng, shape = np.random.default_rng(0), tuple(_LAYOUTS[layout].values())
    return np.where(rng.random(shape) < 0.05, np.nan, rng.random(shape, np.float32))


def make_runner(layout: str, name: str, device: str, threads: int) -> Runner:
    import oneflow.array_api as xp
    import xarray

    # The options are the defaults for our array, since xarray gives those libraries NumPy's alone.
    xarray.set_options(use_numbagg=name != "numpy", use_bottleneck=name == "oneflow")
    data = xp.asarray(_grid(layout)) if name == "oneflow" else _grid(layout)
    labeled = xarray.DataArray(data, dims=list(_LAYOUTS[layout]))
    return Runner(lambda: labeled.mean("time").data)


def main() -> None:
    print(f"| ms | {' | '.join(_LIBRARIES)} |\n| --- |{' --: |' * len(_LIBRARIES)}")
    with start_workers(_LIBRARIES, "cpu", flow.get_num_threads()) as workers:
        for layout, sizes in _LAYOUTS.items():
            grid = _grid(layout)
            reference = np.nanmean(grid, list(sizes).index("time"), np.float64)
            runner = functools.partial(make_runner, layout)
            job = Job(layout, "float32", grid.nbytes, reference, runner)
            speeds = measure(job, workers, rounds=5).speeds
            times = [f"{grid.nbytes / speeds[name] / 1e6:.1f}" for name in _LIBRARIES]
            print(f"| {layout} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
