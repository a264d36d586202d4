import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from upwell.settings import Settings, SettingsError, load_settings, settings_path


def write(text):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)


def test_no_file_gives_the_defaults():
    assert load_settings() == Settings()


def test_values_are_read_and_the_file_is_made_private(monkeypatch):
    write('\ufefftz = "Europe/Paris"\r\nsensitivity = "High"\nascii = true\npubmed_api_key = "hush"\n')
    settings_path().chmod(0o644)
    assert load_settings() == Settings(tz="Europe/Paris", sensitivity="high", ascii=True, pubmed_api_key="hush")
    assert settings_path().stat().st_mode & 0o777 == 0o600
    assert "hush" not in repr(load_settings())
    monkeypatch.setenv("NCBI_API_KEY", "other")
    assert load_settings().pubmed_api_key == "other"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tz = UTC", "not TOML.*line 1"),
        ('tz = "Mars/Olympus"', "time zone"),
        ('sensitivty = "low"', "did you mean sensitivity"),
        ('sensitivity = "extreme"', '"low" or'),
        ("poll_minutes = 5", "from 60"),
        ("timeout_seconds = nan", "a number"),
        ('ascii = "yes"', "true or false"),
        ("pubmed_api_key = 1234", "text in quotes"),
        ('pubmed_base_url = "eutils"', "begins with https"),
    ],
)
def test_mistakes_are_named(line, message):
    write(line + "\n")
    with pytest.raises(SettingsError, match=message):
        load_settings()


def test_the_manual_lists_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    listed = tomllib.loads("\n".join(map(" = ".join, re.findall(r"^\| `([a-z_]+)` \| `(.*?)` \|", page, re.MULTILINE))))
    assert listed == {setting.name: setting.default for setting in fields(Settings)}
