"""The arguments of `misclass classify` and `misclass error`. Nothing heavy is imported here."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

lazy from misclass.tables.table import Layout


def add_classify(parser: ArgumentParser) -> None:
    """Declare the arguments of `misclass classify`."""
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, Parquet or xlsx; - is standard input")
    add("--column", required=True, metavar="NAME", help="the column to classify by")
    add(
        "--by",
        action="append",
        default=[],
        metavar="NAME",
        help="a column that splits the rows into batches, each with its θ; may be repeated",
    )

    add = parser.add_argument_group("what you know (choose one)").add_argument
    add("--g", metavar="DIST", help='with --h, both distributions, as in scipy.stats: "norm(2,1)"')
    add(
        "--h", metavar="DIST", help='alone, only the null: "norm(0,1)", or empirical to estimate it'
    )
    families = ["normal", "poisson", "exponential"]
    add("--family", choices=families, help="only their family; g is the lower component")
    add("--reference", metavar="FILE", help="labelled scores of both classes")
    add(
        "--as",
        dest="scale",
        choices=["log-ratio", "ratio", "probability", "p-value"],
        help="that the column is log g/h, g/h, a probability of g, or a p-value under h",
    )

    add = parser.add_argument_group("details of that choice").add_argument
    sides = ["two-sided", "less", "greater"]
    add("--alternative", choices=sides, help="with only the null: the side of it where g lies")
    add("--sigma", type=_positive, metavar="S", help="with normal: the common SD, if truly known")
    add("--calibrated", action="store_true", help="vouch for probabilities, with no reference")
    add("--train-prior", type=_share, metavar="P", help="with --calibrated: g's share in training")
    add("--reference-score", metavar="NAME", help="the reference's scores (default: as --column)")
    add("--reference-label", metavar="NAME", help="the reference's true labels (default: label)")
    add("--positive", metavar="LABEL", help="the reference's label for g (default: 1, true or yes)")

    add = parser.add_argument_group("the rule").add_argument
    rules = ["exact", "expansion", "newton", "plugin"]
    add("--rule", choices=rules, default="exact", help="default: exact")
    add(
        "--prior",
        metavar="PRIOR",
        help='for θ: "beta(2,6)", a known value such as 0.3, or weighted values such as '
        "0.1:3,0.5:1 (default: uniform)",
    )
    add(
        "--costs",
        nargs=2,
        type=_positive,
        default=(1.0, 1.0),
        metavar=("FALSE_G", "FALSE_H"),
        help="of labelling an h as g, and a g as h (default: 1 1)",
    )
    add("--fdr", type=_share, metavar="P", help="label by q-value, at this false discovery rate")
    add("--allow-misfit", action="store_true", help="go on even if the model clearly does not fit")

    add = parser.add_argument_group("output").add_argument
    add("--out", metavar="FILE", help="the labelled table, by its extension; - is standard output")
    add("--prefix", default="", metavar="TEXT", help="put before the added columns' names")
    add("--verbatim", action="store_true", help="write cells as read, even those like formulas")
    add("--plot", metavar="FILE", help="draw the data, the cut and θ's posterior (png, svg or pdf)")
    _add_shared(parser, missing="keep rows with no number, unlabelled")


def add_error(parser: ArgumentParser) -> None:
    """Declare the arguments of `misclass error`."""
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, Parquet or xlsx; - is standard input")
    add("--score", required=True, metavar="NAME", help="the column of the classifier's scores")
    add("--label", required=True, metavar="NAME", help="the column of true labels")
    add("--threshold", type=_number, metavar="T", help="a higher score says positive (default: 0)")
    add("--positive", metavar="LABEL", help="the positive class (default: 1, true or yes)")
    add("--low-is-positive", action="store_true", help="a score below T says positive")
    add("--assume-normal", action="store_true", help="assert normal scores: adds the UMVU estimate")
    add("--sigma", type=_positive, metavar="S", help="assert normal scores with this known SD")
    _add_shared(parser, missing="leave out rows with no score or no label")


def _add_shared(parser: ArgumentParser, missing: str) -> None:
    add = parser.add_argument
    add("--level", type=_share, default=0.95, metavar="P", help="of intervals (default: 0.95)")
    add("--json", action="store_true", help="print the summary as JSON")
    add = parser.add_argument_group("reading the file").add_argument
    add("--keep-missing", action="store_true", help=missing)
    add("--format", choices=["csv", "tsv", "parquet", "xlsx"], help="default: by its extension")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first visible one)")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    add("--separator", type=_separator, metavar="CHAR", help="default: , ; | tab or spaces")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: as found)")
    add("--quotes", choices=["enclose", "literal"], help="whether they enclose cells, or are text")
    add("--row-names", choices=["yes", "no"], help="whether rows start with a name, as R's do")


def layout_of(args: Namespace, keep_blank: bool = False) -> Layout:
    """What the options say about the main file."""
    stated = args.format, args.encoding, args.separator, args.sheet, args.quotes, args.row_names
    return Layout(*stated, keep_blank)


def check_classify(args: Namespace) -> None:
    """Refuse options that leave the column's meaning open, or that would have no effect."""
    raw = args.g is not None or args.h is not None
    null = (raw and args.g is None) or args.scale == "p-value"
    unchecked = args.scale == "probability" and not args.reference
    faults = {
        "say what you know: --reference for labelled scores, --g and --h for both distributions,\n"
        "--h or --as p-value for the null alone, --family, or --as log-ratio or --as ratio": not (
            args.scale or raw or args.reference or args.family
        ),
        "--g needs --h": args.g is not None and args.h is None,
        "--h empirical does not go with --g: it learns both from the batch": (
            args.g is not None and is_empirical(args.h)
        ),
        "--g and --h do not go with --as, --reference or --family": (
            raw and (args.scale or args.reference or args.family)
        ),
        "--family does not go with --as or --reference": (
            args.family and (args.scale or args.reference)
        ),
        "--as p-value does not go with --reference": null and args.reference,
        "few classifiers are calibrated well enough for θ, and nothing in a batch can show it.\n"
        "Pass --reference with labelled scores, or --calibrated and --train-prior to vouch.": (
            unchecked and not args.calibrated
        ),
        "--calibrated goes only with --as probability, and not with --reference": (
            args.calibrated and not unchecked
        ),
        "--as probability needs --train-prior, the share of g in the training data": (
            unchecked and not args.train_prior
        ),
        "--train-prior goes only with --as probability, and not with --reference": (
            args.train_prior and not unchecked
        ),
        "--sigma goes only with --family normal": args.sigma and args.family != "normal",
        "--alternative goes only with --h alone, or --as p-value": args.alternative and not null,
        "--prior does not go with only a null, which cannot identify θ": null and args.prior,
        '--family takes only a beta as its --prior, such as "beta(2,6)"': (
            args.family and args.prior and not re.match(r"\s*(uniform\s*$|beta)", args.prior, re.I)
        ),
        "--rule needs both g and h, or their ratio": args.rule != "exact" and (null or args.family),
        "--fdr and --costs both set the labels: choose one": args.fdr and "costs" in args.given,
        "--reference-score, --reference-label and --positive need --reference": (
            not args.reference and (args.reference_score or args.reference_label or args.positive)
        ),
        "--rule newton needs --g and --h, for the moment estimate that it starts from": (
            args.rule == "newton" and not raw
        ),
        "--rule plugin uses no --prior": args.rule == "plugin" and args.prior,
        "--json and --out - would share standard output": args.json and args.out == "-",
        "only one of FILE and --reference can be standard input": (
            args.file == args.reference == "-"
        ),
        "--out, --plot, --by, --prior, --g and --h cannot be empty": (
            "" in (args.out, args.plot, *args.by, args.prior, args.g, args.h)
        ),
    }
    for message, found in faults.items():
        if found:
            raise ValueError(message)


def is_empirical(h: str | None) -> bool:
    """Whether `--h` asks for the null to be estimated."""
    return h is not None and h.strip().lower() == "empirical"


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ArgumentTypeError(f"{text!r} is not a number such as 0.5")
    return value


def _positive(text: str) -> float:
    if (value := _number(text)) <= 0:
        raise ArgumentTypeError(f"{text} is not positive")
    return value


def _share(text: str) -> float:
    if not 0 < (value := _number(text)) < 1:
        raise ArgumentTypeError(f"{text} is not strictly between 0 and 1")
    return value


def _separator(text: str) -> str:
    character = "\t" if text in ("tab", r"\t") else text
    if len(character) != 1 or character in '"\r\n':
        raise ArgumentTypeError(f"{text!r} is not one character, or the word tab")
    return character
