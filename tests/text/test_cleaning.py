import html
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.text.cleaning import clean, field_text, one_line, plain_text

any_text = st.text(st.characters() | st.sampled_from("\x1b\x9b[]m;0\r\n\t \u202e\ud800\u0301e"))


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("\x1b[31mred\x1b[0m alert", "red alert"),
        ("a\x1b]52;c;ZXZpbA==\x07b", "ab"),
        ("\x1b]8;;http://example.org\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("safe\u202etxt.exe", "safetxt.exe"),
        ("half \ud83d pair", "half  pair"),
        ("one\r\ntwo\rthree\u2028four", "one\ntwo\nthree\nfour"),
        ("5\xa0mg\tdaily\x00", "5 mg daily"),
        ("cafe\u0301 vac\xadcine", "café vaccine"),
        ("👩\u200d🔬 麻疹", "👩\u200d🔬 麻疹"),
    ],
)
def test_clean(raw, expected):
    assert clean(raw) == expected


@given(any_text)
def test_clean_text_has_no_control_characters_and_stays_as_it_is(raw):
    text = clean(raw)
    assert not {unicodedata.category(character) for character in text.replace("\n", "")} & {"Cc", "Cs", "Zl", "Zp"}
    assert clean(text) == text
    assert one_line(raw) == " ".join(text.split())


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One\n two.</p><p>Three<br>four</p>", "One two.\n\nThree\nfour"),
        ("CO<sub>2</sub> in <I>Aedes</I>", "CO2 in Aedes"),
        ("<p>p < 0.05 and n > 30, p<0.01</p>", "p < 0.05 and n > 30, p<0.01"),
        ("<p>a<b and c>d</p>", "a<b and c>d"),
        ("<p>Shares of <IBM> rose</p>", "Shares of <IBM> rose"),
        ("<style>p {}</style>Seen<script>if (a<b) x()</script><!-- not seen -->", "Seen"),
        ("<ul><li>one</li><li>two</li></ul>", "one\ntwo"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ('<a href="x" title="a > b">link</a>', "link"),
        ("<o:p>Word</o:p> <my-card id=3>card", "Word card"),
        ("&lt;b&gt; &amp; caf&eacute; &#8217; ?a=1&copy=2", "<b> & café ’ ?a=1&copy=2"),
        ("&#27;[31m&#x202e;", "[31m"),
    ],
)
def test_plain_text(markup, expected):
    assert plain_text(markup) == expected


@given(st.text())
def test_escaped_text_survives_as_html(text):
    words = one_line(text)
    assert plain_text(f"<p>{html.escape(words)}</p>") == words


@pytest.mark.parametrize("text", ["<A> buys <B> and <TR>", "p < 0.05, BMI <i 30", "R&D at AT&T", "write to <a@b.org>"])
def test_a_plain_field_keeps_what_only_looks_like_markup(text):
    assert field_text(text) == text


def test_a_plain_field_loses_real_markup_but_not_its_lines():
    assert field_text("In <i>vitro</i>.\nSalt &amp; sugar") == "In vitro.\nSalt & sugar"
