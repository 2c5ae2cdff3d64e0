"""cardlint action: what action.yml runs. It takes its inputs from the environment."""

from argparse import ArgumentParser, Namespace

from cardlint.github.action import run_action


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(arguments: Namespace) -> bool:
    return run_action()
