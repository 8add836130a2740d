"""The `misclass` command: parse the arguments, run a subcommand, report what went wrong."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# Each is a module of this package with `add_arguments(parser)` and `run(args)`. Only the one that
# is asked for is imported, so that `--help` loads nothing heavy.
COMMANDS = {
    "classify": "label each row of a table as g or h",
    "error": "estimate a fixed rule's error rates from a labelled test set",
    "replicate": "replicate both papers and build the report",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"misclass: error: {message}\nSee `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        args = _parser(arguments[:1]).parse_args(arguments)
        return int(args.run(args))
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


def _parser(chosen: list[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="misclass",
        description="Classify a batch drawn from two known populations, and estimate error rates.",
    )
    if chosen == ["--version"]:
        from importlib.metadata import version  # slow to import, so only on request

        number = version("misclass")
    else:
        number = ""
    parser.add_argument("--version", action="version", version=f"misclass {number}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in chosen:
            module = import_module(f"misclass.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _fail(message: str) -> int:
    print(f"misclass: error: {message}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
