"""Signing a claim, keeping the record of its checks, and withdrawing it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from rashomon_lab.output import Output
from rashomon_lab.reports.answers import Answer, split_request
from rashomon_lab.reports.signed import judge, judge_again, judged_windows
from rashomon_lab.warehouse import signatures
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect, records
from rashomon_lab.warehouse.sets import only, require, stored_sets


def sign(out: Output, name: str, given: Mapping[str, Any]) -> Answer:
    """The claim is stored only if it holds."""
    request, view = split_request(given)
    if request.steady or not name.strip():
        raise RequestError("sign takes a name, and any claims of `check` but --steady.")
    with connect(out.warehouse) as connection:
        keys = stored_sets(connection, **view)
        study = only("study", [key.study for key in keys])
        if name in [each["name"] for each in signatures.watched(connection, study)]:
            raise RequestError(f'"{name}" is signed already. Withdraw it, or take another name.')
        [row] = records(connection, "from marts.studies where study = ?", [study])
    claim = {k: v for k, v in given.items() if v and k != "study"} | {"eps": keys[0].eps}
    windows = judged_windows(out.warehouse, study)
    if found := judge(out.warehouse, study, claim, windows):
        key = {"study": study, "name": name, "signed_at": _now()}
        text = json.dumps(claim, ensure_ascii=False, default=list)
        signatures.store(
            out.warehouse,
            signed_claims=[key | {"claim": text, "data_hash": row["data_hash"]}],
            claim_checks=[_record(out, key, windows, found)],
        )
    return found


def check_new_windows(out: Output) -> None:
    """Record a check of each signed claim for every window that has come since its last."""
    with connect(out.warehouse) as connection:
        claims = signatures.watched(connection)
    for signed in claims:
        latest = judged_windows(out.warehouse, signed["study"])[-1]
        for last in range(signed["last_window_id"] + 1, latest + 1):
            windows = judged_windows(out.warehouse, signed["study"], last)
            found = judge_again(out.warehouse, signed, windows)
            signatures.store(out.warehouse, claim_checks=[_record(out, signed, windows, found)])


def withdraw(out: Output, name: str, study: str | None) -> None:
    with connect(out.warehouse, need_marts=False) as connection:
        claims = signatures.watched(connection, study)
    if not claims:
        raise RequestError("No claim is signed.")
    require("signed claim", name, {each["name"] for each in claims})
    study = only("study", [each["study"] for each in claims if each["name"] == name])
    signatures.withdraw(out.warehouse, {"study": study, "name": name}, _now())


def _record(out: Output, key: Mapping[str, Any], windows: range, found: Answer) -> dict[str, Any]:
    with connect(out.warehouse) as connection:
        where = [key["study"], windows[-1]]
        [last] = records(connection, "from marts.windows where study = ? and window_id = ?", where)
    telling = [claim for claim in found.claims if not claim.holds] or found.claims
    return {name: key[name] for name in ("study", "name", "signed_at")} | {
        "window_id": windows[-1],
        "first_window_id": windows[0],
        "test_end": last["test_end"],
        "holds": found.holds,
        "support": min((c.support for c in telling if c.support is not None), default=None),
        "objection": telling[0].objection,
        "message": " ".join(dict.fromkeys(claim.message for claim in telling)),
    }


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
