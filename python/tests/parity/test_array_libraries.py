"""xarray, dask, scikit-learn and SciPy on our arrays: NumPy's answers, in our array type."""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads it as it loads.

import dask.array as da
import distributed
import numpy as np
import oneflow.array_api as xp
import pandas as pd
import pytest
import scipy.stats
import sklearn
import xarray as xr
from sklearn import decomposition, discriminant_analysis, linear_model, preprocessing

from gaps import with_gaps

pytestmark = pytest.mark.filterwarnings("ignore")

GRID = with_gaps((400, 4, 6), "float32")
GRID[:, 0, 0] = np.nan


def assert_ours_and_equal(actual, expected, tolerance=2e-5):
    assert isinstance(actual, xp.Array)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(np.asarray(actual), expected, rtol=tolerance, atol=tolerance)


def labelled(data):
    coordinates = {"time": pd.date_range("2020-01-01", periods=len(data)), "lat": [0, 20, 40, 60]}
    return xr.DataArray(data, dims=("time", "lat", "lon"), coords=coordinates)


REDUCTIONS = ["mean", "sum", "max", "min", "std", "var", "median", "count", "cumsum"]
XARRAY = [
    *(f"x.{name}({dims})" for name in REDUCTIONS for dims in ("'time'", "['lat', 'lon']")),
    "x.mean()",
    "x.mean('time', skipna=False)",
    "x.std('time', ddof=1)",
    "x.sum('time', min_count=1)",
    "(x / 99 + 1).prod('time')",
    "x[:, 1:].argmax('time')",
    "x.quantile([0.1, 0.5], 'time')",
    "(x > 0).any('time')",
    "np.any(x > 0)",
    "x.differentiate('lat')",
    "x.where(x > 0)",
    "x.where(x.lat > 10, 0)",
    "xr.where(x > 0, x, -x)",
    "x.fillna(0).clip(-1, 1)",
    "np.sqrt(abs(x)) * np.cos(x.lat)",
    "x.weighted(np.cos(x.lat / 60)).mean(['lat', 'lon'])",
    "x.sel(lat=[40, 0]).isel(time=slice(None, None, -7)).T",
    "x.shift(time=2).diff('time')",
    "xr.concat([x, x], 'member')",
    *(f"x.groupby('time.month').{name}()" for name in ("mean", "max", "std", "count")),
    "x.groupby('time.month') - x.groupby('time.month').mean()",
    "x.resample(time='MS').mean()",
    "x.coarsen(time=7, lon=2, boundary='trim').mean()",
    "x.coarsen(time=7, boundary='pad').max()",
    *(f"x.rolling(time=5, min_periods=2).{name}()" for name in ("mean", "sum", "std", "min")),
    "x.rolling(time=4, center=True).mean()",
    "x.rolling(time=3, lon=2, min_periods=1).median()",
]


@pytest.mark.parametrize("expression", XARRAY)
def test_xarray(expression):
    names = {"np": np, "xr": xr}
    with xr.set_options(use_numbagg=False, use_bottleneck=False):
        expected = eval(expression, names | {"x": labelled(GRID)})
    with xr.set_options(use_opt_einsum=False):
        actual = eval(expression, names | {"x": labelled(xp.asarray(GRID))})
    assert actual.dims == expected.dims
    assert_ours_and_equal(actual.data, expected.values)


NAN_AWARE = ["nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"]
DASK = [
    *(f"da.{name}(x, axis={axis})" for name in NAN_AWARE for axis in (0, None, (1, 2))),
    *(f"da.{name}(x[:, 1:, 1:], axis=0)" for name in ("nanargmax", "nanmedian", "nancumsum")),
    *(f"da.nan_to_num(x).{name}(axis=0)" for name in ("sum", "mean", "std", "max", "argmin")),
    *(f"da.nan_to_num(x).{name}(axis={axis})" for name in ("max", "min") for axis in (-1, None)),
    "(x > 3).any(axis=1)",
    "da.where(x > 0, x, 0).rechunk(77).cumsum(axis=0)",
    "x - da.nanmean(x, axis=0, keepdims=True)",
]


@pytest.mark.parametrize("expression", DASK)
def test_dask(expression):
    ours, theirs = (
        eval(expression, {"da": da, "x": da.from_array(each, (90, 3, 4), asarray=False)}).compute()
        for each in (xp.asarray(GRID), GRID)
    )
    assert_ours_and_equal(ours, np.asarray(theirs), 1e-4)


def test_xarray_on_a_dask_cluster():
    cluster = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**cluster) as workers, distributed.Client(workers):
        x = labelled(da.from_array(xp.asarray(GRID), (90, 3, 4), asarray=False))
        assert_ours_and_equal(x.mean("time").compute().data, np.nanmean(GRID, 0))
        assert_ours_and_equal(x.std("lon").compute().data, np.nanstd(GRID, 2))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "model",
    [
        preprocessing.StandardScaler(),
        preprocessing.MinMaxScaler(),
        preprocessing.MaxAbsScaler(),
        preprocessing.Normalizer(),
        decomposition.PCA(3, svd_solver="full"),
        decomposition.PCA(3, svd_solver="covariance_eigh", whiten=True),
        linear_model.Ridge(solver="svd"),
        discriminant_analysis.LinearDiscriminantAnalysis(),
    ],
    ids=str,
)
def test_scikit_learn(model, dtype):
    features = with_gaps((90, 5), dtype, share=0) * np.arange(1, 6, dtype=dtype)
    classes = (features[:, 0] > 0).astype(int) + (features[:, 1] > 3)
    is_regression = isinstance(model, linear_model.Ridge)
    target = features[:, :2].sum(1) if is_regression else classes

    def outcome(convert):
        fitted = sklearn.clone(model).fit(convert(features), convert(target))
        use = (
            fitted.predict if is_regression else getattr(fitted, "predict_proba", fitted.transform)
        )
        return use(convert(features))

    with sklearn.config_context(array_api_dispatch=True):
        ours = outcome(xp.asarray)
    assert_ours_and_equal(ours, outcome(np.asarray), 1e-3 if dtype == "float32" else 1e-9)


@pytest.mark.parametrize(
    "call",
    [
        *(f"{name}(x)" for name in ("skew", "kurtosis", "zscore", "sem", "variation", "tmean")),
        *(f"{name}(x**2 + 1)" for name in ("gmean", "hmean", "entropy", "circmean")),
        "moment(x, 3)",
        "describe(x).variance",
        "ttest_ind(x, x**2).pvalue",
        "pearsonr(x, x**3, axis=0).statistic",
        "quantile(x, 0.3, axis=0)",
        "rankdata(x, axis=0)",
    ],
)
def test_scipy_statistics(call):
    x = with_gaps((50, 3), share=0)
    ours, theirs = (eval(call, {**vars(scipy.stats), "x": each}) for each in (xp.asarray(x), x))
    assert_ours_and_equal(ours, np.asarray(theirs), 1e-10)
