"""The claims that a user asks about, and the answer to them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from rashomon_lab.reports.wording import say
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.sets import SetKey

Names: TypeAlias = str | Sequence[str]


@dataclass(frozen=True)
class Claim:
    kind: str
    subject: str
    segment: str
    engine: str
    method: str
    eps: float
    holds: bool
    support: float | None
    objection: str | None
    message: str
    name: str | None = None
    """The one that it was signed under."""


@dataclass(frozen=True)
class Answer:
    claims: list[Claim]
    """Each claim, under each engine."""

    @property
    def holds(self) -> bool:
        return all(claim.holds for claim in self.claims)

    @property
    def message(self) -> str:
        lines = (f"{c.engine}, {c.method}, ε = {c.eps:g}: {c.message}" for c in self.claims)
        return "\n".join([say("check_holds" if self.holds else "check_fails"), *lines])

    def __bool__(self) -> bool:
        return self.holds

    def as_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, "claims": [asdict(claim) for claim in self.claims]}


@dataclass(frozen=True)
class Request:
    """The claims of one call, as the user spelt them."""

    top: Names = ()
    ordered: bool = False
    groups: bool = False
    among: Names = ()
    raises: Names = ()
    lowers: Names = ()
    needs: Names = ()
    interacts: Names | Sequence[Names] = ()
    where: str | Mapping[str, Any] | None = None
    steady: bool = False

    def __post_init__(self) -> None:
        if not self.top and (self.among or self.ordered):
            raise RequestError(
                "--among and --ordered go with --top. Name one or more features there."
            )
        if self.where and (self.needs or self.steady):
            raise RequestError("--needs and --steady are about whole models, and take no --where.")

    def __bool__(self) -> bool:
        return any((self.top, self.raises, self.lowers, self.needs, self.interacts, self.steady))

    @property
    def pairs(self) -> list[list[str]]:
        given = listed(self.interacts)
        pairs = [given] if given and isinstance(given[0], str) else [listed(p) for p in given]
        if any(len(pair) != 2 for pair in pairs):
            raise RequestError("--interacts takes two features, as in --interacts price,promo.")
        return pairs


def split_request(given: Mapping[str, Any]) -> tuple[Request, dict[str, Any]]:
    """The claims among some keywords, and the view."""
    claims = {name: value for name, value in given.items() if name not in SetKey._fields}
    return Request(**claims), {name: given[name] for name in given.keys() - claims.keys()}


def listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) else list(names or ())
