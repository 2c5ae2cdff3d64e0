"""Joins the command's options and the config into the rules' options for each file."""

import os

from cardlint.model.values import Json, UsageError
from cardlint.model.wording import did_you_mean, quote
from cardlint.pipeline.job import Job
from cardlint.rules.settings import RuleSettings
from cardlint.spec.bundle import own_bundle
from cardlint.spec.card import Client, parse_binding_version, parse_need
from cardlint.syntax.json.parse import parse
from cardlint.workspace.files import name_of

_PUBLISHED = f"{os.sep}.well-known{os.sep}"


def asked_clients(job: Job) -> tuple[Client, ...]:
    """All the --client bindings are one client's. A --client that has no @ names one in the config."""
    known = {client.name: client for client, _ in job.config.clients}
    for name in job.clients:
        if "@" not in name and name not in known:
            advice = did_you_mean(name, known) or " Write a binding and version, such as JSONRPC@1.0."
            raise UsageError(f"The config has no client {quote(name)}.{advice}")
    supports = tuple(parse_binding_version(text) for text in job.clients if text not in known)
    own = [Client("", supports, tuple(map(parse_need, job.needs)))] if supports or job.needs else []
    return (*own, *(known[name] for name in job.clients if name in known))


class Settings:
    def __init__(self, job: Job) -> None:
        self._job, config = job, job.config
        schema, jwks, keys = job.schema or config.schema, job.jwks or config.jwks, None
        if jwks:
            from cardlint.rules.card.verification import KeySet

            keys = KeySet(name_of(jwks), self._json(jwks))
        self._common = RuleSettings(
            checks_as_0_3=(job.protocol or config.protocol) == "0.3",
            bundle=own_bundle(name_of(schema), self._json(schema)) if schema else None,
            wants_schema_errors=job.wants_schema_errors,
            keys=keys,
            require_signature=job.require_signature or config.require_signature,
            clients=asked_clients(job),
        )

    def _json(self, path: str) -> Json:
        try:
            value, faults = parse(self._job.files.read(path).decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise UsageError(f"{name_of(path)} is not UTF-8. Save it as UTF-8.") from None
        if faults:
            raise UsageError(f"{name_of(path)} is not valid JSON. {faults[0].message}")
        return value

    def for_card(self, path: str) -> RuleSettings:
        options, config = self._for_file(path), self._job.config
        if config.clients and not self._job.clients:
            named = (client for client, cards in config.clients if cards is None or path in cards)
            options = options._replace(clients=(*options.clients, *named))
        return options._replace(is_published=True) if _PUBLISHED in path else options

    def for_fixture(self, path: str) -> RuleSettings:
        config = self._job.config
        options = self._for_file(path)._replace(skill=config.setting("skill", path) or "")
        name = None if self._job.clients else config.setting("client", path)
        return options._replace(clients=tuple(c for c, _ in config.clients if c.name == name)) if name else options

    def _for_file(self, path: str) -> RuleSettings:
        protocol = self._job.config.files and not self._job.protocol and self._job.config.setting("protocol", path)
        return self._common._replace(checks_as_0_3=protocol == "0.3") if protocol else self._common
