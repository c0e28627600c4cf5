"""Whether a slide's claims hold. SQL decides; this only looks the answers up."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.answers import Answer, Claim, Request, listed, split_request
from rashomon_lab.reports.wording import joined, percent, say
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect, records
from rashomon_lab.warehouse.scopes import Scope, rank_claims
from rashomon_lab.warehouse.sets import SetKey, only, require, stored_sets
from rashomon_lab.warehouse.vocabulary import Vocabulary, spelt

Finding: TypeAlias = tuple[float | None, str | None, str]
"""A claim's support, its objection and its message."""

UNJUDGED = ("no_skill", "insufficient_evidence")


def answer(connection: DuckDBPyConnection, request: Request, **view: Any) -> Answer:
    """`view` narrows the sets. With no engine named, every engine must uphold every claim."""
    if not request:
        raise RequestError(
            "Name one or more claims: --top, --raises, --lowers, --needs or --interacts."
        )
    keys = stored_sets(connection, **view)
    words = Vocabulary.of(connection, only("study", [key.study for key in keys]))
    segment = words.segment(request.where)
    checks = [_Check(connection, key, words, segment, request.groups) for key in keys]
    return Answer([claim for check in checks for claim in check.answer(request)])


def check_claims(path: Path, **given: Any) -> Answer:
    request, view = split_request(given)
    with connect(path) as connection:
        return answer(connection, request, **view)


