"""The `misclass` command: parse the arguments, run a subcommand, report what went wrong."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn
lazy from importlib.metadata import version

from misclass.cli import options, replicate

# Each is a module of this package with a `run(args)`, imported only once the arguments are parsed,
# so that `--help` loads nothing heavy.
COMMANDS = {
    "classify": ("label each row of a table as g or h", options.add_classify),
    "error": ("estimate a fixed rule's error rates from a labelled test set", options.add_error),
    "replicate": ("replicate both papers and build the report", replicate.add_arguments),
}


class _Once(argparse.Action):
    """Store an option's value. argparse itself would let a repeat replace it without a word."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        args: argparse.Namespace,
        value: Any,
        option_string: str | None = None,
    ) -> None:
        given = vars(args).setdefault("given", set())
        if self.dest in given:
            raise argparse.ArgumentError(self, "is given more than once")
        given.add(self.dest)
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"misclass: error: {message}\nSee `{self.prog} --help`.\n")


def script() -> NoReturn:
    """Be the whole process, and so spare it a fifth of the time for a million rows."""
    # Idle BLAS threads spin on the cores that Arrow needs, and no product here is large.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The collector would otherwise walk every imported module, at the start and again at the end.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that has no θ must not lose the whole summary.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left early, as `head` does. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="misclass",
        description="Classify a batch drawn from two known populations, and estimate error rates.",
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for name, (summary, add_arguments) in COMMANDS.items():
        description = f"{summary.capitalize()}."
        add_arguments(commands.add_parser(name, help=summary, description=description))
    return parser


def _run(argv: Sequence[str] | None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.version:
        print("misclass", version("misclass"))
        return 0
    if args.command is None:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    status = int(import_module(f"misclass.cli.{args.command}").run(args))
    sys.stdout.flush()
    return status


def _fail(message: str) -> int:
    print(f"misclass: error: {message}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    script()
