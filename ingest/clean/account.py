"""The sentences that tell the user how a table was read."""

from typing import Any

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.axis import Step, Times


def short(time: str | int) -> str:
    return str(time).removesuffix("T00:00:00")


def describe_calendar(interval: Step, times: Times) -> list[str]:
    if interval is times.interval:
        return list(times.notes)
    if interval.period_feature or interval.unit in ("half month", "period"):
        return [f"The dates follow a pattern of {interval.seasons[0]} steps a year."]
    return []


def describe(facts: dict[str, Any], how: str, about_clocks: str) -> list[str]:
    """`how` is the way in which repeated times were joined."""

    def among(key: str) -> str:
        return f", in {names.listing(facts[key], 3)}" if facts["series"] > 1 else ""

    first, last = short(facts["first"]), short(facts["last"])
    mean = facts["target_mean"]
    ids = f" by {names.listing(facts['id'])}" if facts["id"] else ""
    span = f"from {first} to {last} ({names.listing(facts['time'])})"
    layouts = {
        "series": f"{facts['series']:,} series{ids}, {span}, in steps of {facts['step']}.",
        "dated_records": f"records {span}, split by that time. If it is no time, add --timeless.",
        "records": "records with no time, to be split at random.",
    }
    notes = [
        f"Read {facts['rows']:,} rows: {layouts[facts['layout']]}",
        f'The target "{facts["target"]}" has mean {mean:{",.6g" if abs(mean) < 1e5 else ",.0f"}} '
        f"and {facts['target_missing']:,} missing values."
        if facts["positive"] is None
        else f'The target "{facts["target"]}" holds classes, and {facts["target_missing"]:,} '
        "missing values.",
    ]
    for kind, title in (("number", "Numeric"), ("text", "Text")):
        if found := [name for name, each in facts["covariates"].items() if each["kind"] == kind]:
            notes.append(f"{title} covariates: {names.listing(found, 12)}.")
    for reason in dict.fromkeys(facts["left_out"].values()):
        found = [name for name, each in facts["left_out"].items() if each == reason]
        notes.append(f"Left out as {reason}: {names.listing(found, 12)}.")
    if facts["missing_steps"]:
        notes.append(f"Steps with no row: {facts['missing_steps']:,}{among('series_with_gaps')}.")
    if facts["duplicate_rows"]:
        notes.append(
            f"Rows that repeat a time: {facts['duplicate_rows']:,}"
            f"{among('series_with_duplicates')}; {facts['conflicting_rows']:,} differ on the "
            f"target. Each time gets the {how} of its rows. {about_clocks}".rstrip()
        )
    if facts["zeros_added"]:
        notes.append(
            f"Added {facts['zeros_added']:,} rows with a target of zero, from each series' first "
            "row to the end of the table."
            + " Their covariates are copied from rows of the same time or earlier."
            * bool(facts["covariates"])
        )
    return notes
