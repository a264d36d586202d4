"""Declaring several options at once, for a command that receives them as one value."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def option_family(argument: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """Add `options` to a command, and pass it `build(**their values)` as `argument` in their place."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> Any:
            own = {name: values.pop(name) for name in inspect.signature(build).parameters if name in values}
            return command(**values, **{argument: build(**own)})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
