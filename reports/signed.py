"""Whether signed claims still hold, on the latest windows."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rashomon_lab.reports.answers import Answer, Claim, split_request
from rashomon_lab.reports.checks import answer
from rashomon_lab.reports.wording import joined, say
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect, records
from rashomon_lab.warehouse.signatures import watched
from rashomon_lab.warehouse.spans import span

FIRST_FALL = """
from marts.claim_history where study = ? and name = ? and signed_at = ? and not holds
order by window_id limit 1
"""


def judged_windows(path: Path, study: str, last: int | None = None) -> range:
    """Those that end with `last`, or else with the latest."""
    with connect(path) as connection:
        [(latest, count)] = connection.execute(
            """select max(window_id), any_value(value)::integer from marts.windows, marts.thresholds
            where study = ? and name = 'judged_windows'""",
            [study],
        ).fetchall()
    last = latest if last is None else last
    return range(max(0, last - count + 1), last + 1)


def judge(path: Path, study: str, claim: Mapping[str, Any], windows: range) -> Answer:
    """`claim` holds the keywords of `check`, with an ε."""
    request, view = split_request(claim)
    with span(path, study, windows, view["eps"]) as connection:
        return answer(connection, request, **view)


def judge_again(path: Path, signed: Mapping[str, Any], windows: range) -> Answer:
    """A claim that can no longer be asked, as when its segment has gone, does not hold."""
    claim = json.loads(signed["claim"])
    try:
        return judge(path, signed["study"], claim, windows)
    except RequestError as error:
        where = "all", claim.get("engine") or "all engines", "all methods", claim["eps"]
        why = "insufficient_evidence", str(error)
        return Answer([Claim("signed", signed["name"], *where, False, None, *why)])


def check_signed(path: Path, study: str | None) -> list[Claim]:
    with connect(path) as connection:
        claims = [
            (
                each,
                records(connection, FIRST_FALL, [each[k] for k in ("study", "name", "signed_at")]),
            )
            for each in watched(connection, study)
        ]
    if not claims:
        raise RequestError("No claim is signed. Store one with `rashomon sign NAME --top …`.")
    found = []
    for signed, falls in claims:
        name, windows = signed["name"], judged_windows(path, signed["study"])
        date = f"{signed['signed_at']:%Y-%m-%d}"
        start = say("signed_claim", name=name, date=date, windows=in_words(windows))
        for claim in judge_again(path, signed, windows).claims:
            fell = (
                say("signed_fell", window=row["window_id"], why=row["objection"].replace("_", " "))
                for row in falls
            )
            found.append(replace(claim, name=name, message=joined(start, claim.message, *fell)))
    return found


def in_words(windows: range) -> str:
    code = "several_windows_named" if len(windows) > 1 else "one_window_named"
    return say(code, first=windows[0], last=windows[-1])
