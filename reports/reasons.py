"""One row's prediction and its reasons, and how far the good models agree on them."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.wording import joined, percent, say
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect, records
from rashomon_lab.warehouse.sets import SetKey, only, stored_sets

SHOWN = 6
EXPLAINED_ROWS = """
select distinct coalesce("key", window_id || ':' || row_id), window_id, row_id
from marts.attributions where study = ? and engine = ? and method = ? and is_sound
"""


@dataclass(frozen=True)
class Why:
    key: str
    view: SetKey
    reasons: list[dict[str, Any]]
    """The row's rows of marts.row_reasons, the leading reason first."""

    @property
    def holding(self) -> list[str]:
        """The features that hold as leading reasons."""
        return [each["feature"] for each in self.reasons if each["holds"]]

    @property
    def message(self) -> str:
        first = self.reasons[0]
        kind = "probability" if first["probability"] is not None else "prediction"
        forecast = None
        if first[kind] is not None:
            shown = "{:.1%}".format if kind == "probability" else _figure
            figures = {f"value{end}": shown(first[kind + end]) for end in ("", "_min", "_max")}
            forecast = say(f"why_{kind}", **figures)
        units = first["units"] and say("why_units", units=first["units"])
        return joined(forecast, units, self._judgement())

    def as_dict(self) -> dict[str, Any]:
        return {"key": self.key, "message": self.message, "reasons": self.reasons}

    def table(self) -> tuple[list[str], list[tuple]]:
        """The columns and rows to print."""
        rows = [
            (
                each["feature"],
                each["label"] or _figure(each["feature_value"]),
                _figure(each["value"], "+"),
                f"{_figure(each['value_min'], '+')} to {_figure(each['value_max'], '+')}",
                f"{each['min_rank']} to {each['max_rank']}",
                {None: "no", 1: "on top"}.get(each["among_top"], f"in the top {each['among_top']}"),
            )
            for each in self.reasons[:SHOWN]
        ]
        columns = ["reason", "value", "contribution", "range", "ranks", "holds"]
        return columns, rows

    def _judgement(self) -> str:
        first, holding = self.reasons[0], self.holding
        if not holding:
            support = percent(first["support"])
            code = first["objection"]
            why_not = "why_disagreement" if code == "disagreement" else f"objection_{code}"
            return joined(say("why_none"), say(why_not, support=support, subject=first["feature"]))
        top = first["among_top"]
        return joined(
            say("why_one" if top == 1 else "why_tied", subject=", ".join(holding[:top])),
            say("why_next", subject=", ".join(holding[top:])) if holding[top:] else None,
        )


def _figure(value: float | None, sign: str = "") -> str:
    if value is None:
        return "–"
    return f"{value:{sign},.0f}" if abs(value) >= 1000 else f"{value:{sign}.4g}"


def why(path: Path, key: str, **narrowing: Any) -> Why:
    with connect(path) as warehouse:
        sets = stored_sets(warehouse, **narrowing)
        for name in SetKey._fields[:4]:
            only(name, (getattr(each, name) for each in sets))
        window_id, row_id = _find_row(warehouse, sets[0], key)
        # As constants, which DuckDB pushes through the view down to the stored values.
        reasons = records(
            warehouse,
            f"""from marts.row_reasons
            where set_id = ? and window_id = {window_id} and row_id = {row_id} order by rank""",
            [sets[0].set_id],
        )
    if not reasons:
        raise RequestError(f'No good model explained the row "{key}". Try a wider --eps.')
    return Why(key, sets[0], reasons)


def _find_row(warehouse: DuckDBPyConnection, view: SetKey, key: str) -> tuple[int, int]:
    """In the latest window that explained it."""
    found = warehouse.execute(
        f"from ({EXPLAINED_ROWS}) as named (name) where name = ? order by window_id desc, row_id",
        [*view[:3], key],
    ).fetchone()
    if found:
        return found[1:]
    known = [row[0] for row in warehouse.execute(EXPLAINED_ROWS, view[:3]).fetchall()]
    if not known:
        raise RequestError(f'"{view.study}" has no sound SHAP values of single rows.')
    raise RequestError(
        f'No explained row is called "{key}"; the closest are '
        f"{', '.join(get_close_matches(key, known, 3, 0))}. Only a sample of the test rows is "
        "explained: `rashomon run --explain KEY` adds a row to it."
    )
