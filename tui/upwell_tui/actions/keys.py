"""Who gets a key: the prompt, the dialog or a command. Also the two lists of all commands."""

from functools import partial
from importlib import import_module

from upwell_tui.actions.moving import cancel_work
from upwell_tui.actions.registry import COMMANDS, GROUPS, Command, choose, command
from upwell_tui.look.palette import THEMES
from upwell_tui.widgets.bars import Prompt
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import AWAITED, Workspace

for _module in ("moving", "marking", "viewing", "timing", "filtering", "rules", "explaining", "sources", "sharing"):
    import_module(f"{__package__}.{_module}")


def receive(work: Workspace, key: str) -> None:
    """Keys wait their turn, except those that stop the work that they would wait for."""
    if key == "ctrl+c":
        work.app.exit()
    elif key == "escape" and not work.can_take_keys and work.jobs.shows_any(*AWAITED):
        work.typed_ahead.clear()
        cancel_work(work)
    else:
        work.typed_ahead.append(partial(press, work, key))


def press(work: Workspace, key: str) -> None:
    work.footer.message = []
    if work.footer.prompt:
        _type(work, work.footer.prompt, key)
    elif work.dialog.sheet:
        if effect := work.dialog.press(key):
            effect()
    elif not work.is_ready and key in ("q", "Q", "escape"):
        work.app.exit()
    elif found := next((one for one in COMMANDS if key in one.keys), None):
        _run(work, found)


def paste(work: Workspace, text: str) -> None:
    """Pasted text is never run as keys."""
    if prompt := work.footer.prompt:
        prompt.editor.insert(text.strip())
        if prompt.change:
            prompt.change(prompt.editor.text)
    elif work.dialog.sheet and work.dialog.sheet.is_searchable:
        work.dialog.editor.insert(text.strip())


def _type(work: Workspace, prompt: Prompt, key: str) -> None:
    before = prompt.editor.text
    if key == "enter":
        work.footer.prompt = None
        prompt.submit(before.strip())
    elif key == "escape":
        work.footer.prompt = None
        if prompt.cancel:
            prompt.cancel()
    else:
        prompt.editor.press(key)
        if prompt.change and prompt.editor.text != before:
            prompt.change(prompt.editor.text)


def _run(work: Workspace, chosen: Command) -> None:
    if work.is_ready:
        before = work.browser.spot
        chosen.run(work)
        if work.browser.spot != before:
            work.awaited = None
    elif chosen.run is show_help:
        show_help(work)


@command("App", "Help", "?")
def show_help(work: Workspace) -> None:
    items = [paragraph(work.browser.panes[work.browser.active].HELP)]
    for group in GROUPS:
        items += [paragraph(), paragraph(group, "strong")]
        items += [
            Item([(f"{one.key_names:<13}", "key"), (one.title, "")], indent=13)
            for one in COMMANDS
            if one.group == group and one.keys
        ]
    work.show(Sheet("Help", items, [("j k Space", "scroll"), (":", "all commands")], {":": partial(palette, work)}))


@command("App", "Command palette", ":", "ctrl+p")
def palette(work: Workspace) -> None:
    items = [
        Item([(one.title, ""), (f"  {one.group}", "muted")], partial(_run, work, one), aside=one.key_names)
        for one in sorted(COMMANDS, key=lambda one: GROUPS.index(one.group))
    ]
    work.show(Sheet("Commands", items, [("Enter", "run")], is_searchable=True))


@command("App", "Theme: dark, light or the terminal's colours")
def choose_theme(work: Workspace) -> None:
    def take(theme: str) -> None:
        work.look.theme = theme
        work.say(f'To keep it, put theme = "{theme}" in the settings file.')

    choose(
        work, "Theme", zip(THEMES, ("Dark", "Light", "The terminal's 16 colours"), strict=True), work.look.theme, take
    )


command("App", "Redraw the screen", "ctrl+l")(lambda work: work.display.refresh())
command("App", "Suspend to the shell", "ctrl+z")(lambda work: work.app.action_suspend_process())
