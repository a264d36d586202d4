from hypothesis import given
from hypothesis import strategies as st

from upwell.text.query import Words
from upwell_tui.look.highlights import marked_each
from upwell_tui.look.lines import fit, printable, width_of, wrapped
from upwell_tui.panes.reader import _paragraphs

texts = st.text(st.sampled_from("ab é東\x1b\t"), max_size=40)


def plain(line):
    return "".join(text for text, _ in line)


@given(st.lists(texts, max_size=3), st.integers(0, 30))
def test_a_fitted_line_is_exactly_as_wide_as_asked(pieces, width):
    assert width_of(fit([(piece, "") for piece in pieces], width)) == width


@given(texts, st.integers(2, 30))
def test_wrapping_loses_nothing_and_overflows_nowhere(text, width):
    lines = wrapped([(printable(text), "")], width)
    assert all(width_of(line) <= width for line in lines)
    assert "".join("".join(map(plain, lines)).split()) == "".join(printable(text).split())


def test_wrapping_hangs_under_a_label_and_keeps_roles():
    lines = wrapped([("Why  ", "muted"), ("one two three four", "")], 12, indent=5)
    assert list(map(plain, lines)) == ["Why  one two", "     three", "     four"] and ("Why  ", "muted") in lines[0]


def test_a_phrase_is_not_found_across_two_headlines():
    lines = marked_each(["Rare bird", "Flu cases rise", "Bird flu spreads"], [Words("bird flu"), Words("case")])
    assert [[text for text, role in line if role] for line in lines] == [[], ["cases"], ["Bird flu"]]


def test_hand_wrapped_text_flows_even_between_two_matches():
    found = _paragraphs("The minister\nSmith spoke.\nHe left.", [Words("minister"), Words("smith")])
    assert list(map(plain, found)) == ["The minister Smith spoke.", "He left."]
