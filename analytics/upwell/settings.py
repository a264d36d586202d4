"""The user's settings: one TOML file, in which every key is optional."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from upwell.errors import UpwellError, UsageError
from upwell.locations import config_folder
from upwell.periods import zone_named

SENSITIVITIES = ("low", "normal", "high")
_RANGES = {"poll_minutes": (60, 43_200), "timeout_seconds": (0.1, 600), "download_seconds": (0.1, 3600)}


class SettingsError(UpwellError):
    title = "Cannot use the settings"


@dataclass(frozen=True)
class Settings:
    tz: str = "UTC"
    sensitivity: str = "normal"
    theme: str = ""  # empty leaves the choice to the app
    ascii: bool = False

    poll_minutes: float = 60
    timeout_seconds: float = 20  # of silence from a server
    download_seconds: float = 120  # for a whole answer

    pubmed_base_url: str = field(default="https://eutils.ncbi.nlm.nih.gov/entrez/eutils", repr=False)
    pubmed_email: str = ""
    pubmed_api_key: str = field(default="", repr=False)


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings() -> Settings:
    """The file's settings, or the defaults. NCBI_API_KEY and UPWELL_PUBMED_BASE_URL override the file."""
    settings = Settings(**{key: _checked(key, value) for key, value in _read(settings_path()).items()})
    return replace(
        settings,
        pubmed_api_key=os.environ.get("NCBI_API_KEY") or settings.pubmed_api_key,
        pubmed_base_url=os.environ.get("UPWELL_PUBMED_BASE_URL") or settings.pubmed_base_url,
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        # It may hold an API key. A file that someone else manages stays as it is.
        with suppress(OSError):
            if path.stat().st_mode & 0o077:
                path.chmod(0o600)
        return tomllib.loads(text)
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SettingsError(f"Cannot read {path} ({error.strerror}); check its permissions.") from error
    except ValueError as error:
        raise SettingsError(f'{path} is not TOML in UTF-8 ({error}); write lines such as tz = "UTC".') from error


def _checked(key: str, value: Any) -> Any:
    names = [setting.name for setting in fields(Settings)]
    if key not in names:
        known = " or ".join(get_close_matches(key.lower(), names, n=1) or names)
        raise SettingsError(f"{settings_path()} has no setting called {key}; did you mean {known}?")
    if key == "sensitivity" and isinstance(value, str):
        value = value.lower()
    if wanted := _unmet_demand(key, value):
        raise SettingsError(f"In {settings_path()}, {key} must be {wanted}.")
    return value


def _unmet_demand(key: str, value: Any) -> str:
    if key in _RANGES:
        least, most = _RANGES[key]
        return "" if type(value) in (int, float) and least <= value <= most else f"a number from {least} to {most}"
    if isinstance(getattr(Settings, key), bool):
        return "" if isinstance(value, bool) else "true or false, without quotes"
    if not isinstance(value, str):
        return "text in quotes"
    if key == "sensitivity" and value not in SENSITIVITIES:
        return " or ".join(f'"{choice}"' for choice in SENSITIVITIES)
    if key == "pubmed_base_url" and not value.lower().startswith(("http://", "https://")):
        return "an address that begins with https:// or http://"
    if key == "tz":
        try:
            zone_named(value)
        except UsageError:
            return 'the name of a time zone, such as "Europe/Paris"'
    return ""
