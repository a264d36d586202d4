import csv
from fractions import Fraction
from math import comb, log10
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from upwell.characteristic import corrected_log10_p, cutoff, log10_p
from upwell.characteristic.significance import log10_false_discovery, written_p

# The paper omits its sizes; these two reproduce its Table 3.
JOURNAL, MEDLINE = 2077, 11_853_237
TABLE_3 = list(csv.DictReader((Path(__file__).parent / "table3.csv").read_text().splitlines()))


@pytest.mark.parametrize("row", TABLE_3, ids=lambda row: row["term"])
def test_table_3(row):
    raw = log10_p(int(row["f"]), int(row["F"]), JOURNAL, MEDLINE)
    assert raw == pytest.approx(float(row["log10_p"]), abs=0.005)
    assert corrected_log10_p(raw, int(row["f"]), JOURNAL) == pytest.approx(float(row["log10_p_corrected"]), abs=0.005)


def test_the_correction_swaps_only_spp_and_growth():
    f, F = (np.array([int(row[name]) for row in TABLE_3]) for name in "fF")
    raw = log10_p(f, F, JOURNAL, MEDLINE)
    assert np.argsort(raw).tolist() == list(range(20))
    assert np.argsort(corrected_log10_p(raw, f, JOURNAL)).tolist() == [*range(14), 15, 14, *range(16, 20)]


@given(st.integers(0, 60), st.integers(60, 30_000))
def test_a_large_background_is_poisson(f, F):
    expected = stats.poisson.logsf(f - 1, F / 1000) / np.log(10)
    assert log10_p(f, F, 1000, 1_000_000) == pytest.approx(expected, rel=1e-9, abs=1e-10)


def exact_log10_tail(f, F, n, N):
    tail = Fraction(sum(comb(F, x) * comb(N - F, n - x) for x in range(f, min(F, n) + 1)), comb(N, n))
    return log10(tail.numerator) - log10(tail.denominator)


@given(st.data())
def test_a_small_background_is_hypergeometric(data):
    n = data.draw(st.integers(2, 80))
    N = data.draw(st.integers(n, 150))
    F = data.draw(st.integers(0, N))
    f = data.draw(st.integers(0, min(n, F)))
    assert log10_p(f, F, n, N) == pytest.approx(exact_log10_tail(f, F, n, N), abs=1e-9)


def test_the_hypergeometric_tail_does_not_underflow():
    assert log10_p(900, 1000, 1000, 40_000) == pytest.approx(exact_log10_tail(900, 1000, 1000, 40_000), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "blamed"),
    [((1, 1, 0, 9), "literature_size"), ((1, 1, 10, 9), "literature_size"), ((1, 10, 5, 9), "F"), ((3, 2, 5, 9), "f")],
)
def test_impossible_counts_are_refused_by_name(arguments, blamed):
    with pytest.raises(ValueError, match=f"^{blamed} must"):
        log10_p(*arguments)


def test_false_discovery_matches_scipy():
    p = np.random.default_rng(0).random(50) ** 6
    expected = stats.false_discovery_control(np.append(p, np.ones(30)))[:50]
    assert 10 ** log10_false_discovery(np.log10(p), 80) == pytest.approx(expected)


@pytest.mark.parametrize("F", [10, 1000, 10_000, 1_000_000])
def test_the_cutoff_is_the_least_count_that_passes(F):
    mean = F * 5000 / MEDLINE
    least = int(stats.poisson.isf(0.001, mean)) + 1
    assert cutoff(F, 5000, MEDLINE) == (least, pytest.approx(least / mean))


def test_no_count_may_be_enough():
    assert cutoff(2, 50, 100) is None


def test_probabilities_are_written_beyond_the_range_of_floats():
    assert [written_p(value) for value in (-846.983, -3.0001, -1.5)] == ["1.0e-847", "1.0e-3", "0.032"]
