from hypothesis import given
from hypothesis import strategies as st

from upwell_tui.sparklines import ASCII, BLOCKS, sparkline


def test_missing_zero_small_and_peak_all_differ():
    assert sparkline([None, 0, 1, 1000]) == "·▁▂█"
    assert sparkline([None, 0, 1, 1000], ascii=True) == "._-#"


def test_the_marked_peak_need_not_be_the_greatest():
    assert sparkline([9, 0, 5], peak=2) == "▆▁█"


def test_squeezing_keeps_a_one_day_spike():
    assert sparkline([0] * 50 + [7] + [0] * 49, 4) == "▁▁█▁"


def test_nothing_has_no_peak():
    assert (sparkline([]), sparkline([0, 0]), sparkline([None])) == ("", "▁▁", "·")


@given(st.lists(st.none() | st.integers(0, 10**6), max_size=60), st.integers(1, 30), st.booleans())
def test_it_fits_and_marks_one_peak(values, width, ascii):
    line = sparkline(values, width, ascii=ascii)
    assert len(line) == min(width, len(values))
    assert line.count((ASCII if ascii else BLOCKS).peak) == any(values)
