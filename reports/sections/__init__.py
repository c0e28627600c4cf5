"""The page's exhibits, in order. Their queries pick and arrange rows of the marts, and no more."""

from rashomon_lab.reports.sections import (
    explainers,
    levers,
    members,
    ranking,
    reviewer,
    rows,
    segments,
    studies,
    time,
    within,
)

RANKING = ranking.IMPORTANCE
"""The chart that stands with the verdict."""
PARTS = {
    "For the analyst": [
        each.SECTION for each in (levers, segments, ranking, rows, time, members, within, studies)
    ],
    "For the reviewer": [explainers.SECTION, reviewer.SECTION],
}
ALL = [RANKING, *(e for part in PARTS.values() for section in part for e in section.exhibits)]
