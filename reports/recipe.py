"""How to run a study again: as a study file, or as a command with other options."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Recipes = Mapping[tuple[str, str], "Recipe"]
"""By study and engine."""


@dataclass(frozen=True)
class Recipe:
    data: str
    settings: Mapping[str, Any]
    """Those that are not the defaults, with `study`."""
    seeds: int
    out: str | None
    """The output folder's name, if it is not the default."""
    spell: Callable[[str, Any], Iterator[str]]
    """Gives a setting as words of the command line."""
    caveats: tuple[str, ...] = ()
    """What the settings cannot repeat. No command is offered for a study that has any."""

    def study_file(self) -> str:
        entries = {"data": self.data, **self.settings}.items()
        lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in entries)
        return "\n".join([*(f"# {each}" for each in self.caveats), *lines])

    def command(self, **changes: Any) -> str | None:
        settings = {**self.settings, **changes, "out": self.out}
        words = (word for name, value in settings.items() for word in self.spell(name, value))
        return None if self.caveats else shlex.join(["rashomon", "run", self.data, *words])
