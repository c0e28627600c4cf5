"""The page's sections, in order. Their queries pick and arrange rows of the marts, and no more."""

from rashomon_lab.reports.sections import (
    explainers,
    levers,
    members,
    reviewer,
    rows,
    slide,
    time,
    within,
)

SECTIONS = [
    each.SECTION for each in (slide, levers, members, within, time, explainers, rows, reviewer)
]
