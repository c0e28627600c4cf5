"""Which features, groups, variables and segments the names in a claim mean."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import records
from rashomon_lab.warehouse.sets import require


@dataclass(frozen=True)
class Vocabulary:
    """Letter case does not matter, unless two names differ in nothing else."""

    features: list[dict[str, Any]]
    segments: list[dict[str, Any]]
    target: str | None

    @classmethod
    def of(cls, connection: DuckDBPyConnection, study: str) -> "Vocabulary":
        tables = ("staging.stg_features", "intermediate.int_segments", "staging.stg_studies")
        features, segments, [row] = (
            records(connection, f"from {table} where study = ? order by all", [study])
            for table in tables
        )
        return cls(features, segments, row["target"])

    def ids(self, level: str, only_covariates: bool = False) -> dict[str, int]:
        name, key = (
            ("feature", "feature_id") if level == "feature" else ("feature_group", "group_id")
        )
        others = {f[name] for f in self.features if only_covariates and f["kind"] != "covariate"}
        return {f[name]: f[key] for f in self.features if f[name] not in others}

    def resolve(self, names: Sequence[str], groups: bool = False) -> tuple[str, list[str]]:
        """The first level at which all names mean something, and the names as it has them."""
        for level in ("group",) if groups else ("feature", "group"):
            found = [self._find(name, level) for name in names]
            if all(found):
                return level, [str(each) for each in found]
        known = {*self.ids("group"), *(() if groups else self.ids("feature"))}
        for name in names:
            if not (self._find(name, "feature") or self._find(name, "group")):
                require("group" if groups else "feature", name, known)
        single = [name for name in names if not self._find(name, "group")]
        several = [name for name in names if not self._find(name, "feature")]
        if groups:
            raise RequestError(
                f"Not a group but a feature: {', '.join(single)}. Leave out --groups."
            )
        raise RequestError(
            f'"{several[0]}" stands for several features, and "{single[0]}" is part of a larger '
            "group. Name only features, or only groups."
        )

    def features_named(self, name: str) -> list[str]:
        level, [found] = self.resolve([name])
        return [
            f["feature"]
            for f in self.features
            if f["feature" if level == "feature" else "feature_group"] == found
        ]

    def variable(self, name: str) -> str:
        variables = {f["variable"] for f in self.features}
        if found := self._alias(name, variables):
            return found
        if feature := spelt(name, self.ids("feature")):
            [own] = [f["variable"] for f in self.features if f["feature"] == feature]
            if len(self._features_of(own)) == 1:
                return str(own)
            raise RequestError(f'Models are refitted without whole variables: name "{own}".')
        require("variable", name, variables)
        return name

    def segment(self, where: str | Mapping[str, Any] | None) -> dict[str, Any]:
        by_name = {each["segment"]: each for each in self.segments}
        if where is None:
            return by_name["all"]
        if isinstance(where, Mapping):
            where = ",".join(f"{column}={value}" for column, value in where.items())
        name = "=".join(part.strip() for part in where.split("=", 1))
        if found := spelt(name, by_name):
            return by_name[found]
        columns = {each["segment_column"] for each in self.segments} - {None}
        if not (column := spelt(name.partition("=")[0], columns)):
            raise RequestError(
                f'--where "{where}" names no segment. Write COLUMN=VALUE, with a column that the '
                f"study was run --by{': ' * bool(columns)}{', '.join(sorted(columns))}."
            )
        require("segment", name, [n for n, s in by_name.items() if s["segment_column"] == column])
        return by_name[name]

    def _features_of(self, name: str) -> list[str]:
        of_variable = [f["feature"] for f in self.features if f["variable"] == name]
        return of_variable or [f["feature"] for f in self.features if f["feature_group"] == name]

    def _alias(self, name: str, known: Collection[str]) -> str | None:
        """The target's own name stands for its past."""
        is_target = spelt(name, [self.target or ""]) and "target" in known
        return spelt(name, known) or ("target" if is_target else None)

    def _find(self, name: str, level: str) -> str | None:
        if found := self._alias(name, self.ids(level)):
            return found
        if level == "group":  # A feature stands for its group, if it is alone there.
            feature = self._find(name, "feature")
            alone = {
                f["feature"]: f["feature_group"] for f in self.features if f["group_size"] == 1
            }
            return alone.get(feature)
        whole = self._alias(
            name, {f[key] for f in self.features for key in ("variable", "feature_group")}
        )
        parts = self._features_of(whole) if whole else []
        return parts[0] if len(parts) == 1 else None


def spelt(name: str, known: Collection[str]) -> str | None:
    alike = (
        [name] if name in known else [each for each in known if each.casefold() == name.casefold()]
    )
    return alike[0] if len(alike) == 1 else None
