from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

ENVELOPE = b"From desk@example.org Tue Mar  5 10:00:00 2024\n"


def message(subject, body, **headers):
    mail = EmailMessage()
    for name, value in {"From": "News Desk <desk@example.org>", "Subject": subject, **headers}.items():
        mail[name] = value
    mail.set_content(body)
    return mail


def mbox(*mails):
    return b"".join(ENVELOPE + mail.as_bytes() + b"\n" for mail in mails)


def test_a_message_is_read_once_without_its_attachments(read):
    mail = message("Fièvre", "Nine ill.", Date="Tue, 5 Mar 2024 10:00:00 +0100")
    mail.add_alternative("<p>Nine ill.</p>", subtype="html")
    mail.add_attachment("Not this", filename="notes.txt")
    document = read.one(mbox(mail))
    assert (document.title, document.text, document.source) == ("Fièvre", "Nine ill.", "News Desk")
    assert document.date.iso() == "2024-03-05T09:00:00Z"
    assert read(mail.as_bytes(), "saved.eml") == [document]


def test_html_is_read_when_the_plain_part_is_a_stub(read):
    mail = message("Weekly", "View online")
    mail.add_alternative("<p>Nine pupils have swollen glands, and a clinic opens.</p>", subtype="html")
    assert read.one(mbox(mail)).text.startswith("Nine pupils")


def test_a_sentence_starting_with_from_splits_nothing(read):
    document = read.one(ENVELOPE + "Subject: Café\n\nOne.\n\nFrom Monday it shuts.\n>From 9 µg.\n".encode())
    assert (document.title, document.text) == ("Café", "One.\n\nFrom Monday it shuts.\nFrom 9 µg.")
    assert document.date.iso() == "2024-03-05T10:00:00Z"


words = st.lists(st.sampled_from(["From", "é", "麻疹", "Subject:", "=", "word"]), min_size=1, max_size=30).map(" ".join)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=3))
def test_any_mailbox_reads_back(shared_read, mails):
    documents = shared_read(mbox(*(message(subject, body) for subject, body in mails)))
    # The library that writes them may move the space at a header's fold.
    assert [(d.title.replace(" ", ""), d.text) for d in documents] == [(a.replace(" ", ""), b) for a, b in mails]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Title: Mumps\nDate: 5 March 2024\n\nNine ill, p < 0.05."),
        ("note_20240305.txt", "Mumps\n\nNine ill, p < 0.05."),
        ("a.md", "---\ntitle: 'Mumps'\ndate: 2024-03-05\n---\n**Nine** [ill](https://example.org), p < 0.05."),
        ("2024-03-05.md", "Mumps\n=====\n\n> Nine `ill`, p < 0.05."),
        (
            "saved",
            '<!DOCTYPE html><meta charset=utf-8><title>Mumps</title><nav>Home</nav><time datetime="2024-03-05"></time>'
            "<article><h1>Mumps</h1><p>Nine ill, p < 0.05.</article><div>Subscribe</div>",
        ),
    ],
)
def test_pages(read, name, content):
    document = read.one(content, name)
    assert (document.title, document.text, document.date.iso()) == ("Mumps", "Nine ill, p < 0.05.", "2024-03-05")


def test_deep_html_is_read_whole_or_refused(read):
    assert read.one("<html>" + "<div>" * 1000 + "Nine ill", "a.html").text == "Nine ill"
    assert "nested" in read.refusal("<html><p>One</p>" + "<div>" * 5000 + "Nine ill", "a.html")


def test_prose_with_a_heading_is_no_table(read):
    assert read.one("Mumps\n\nAbstract\n\nNine ill, two in hospital.", "a.txt").date is None


def test_a_table_named_txt_is_a_table(read):
    assert len(read("title\tdate\nMumps\t2024\nFlu\t2024\n", "a.txt")) == 2
