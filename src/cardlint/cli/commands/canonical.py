"""cardlint canonical: prints the exact bytes to sign."""

import sys
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.sources import Sources
from cardlint.config.load import settings_without_config
from cardlint.config.settings import Options
from cardlint.pipeline.one_card import canonical_forms
from cardlint.workspace.disk import DiskTree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="CARD", help=options.A_CARD)
    parser.add_argument("--form", choices=("spec", "sdk"), default="spec", help="§8.4.1's (default), or the SDKs'")


def run(arguments: Namespace) -> bool:
    settings = settings_without_config(Options())
    given = Sources(arguments, settings, [arguments.source]).document(arguments.source)
    forms = canonical_forms(settings, DiskTree(), given)
    sys.stdout.buffer.write(forms[arguments.form])
    if len(set(forms.values())) > 1:
        print(
            "cardlint: The specification's form and the SDKs' differ for this card, because SDKs strip empty strings, "
            f"lists and objects. This is --form {arguments.form}. Sign both to satisfy every verifier.",
            file=sys.stderr,
        )
    return True
