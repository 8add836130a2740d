import re
from pathlib import Path

from misclass.replication.ledger import read_ledger

ROOT = Path(__file__).parents[2]


def test_the_manual_lists_every_error_of_the_ledger_and_no_other():
    ledger = read_ledger(sorted((ROOT / "workflow" / "claims").glob("*.yaml")))
    page = (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
    rows = "".join(line for line in page.splitlines() if line.startswith("|"))
    listed = set(re.findall(r"`([\w.]+)`", rows))
    assert listed >= {claim.id for claim in ledger.claims if claim.error}
    assert listed <= {claim.id for claim in ledger.claims if claim.expected == "refuted"}
