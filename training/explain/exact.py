"""Exact Shapley values of the models that have them: sums of trees, and linear ones."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.explain.convert import converter, from_sklearn, is_classifier, unwrap
from rashomon_lab.training.explain.convert.steps import transform, variables_after, with_names
from rashomon_lab.training.explain.kernel.interventional import explain_trees
from rashomon_lab.training.explain.kernel.nodes import predict_trees
from rashomon_lab.training.explain.kernel.path_dependent import explain_paths
from rashomon_lab.training.explain.linear import Linear
from rashomon_lab.training.explain.trees import Trees

FLOAT64_ROUNDING = 1e-11
"""As a part of the size of the terms. It covers the library's sums and the kernel's."""


@dataclass(frozen=True)
class Restated:
    """A model as a sum of trees or of linear terms, with the tables as that sum reads them."""

    terms: Trees | Linear
    X: np.ndarray
    background: np.ndarray | None
    """None for path-dependent values."""
    variables: np.ndarray
    """For each column here, the column of the original tables that it was made from."""
    width: int
    """Of the original tables."""

    def values(self, cores: int, pairs: bool = False) -> Attribution:
        terms, X, background = self.terms, self.X, self.background
        if isinstance(terms, Trees):
            grouping = (self.variables, self.width)
            if background is None:
                return explain_paths(terms, X, cores, grouping, pairs)
            return explain_trees(terms, X, background, cores, grouping, pairs)
        if background is None:
            raise NotApplicable("a linear model has no paths")
        each = explain_linear(terms.coefficients, terms.offset, X, background)
        values = each.values @ _membership(self.variables, self.width)
        if pairs:
            values = values[:, :, None] * np.eye(self.width)
        return Attribution(values, each.base_value, True, float32_terms=terms.float32_terms)

    def check(self, result: Attribution, expected: np.ndarray) -> None:
        """Raise NotApplicable unless this gives `expected`, for X and then for the background.

        Values add up whichever way the background is read, so its rows are compared too.
        """
        totals = result.base_value + result.values.reshape(len(self.X), -1).sum(axis=1)
        others = [] if self.background is None else [self.background]
        if isinstance(self.terms, Trees):
            behind = [predict_trees(self.terms, rows) for rows in others]
            size = np.abs(self.terms.value[self.terms.left < 0]).max()
        else:
            behind = [rows @ self.terms.coefficients + self.terms.offset for rows in others]
            weights = np.abs(self.terms.coefficients)
            size = max((np.abs(rows) @ weights).max() for rows in (self.X, *others))
        misses = np.abs(np.concatenate([totals, *behind]) - expected)
        # Roundings add up like a random walk, in steps no larger than the partial sums allow.
        float32_rounding = 2 * float(np.finfo(np.float32).eps) * np.sqrt(result.float32_terms)
        sizes = size + abs(self.terms.offset) + np.abs(expected)
        is_wrong = ~(misses <= sizes * (FLOAT64_ROUNDING + float32_rounding))
        if is_wrong.any():
            raise NotApplicable(
                f"its trees or coefficients miss its own predictions on {is_wrong.sum():,} of "
                f"{len(misses):,} rows, by up to {misses.max():.3g}"
            )


def restate(model: Any, X: Any, background: Any, raw: bool | None = None) -> Restated:
    """Raises NotApplicable for a model that is neither a sum of trees nor linear.

    The output is the margin if `raw`, which is the default for a classifier.
    """
    steps, last = unwrap(model)
    library, width = converter(last), X.shape[1]
    raw = is_classifier(last) if raw is None else raw
    variables = variables_after(steps, np.arange(width))
    convert = from_sklearn.to_linear if from_sklearn.is_linear(last) else library.to_trees
    terms: Trees | Linear = convert(last, raw)
    tables = [transform(steps, with_names(t, steps)) for t in (X, background) if t is not None]
    if tables[0].shape[1] != len(variables):
        raise NotApplicable("the pipeline's columns cannot be traced to those of the table")
    if all(map(sparse.issparse, tables)):
        terms, tables, variables = _narrowed(terms, tables, variables, width)
    X, *others = (library.read(last, table) for table in tables)
    return Restated(terms, X, others[0] if others else None, variables, width)


def _narrowed(
    terms: Trees | Linear, tables: list[Any], variables: np.ndarray, width: int
) -> tuple[Trees | Linear, list[Any], np.ndarray]:
    """The same model on few columns, since an encoder's sparse table may be too wide to fill in."""
    if isinstance(terms, Linear):
        weights = sparse.diags_array(terms.coefficients) @ _membership(variables, width)
        summed = replace(terms, coefficients=np.ones(width))
        return summed, [table @ weights for table in tables], np.arange(width)
    used, feature = np.unique(np.where(terms.left < 0, 0, terms.feature), return_inverse=True)
    return replace(terms, feature=feature), [t.tocsr()[:, used] for t in tables], variables[used]


def _membership(variables: np.ndarray, width: int) -> Any:
    """Columns by variables, with a 1 where the one is made from the other."""
    return sparse.eye_array(width, format="csr")[variables]


def explain_exactly(model: Any, X: Any, background: Any, cores: int) -> Attribution:
    """Of a regressor's prediction, or a classifier's log-odds. Raises NotApplicable.

    With no background the values are path-dependent.
    """
    return restate(model, widened(X), widened(background)).values(cores)


def explain_pairs(model: Any, X: Any, background: Any, cores: int) -> np.ndarray:
    """Interactions of what `explain_exactly` takes: rows by features by features.

    Each pair's index is halved over its two cells, and a feature's line sums to its SHAP value.
    """
    return restate(model, widened(X), widened(background)).values(cores, pairs=True).values


def widened(table: Any) -> Any:
    """A study stores its features in float32, and gives them to pipelines in float64."""
    return table.astype(np.float64) if isinstance(table, np.ndarray) else table


def explain_linear(
    coefficients: np.ndarray, intercept: float, X: np.ndarray, background: np.ndarray
) -> Attribution:
    centre = background.mean(axis=0, dtype=np.float64)
    base_value = float(intercept + centre @ coefficients)
    return Attribution((X - centre) * coefficients, base_value, is_exact=True)
