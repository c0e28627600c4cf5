"""Whether a slide's claim holds. The marts decide; this only looks it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.wording import joined, percent, say
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect
from rashomon_lab.warehouse.sets import SetKey, only, require, stored_sets


@dataclass(frozen=True)
class Claim:
    holds: bool
    message: str
    """Why or why not, with a line for each engine."""

    def __bool__(self) -> bool:
        return self.holds


def check_claim(
    path: Path,
    top: Sequence[str],
    ordered: bool = False,
    study: str | None = None,
    engine: str | None = None,
    method: str | None = None,
    eps: float | None = None,
    groups: bool = False,
) -> Claim:
    """Do these features, or groups, lead? With no engine named, every engine must say so."""
    with connect(path) as connection:
        keys = stored_sets(connection, study, engine, method, eps)
        study = only("study", [key.study for key in keys])
        known, other = (_known(connection, study, each) for each in (groups, not groups))
        names = _stored_names(top, known, other, groups)
        depth = _depth(connection, names, known, ordered, groups)
        claims = [_check(connection, key, names[:depth], ordered, groups) for key in keys]
    lines = [
        f"{key.engine}, {key.method}, ε = {key.eps:g}: {claim.message}"
        for key, claim in zip(keys, claims, strict=True)
    ]
    heading = say("check_holds" if all(claims) else "check_fails")
    return Claim(all(claims), "\n".join([heading, *lines]))


def _stored_names(
    top: Sequence[str], known: list[str], other: list[str], groups: bool
) -> list[str]:
    """As the study spells them. A slide often names a variable, whose lags form a group."""
    names = [_spelt(name, known) for name in top]
    if not set(names) <= set(known) and all(_spelt(name, other) in other for name in top):
        wrong = ", ".join(name for name in names if name not in known)
        raise RequestError(
            f"Not a group but a feature: {wrong}. Leave out --groups."
            if groups
            else f"Not a feature but a group: {wrong}. Add --groups."
        )
    for name in names:
        require("group" if groups else "feature", name, known)
        if names.count(name) > 1:
            raise RequestError(f'"{name}" is named twice.')
    return names


def _known(connection: DuckDBPyConnection, study: str, groups: bool) -> list[str]:
    column = "feature_group" if groups else "feature"
    sql = f"select distinct {column} from marts.features where study = ?"
    return _column(connection, sql, study)


def _spelt(name: str, known: list[str]) -> str:
    alike = [each for each in known if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def _depth(
    connection: DuckDBPyConnection, top: list[str], known: list[str], ordered: bool, groups: bool
) -> int:
    """The depth of the claim to look up. The order of all but the last is the order of all."""
    noun = "group" if groups else "feature"
    if not top:
        raise RequestError(f"Name one or more {noun}s, as in --top a,b,c.")
    depth = min(len(top), len(known) - 1)
    if len(top) == len(known) and not (ordered and depth):
        raise RequestError(f"That is every {noun}, so none is left to lead over. Name fewer.")
    deepest = _threshold(connection, "max_claim_depth")
    if depth > deepest:
        raise RequestError(f"Claims are tested for up to {deepest:g} {noun}s. Name fewer.")
    return depth


def _check(
    connection: DuckDBPyConnection, key: SetKey, top: list[str], ordered: bool, groups: bool
) -> Claim:
    verdict_mart, claim_mart = (
        ("group_verdicts", "group_claims") if groups else ("verdicts", "top_claims")
    )
    row = connection.execute(
        f"select verdict, reason, advice, not_checked from marts.{verdict_mart} where set_id = ?",
        [key.set_id],
    ).fetchone()
    if row is None:
        raise RequestError("Groups need row-level SHAP values, and this import has none.")
    verdict, reason, advice, not_checked = row
    if verdict in ("no_skill", "insufficient_evidence"):
        return Claim(False, joined(reason, advice))

    cuts = connection.execute(
        f"""select features, objection, support, support_in_order, holds_in_order, holds
        from marts.{claim_mart} where set_id = ? and depth <= ? order by depth""",
        [key.set_id, len(top)],
    ).fetchall()
    needed = percent(_threshold(connection, "min_support"))

    def about(code: str, features: list[str], support: float) -> str:
        agreeing = say("check_agreeing", support=percent(support))
        return say(code, subject=", ".join(features), agreeing=agreeing, needed=needed)

    leaders, _, support, support_in_order, holds_in_order, holds = cuts[-1]
    support = support_in_order if ordered else support
    if set(leaders) != set(top) or (ordered and leaders != top):
        return Claim(False, joined(about("check_other_top", leaders, support), reason))
    if holds_in_order if ordered else holds:
        code = "check_top_in_order" if ordered and len(top) > 1 else "check_top"
        return Claim(True, joined(about(code, top, support), not_checked))
    for leaders, objection, support, *_ in cuts if ordered else cuts[-1:]:
        if objection is not None:
            return Claim(False, joined(about(f"check_{objection}", leaders, support), reason))
    return Claim(False, about("check_order", top, support_in_order))


def _threshold(connection: DuckDBPyConnection, name: str) -> float:
    return _column(connection, "select value from marts.thresholds where name = ?", name)[0]


def _column(connection: DuckDBPyConnection, sql: str, *parameters: str) -> list[Any]:
    return [value for (value,) in connection.execute(sql, parameters).fetchall()]
