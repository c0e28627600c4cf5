"""The sizes past which a study is refused, before it fills the memory."""

from rashomon_lab.ingest.errors import InputError

LIMITS = {
    "rows": (50_000_000, "Keep fewer series or a shorter period, or use a coarser time step."),
    "bytes of text": (8_000_000_000, "Save the table as Parquet."),
    "series": (1_000_000, "Check --id, or keep the largest with --largest."),
    "features": (2_000, "Leave columns out with --ignore, or add --wide if each is a series."),
    "feature values": (2_000_000_000, "Use fewer features, or fewer series with --largest."),
}


def enforce(what: str, count: int) -> None:
    limit, advice = LIMITS[what]
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {advice}")
