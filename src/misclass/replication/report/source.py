"""The report's Typst source, from the templates and the findings."""

from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from os.path import commonprefix
from pathlib import Path
from typing import Any

from markupsafe import Markup

from misclass.replication.findings import Findings
from misclass.replication.report.markup import environment

# An id starts with the name of the paper, or the table, that the statement comes from.
_PAPERS = {
    "Shapiro (1974)": ("shapiro.",),
    "Sorum and Buehler (1968)": ("sorum_buehler.", "table1."),
}


def by_paper(ids: Iterable[str]) -> dict[str, list[str]]:
    """Group ids by their paper, in the report's order.

    >>> by_paper(["mine.a", "shapiro.lemma1"])
    {'Shapiro (1974)': ['shapiro.lemma1'], 'Beyond the papers': ['mine.a']}
    """
    groups: dict[str, list[str]] = {paper: [] for paper in _PAPERS}
    for id in ids:
        papers = (paper for paper, prefixes in _PAPERS.items() if id.startswith(prefixes))
        groups.setdefault(next(papers, "Beyond the papers"), []).append(id)
    return {paper: group for paper, group in groups.items() if group}


def common_stem(names: list[str]) -> str:
    """The dotted parts with which all the names begin.

    >>> common_stem(["rate.step1", "rate.step2"])
    'rate.'
    """
    return "".join(commonprefix(names).rpartition(".")[:2])  # noqa: RUF071 (these are not paths)


def claim_context(findings: Findings) -> dict[str, Any]:
    """What templates may ask about the claims. A claim that the ledger lacks is an error."""
    claims = {row.claim.id: row for row in findings.claims}
    return {
        "claims": claims,
        "by_paper": by_paper,
        "common_stem": common_stem,
        "counts": Counter(row.verdict for row in findings.claims),
        "reproduced": lambda *ids: all(claims[id].verdict == "reproduced" for id in ids),
        "refuted": lambda *ids: all(claims[id].verdict == "refuted" for id in ids),
        "ran": lambda *ids: all(claims[id].verdict != "not run" for id in ids),
        "matching": lambda pattern: [id for id in claims if fnmatchcase(id, pattern)],
    }


def study_context(findings: Findings, study: str) -> dict[str, Any]:
    """What a study's own section sees, with no level for models where the study has none."""
    studies = {name: found.get("", found) for name, found in findings.evidence.items() if found}
    return {
        "study": study,
        "studies": studies,
        "evidence": studies.get(study),
        "settings": findings.config.studies.get(study),
        "has_figure": lambda name, study=study: name in findings.figures.get(study, {}),
    }


def source(findings: Findings, templates: Path) -> str:
    """Fill in ``report.typ``, and the sections that it asks for."""
    jinja = environment(templates)
    shown: set[str] = set()

    def first_showing(id: str) -> bool:
        """Whether a claim still needs its anchor. The appendix shows those that no section did."""
        new = id not in shown
        shown.add(id)
        return new

    def section(name: str, study: str = "") -> Markup:
        """A template with the macros and its study's evidence; nothing if the study did not run."""
        if study and not findings.evidence.get(study):
            return Markup()
        context = common | study_context(findings, study)
        for macros in ("macros/exhibits.typ", "macros/claims.typ"):
            module = vars(jinja.get_template(macros).make_module(context))
            context |= {key: macro for key, macro in module.items() if not key.startswith("_")}
        return Markup(jinja.get_template(name).render(context))

    common = claim_context(findings) | {
        "findings": findings,
        "config": findings.config,
        "models": findings.config.models,
        "section": section,
        "shown": shown,
        # The number of each reason for a margin, filled in as the minor claims cite them.
        "reasons": {},
        "first_showing": first_showing,
    }
    return str(section("report.typ"))
