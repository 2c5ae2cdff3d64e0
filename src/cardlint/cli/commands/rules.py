"""cardlint rules: lists the rules, or explains one."""

import sys
from argparse import ArgumentParser, Namespace

from cardlint.diff.kinds import KINDS
from cardlint.reports import reference
from cardlint.rules.catalog import all_rules, find_rule


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="ID", help="a rule, or a kind of change")


def run(arguments: Namespace) -> bool:
    if not arguments.rule:
        sys.stdout.writelines(reference.listing(all_rules().values()))
    elif arguments.rule in KINDS:
        sys.stdout.writelines(reference.kind_of_change(arguments.rule, KINDS[arguments.rule]))
    else:
        sys.stdout.writelines(reference.rule_as_text(find_rule(arguments.rule)))
    return True
