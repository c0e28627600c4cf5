"""Output folders that released versions stored."""

import tarfile
from pathlib import Path

import duckdb
import pandas as pd

WORDS = {"reason", "advice", "message"}
"""Sentences that the marts make anew. Those of a stored check are kept."""


def unpacked(version, folder):
    with tarfile.open(Path(__file__).with_name(f"format{version}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


def tables(folder, schema):
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as file:
        names = file.sql(f"select name from (show all tables) where schema = '{schema}'").fetchall()
        return {name: file.sql(f"from {schema}.{name} order by all").df() for (name,) in names}


def assert_marts_are_kept(folder, stored, studies, changed=()):
    new = tables(folder, "marts")
    for name, old in tables(stored, "marts").items():
        if "study" in old and name not in ("fits", "studies"):
            reworded = () if name in ("claim_history", "explanations", "features") else WORDS
            kept = [column for column in old if column not in {*changed, *reworded}]
            ours, theirs = (t[t.study.isin(studies)][kept] for t in (new[name], old))
            pd.testing.assert_frame_equal(
                ours.reset_index(drop=True), theirs.reset_index(drop=True), atol=1e-9, obj=name
            )
