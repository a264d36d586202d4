"""Draw the pictures in docs/images from the demo.

python scripts/screenshots.py
"""

import asyncio
import os
import re
from datetime import UTC, datetime
from pathlib import Path

from upwell.settings import Settings
from upwell_tui.app import UpwellApp
from upwell_tui.model.origin import demo_origin
from upwell_tui.model.question import Question

FOLDER = Path(__file__).parent.parent / "docs" / "images"
NOW = datetime(2025, 3, 13, 18, tzinfo=UTC)
# Name: the terminal's size, and the keys that lead there.
PICTURES = {"stories": ((132, 42), ""), "today": ((80, 24), "t"), "profile": ((80, 24), "Tf")}


async def draw(name: str, size: tuple[int, int], keys: str) -> None:
    app = UpwellApp(demo_origin(NOW), Question(), Settings(theme="dark"))
    async with app.run_test(size=size) as pilot:
        for key in [*keys, "ctrl+l"]:
            while app.workspace.jobs:
                await pilot.pause(0.05)
            await pilot.press(key)
        picture = app.export_screenshot(title="upwell demo", simplify=True)
    # Viewing the picture should fetch no font, and keep its spaces in any viewer.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL).replace(
        "<svg ", '<svg xml:space="preserve" '
    )
    (FOLDER / f"{name}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, (size, keys) in PICTURES.items():
        asyncio.run(draw(name, size, keys))
