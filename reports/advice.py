"""Each sentence of advice, with a command to copy or a place on the page."""

from typing import Any

from rashomon_lab.reports.recipe import Recipe

PLACES = {
    "advise_skill": ("skill", "See the skill in each window"),
    "advise_compare_no_skill": ("skill", "See the skill in each window"),
    "advise_audit": ("left_out", "See what was left out"),
    "advise_import_explanations": ("left_out", "See what was left out"),
    "advise_no_ranking": ("may-not", "See why not"),
    "advise_tiers": ("importance", "See the tiers"),
    "advise_groups": ("group_importance", "See the chart by group"),
    "advise_test_size": ("windows", "See the windows"),
    **dict.fromkeys(
        ("advise_since_change", "advise_periods", "advise_each_window", "advise_difference"),
        ("rank_paths", "See each window"),
    ),
}
"""By the start of a code."""
OTHERWISE = ("set_size", "See the models so far")


def steps(view: dict[str, Any], recipe: Recipe | None) -> list[dict[str, Any]]:
    return [
        {"text": text} | _action(code, view, recipe) for code, text in view["advice_steps"].items()
    ]


def _action(code: str, view: dict[str, Any], recipe: Recipe | None) -> dict[str, Any]:
    if code == "advise_wider_eps":
        return {"to": {"eps": view["enough_eps"]}, "label": f"Show ε = {view['enough_eps']:g}"}
    changes = recipe and _changes(code, view["study"], recipe.seeds)
    if recipe and changes and (command := recipe.command(**changes)):
        return {"command": command}
    place, label = next((each for key, each in PLACES.items() if code.startswith(key)), OTHERWISE)
    return {"to": {"at": place}, "label": label}


def _changes(code: str, study: str, seeds: int) -> dict[str, Any] | None:
    """More seeds add to a study. Any other change makes a new one, and leaves this one as it is."""
    match code.removeprefix("advise_"):
        case "new_run":
            return {"replace": True}
        case "more_rows" | "more_evidence" | "more_models" | "narrower_eps":
            return {"seeds": 2 * seeds}
        case "skill" | "skill_as_is" | "difference":
            return {"difference": True, "study": f"{study}-differenced"}
        case "windows":
            return {"windows": 3, "study": f"{study}-3-windows"}
        case "interventional":
            return {"method": "interventional", "study": f"{study}-interventional"}
    return None