@dataclass(frozen=True)
class _Check:
    """Looks claims up in one set and segment."""

    connection: DuckDBPyConnection
    key: SetKey
    words: Vocabulary
    segment: dict[str, Any]
    groups: bool

    def answer(self, request: Request) -> Iterator[Claim]:
        if top := listed(request.top):
            yield self._top(top, listed(request.among), request.ordered)
        for kind, names in (("raises", request.raises), ("lowers", request.lowers)):
            yield from (self._direction(kind, name) for name in listed(names))
        yield from map(self._needs, listed(request.needs))
        yield from map(self._interacts, request.pairs)
        if request.steady:
            yield self._steady()

    def _claim(self, kind: str, subject: str, level: str, found: Finding | None) -> Claim:
        """`found` may be None only where the set has nothing to judge by."""
        verdict = self._verdict(level)
        support, objection, message = found or (None, "few_rows", say("objection_few_rows"))
        if verdict["verdict"] in UNJUDGED:
            objection, message = verdict["verdict"], joined(verdict["reason"], verdict["advice"])
        elif objection is None:
            message = joined(message, verdict["not_checked"])
        where = self.segment["segment"], *self.key[1:4]
        return Claim(kind, subject, *where, objection is None, support, objection, message)

    def _verdict(self, level: str) -> dict[str, Any]:
        mart = "group_verdicts" if level == "group" else "verdicts"
        if rows := self._rows(f"from marts.{mart} where set_id = ?"):
            return rows[0]
        raise RequestError("Groups need row-level SHAP values, and this import has none.")

    def _top(self, names: list[str], among: list[str], ordered: bool) -> Claim:
        of_covariates = among == ["covariates"] and not spelt(among[0], self.words.ids("feature"))
        level, found = self.words.resolve([*names, *([] if of_covariates else among)], self.groups)
        top, rivals = found[: len(names)], found[len(names) :]
        ids = self.words.ids(level, of_covariates)
        if of_covariates and (others := [name for name in top if name not in ids]):
            raise RequestError(f'"{others[0]}" is no covariate. List its rivals after --among.')
        ranked = {ids[name] for name in ([*top, *rivals] if rivals else ids)}
        depth = self._depth(top, len(ranked), level, ordered)
        scope = Scope(self.key.set_id, level, self.segment["segment_id"], list(ranked))
        order = rank_claims(self.connection, scope)
        finding = self._leaders(order, top, depth, ordered) if order else None
        if finding and among:
            field = "the covariates" if of_covariates else ", ".join(dict.fromkeys(rivals + top))
            finding = *finding[:2], joined(say("check_among", subject=field), finding[2])
        return self._claim("among" if among else "top", ",".join(top), level, finding)

    def _depth(self, top: list[str], count: int, level: str, ordered: bool) -> int:
        """The depth of the claim to look up. The order of all but the last is the order of all."""
        if twice := [name for name in top if top.count(name) > 1]:
            raise RequestError(f'"{twice[0]}" is named twice.')
        depth = min(len(top), count - 1)
        if len(top) == count and not (ordered and depth):
            raise RequestError(f"That is every {level}, so none is left to lead over. Name fewer.")
        if depth > (deepest := self._threshold("max_claim_depth")):
            raise RequestError(f"Claims are tested for up to {deepest:g} {level}s. Name fewer.")
        return depth

    def _leaders(
        self, order: list[dict[str, Any]], top: list[str], depth: int, ordered: bool
    ) -> Finding:
        needed, cut = percent(self._threshold("min_support")), order[depth - 1]
        support = cut["support_in_order" if ordered else "support"]

        def about(code: str, features: list[str], support: float) -> str:
            agreeing = say("check_agreeing", support=percent(support))
            return say(code, subject=", ".join(features), agreeing=agreeing, needed=needed)

        if set(cut["features"]) != set(top[:depth]) or (ordered and cut["features"] != top[:depth]):
            positions = {row["feature"]: row["position"] for row in order}
            ranks = (
                say("check_rivals", subject=n, rank=positions[n], count=len(order)) for n in top
            )
            return (
                None,
                "disagreement",
                joined(*ranks, about("check_other_top", cut["features"], support)),
            )
        if cut["holds_in_order" if ordered else "holds"]:
            code = "check_top_in_order" if ordered and len(top) > 1 else "check_top"
            return support, None, about(code, top, support)
        for row in order[:depth] if ordered else [cut]:
            if row["objection"] and row["objection"] not in UNJUDGED:
                said = about(f"check_{row['objection']}", row["features"], row["support"])
                return support, row["objection"], said
        return support, "disagreement", about("check_order", top, support)

    def _direction(self, kind: str, name: str) -> Claim:
        level, subject = self._subject(name)
        rows = self._stored("raises", "lowers", "bends", level=level, subjects=[subject])
        if not rows:
            finding: Finding = None, "few_rows", say("check_never_varies", subject=subject)
        elif rows[0]["kind"] == kind:
            finding = _finding(rows[0])
        else:
            finding = None, "disagreement", joined(say("check_other_direction"), rows[0]["message"])
        return self._claim(kind, subject, level, finding)

    def _subject(self, name: str) -> tuple[str, str]:
        """A feature, a level of a text as in weather=rain, or all the features of one covariate."""
        known = records(
            self.connection,
            """select level, feature, label, concat(feature, '=' || label) as subject
            from intermediate.int_effect_subjects where study = ? order by all""",
            [self.key.study],
        )
        if not known:
            raise RequestError(
                "Directions need the features' values by row, which this study lacks."
            )
        column, _, label = name.partition("=")
        is_whole = not label or spelt(name, self.words.ids("feature"))
        level, [feature] = self.words.resolve([name if is_whole else column.strip()])
        subjects = [
            row["subject"] for row in known if (row["level"], row["feature"]) == (level, feature)
        ]
        wanted = feature if is_whole else f"{feature}={label.strip()}"
        if level == "group" and not subjects:
            raise RequestError(f'"{feature}" is made of several columns. Name one of its features.')
        if subjects and not spelt(wanted, subjects):
            require("number or level", wanted, subjects)
        return level, spelt(wanted, subjects) or wanted

    def _needs(self, name: str) -> Claim:
        variable = self.words.variable(name)
        if not (rows := self._stored("needs", level="variable", subjects=[variable])):
            raise RequestError("--needs takes models that can be refitted, and this is an import.")
        return self._claim("needs", variable, "feature", _finding(rows[0]))

    def _interacts(self, pair: list[str]) -> Claim:
        """Two variables interact if any feature of the one does with any of the other."""
        first, second = (self.words.features_named(name) for name in pair)
        if set(first) & set(second):
            raise RequestError("--interacts takes two different features.")
        if not self._rows("from marts.interactions where set_id = ? limit 1"):
            raise RequestError("This set has no interactions. Run the study with --interactions.")
        subjects = [f"{a},{b}" for x in first for y in second for a, b in ((x, y), (y, x))]
        rows = self._stored("interacts", level="feature", subjects=subjects)
        absent = 0.0, "disagreement", say("check_no_pair", subject=" and ".join(pair))
        return self._claim(
            "interacts", ",".join(pair), "feature", _finding(rows[0]) if rows else absent
        )

    def _steady(self) -> Claim:
        """It takes neither skill nor a set of members to see that the story has moved."""
        timeless = "from marts.studies where study = ? and splitting = 'random'"
        if records(self.connection, timeless, [self.key.study]):
            raise RequestError(
                f'--steady needs a time, and the rows of "{self.key.study}" have none.'
            )
        rows = records(
            self.connection,
            """from marts.story_shifts where study = $1 and engine = $2 and method = $3
                and window_id = (select max(window_id) from marts.windows where study = $1)""",
            self.key[:3],
        )
        subject, objection, message = "", "insufficient_evidence", say("story_unknown")
        for row in rows:
            subject, objection = ",".join(row["features"]), "moved" if row["moved"] else ""
            message = row["message"]
        where = "all", *self.key[1:4]
        return Claim("steady", subject, *where, not objection, None, objection or None, message)

    def _stored(self, *kinds: str, level: str, subjects: list[str]) -> list[dict[str, Any]]:
        return self._rows(
            """from marts.claims where set_id = ? and list_contains(?, kind) and level = ?
                and list_contains(?, subject) and segment = ?
            order by holds desc, support desc, subject""",
            list(kinds),
            level,
            subjects,
            self.segment["segment"],
        )

    def _threshold(self, name: str) -> float:
        [row] = records(self.connection, "from marts.thresholds where name = ?", [name])
        return float(row["value"])

    def _rows(self, sql: str, *parameters: Any) -> list[dict[str, Any]]:
        return records(self.connection, sql, [self.key.set_id, *parameters])


def _finding(row: dict[str, Any]) -> Finding:
    return row["support"], row["objection"], row["message"]
