"""The references are scipy.stats and the standard library's statistics module."""

import statistics as reference
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from upwell.errors import UsageError
from upwell.index.counts import Counts
from upwell.scoring import PAPER_STATISTICS
from upwell.surprise.peaks import dense_peaks, find_peaks, over_time
from upwell.surprise.statistics import Cells, gaussian, likelihood, pearson, surprise

cell = st.integers(0, 12) | st.integers(0, 10**7)
tables = st.tuples(cell, cell, cell, cell).filter(lambda t: min(t[0] + t[1], t[2] + t[3], t[0] + t[2], t[1] + t[3]))


@given(tables)
def test_pearson_is_scipys_with_yates_only_for_small_cells(table):
    a, b, c, d = table
    want = chi2_contingency([[a, b], [c, d]], correction=min(table) <= 5).statistic
    assert pearson(a, a + b, c, c + d) == pytest.approx(want, abs=1e-6)


@given(tables)
def test_likelihood_is_scipys_g_squared_and_never_corrected(table):
    a, b, c, d = table
    want = chi2_contingency([[a, b], [c, d]], correction=False, lambda_="log-likelihood").statistic
    assert likelihood(a, a + b, c, c + d) == pytest.approx(want, abs=1e-6)


@given(st.lists(st.integers(0, 500), min_size=2, max_size=30), st.integers(0, 500))
def test_gaussian_uses_the_sample_deviation_floored_at_one(past, count):
    want = (count - reference.mean(past)) / (max(reference.stdev(past), 1) * (1 + 1 / len(past)))
    assert gaussian(count, sum(past), sum(x * x for x in past), len(past)) == pytest.approx(want, abs=1e-9)


@pytest.mark.parametrize(("name", "chi_square"), [("pearson", pearson), ("likelihood", likelihood)])
def test_combined_adds_the_root_to_the_absolute_gaussian(name, chi_square):
    score, expected = surprise(f"combined-{name}", Cells(2, 100, 60, 300, 1400, 3))
    assert score == pytest.approx(sqrt(chi_square(2, 100, 60, 300)) + 18 / (10 * 4 / 3))
    assert expected == 20


@pytest.mark.parametrize("table", [(0, 10, 0, 50), (10, 10, 50, 50)])
def test_a_term_in_no_document_or_in_all_scores_nothing(table):
    assert pearson(*table) == likelihood(*table) == 0


def test_an_unknown_statistic_is_named():
    with pytest.raises(UsageError, match="'poisson'"):
        surprise("poisson", Cells(1, 2, 1, 2, 1, 1))


def test_each_bin_is_set_against_the_window_before_it():
    counts, volume = np.array([9.0, 1, 2, 3, 20]), np.array([50, 60, 70, 80, 90])
    assert over_time("pearson", counts, volume, 3).score.tolist() == [pearson(3, 80, 12, 180), pearson(20, 90, 6, 210)]


@pytest.mark.parametrize("statistic", PAPER_STATISTICS)
def test_scoring_only_the_cells_of_rare_terms_finds_the_same_rises(statistic):
    rng = np.random.default_rng(0)
    table = rng.poisson(rng.choice([0.03, 2], (200, 1)), (200, 120))
    table[np.arange(200), rng.integers(30, 120, 200)] += 9
    terms, bins = np.nonzero(table)
    keys, volume = np.arange(200, dtype=np.uint64), rng.integers(100, 200, 120)
    counts = Counts(keys, np.searchsorted(terms, np.arange(201)), bins, table[terms, bins], 120)
    got = find_peaks(statistic, counts, volume, 10, 20).best(0)
    want = dense_peaks(statistic, keys, table.astype(float), volume, 10, 20).best(0)
    for one, other in zip(got, want, strict=True):
        np.testing.assert_allclose(one, other)
