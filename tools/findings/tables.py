"""The figures as one table, and as the CSV files under docs/findings: one for each study or experiment."""

from pathlib import Path

import polars as pl

JOIN = "; "  # between the parts of a figure's label
SCHEMA = {
    **dict.fromkeys(["source", "players", "kind", "label", "metric"], pl.String),
    **dict.fromkeys(["estimate", "low", "high"], pl.Float64),
    "deals": pl.Int64,
    **dict.fromkeys(["verdict", "agreement"], pl.String),
}
DECIMALS = 4


def in_schema(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """The frames as one, with exactly the columns of SCHEMA."""
    return pl.concat([pl.DataFrame(schema=SCHEMA), *frames], how="diagonal_relaxed").select(*SCHEMA)


def write(figures: pl.DataFrame, folder: Path) -> None:
    """Write a file for each source."""
    for (source,), rows in figures.partition_by("source", as_dict=True, include_key=False).items():
        rows.with_columns(pl.col(pl.Float64).round(DECIMALS)).write_csv(folder / f"{source}.csv")


def read(folder: Path) -> pl.DataFrame:
    """What `write` wrote."""
    columns = {name: kind for name, kind in SCHEMA.items() if name != "source"}
    files = sorted(folder.glob("*.csv"))
    return in_schema(
        [pl.read_csv(file, schema=columns).with_columns(source=pl.lit(file.stem)) for file in files]
    )
