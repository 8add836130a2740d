"""Sorum and Buehler's Table 1, on the config's grid."""

from itertools import product
from pathlib import Path

import numpy as np

from misclass.error.variances import error_variances
from misclass.replication.artifacts import TABLE1, TABLE1_EVIDENCE, write_csv, write_evidence
from misclass.replication.evidence import Evidence
from misclass.replication.montecarlo import exact

_COLUMNS = ("var_count", "var_umvu", "bound")


def table1(m: list[int], c: list[float]) -> None:
    """Write the table at full precision, and its cells as evidence."""
    grid = list(product(m, c))
    found = error_variances(np.tile(c, len(m)), np.repeat(m, len(c)))
    values = np.column_stack([found.count, found.umvu, found.bound]).tolist()
    rows = [
        dict(zip(("m", "c", *_COLUMNS), (*point, *cells), strict=True))
        for point, cells in zip(grid, values, strict=True)
    ]
    measurements = {
        f"m{row['m']}.c{row['c']}.{column}": exact(row[column])
        for row in rows
        for column in _COLUMNS
    }
    write_csv(Path(TABLE1), ("m", "c", *_COLUMNS), rows)
    write_evidence(Path(TABLE1_EVIDENCE), Evidence(measurements, {"rows": rows}))
