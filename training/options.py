"""The settings of training and explaining. Light to import, since `--help` reads them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Method = Literal["interventional", "path_dependent", "saabas", "permutation"]


class TrainingOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    method: tuple[Method, ...] = Field(
        ("interventional",),
        min_length=1,
        description="How to explain: interventional, path_dependent, saabas or permutation.",
    )
    budget: int | None = Field(
        None, gt=0, description="Seconds a fit for AutoGluon (default 300) and H2O (no limit)."
    )
    max_models: int | None = Field(
        None, gt=0, description="Most models in a fit of quick (default 22) or H2O (20)."
    )
    preset: str = Field("best_quality", description="AutoGluon's preset.")
    sampled_rows: int | None = Field(
        None, gt=0, description="Rows for slow methods (default 200, and 20 for permutation)."
    )
    interactions: bool = Field(False, description="Also compute exact interactions of pairs.")
    refits: int | None = Field(
        None, ge=0, description="How many variables to refit the best recipe without (default 8)."
    )
    keep_models: bool = Field(False, description="Keep the engines' model files with each result.")
