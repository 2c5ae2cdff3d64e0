"""Verification and canonical forms, held to a2a-sdk's signer and verifier."""

import json
import re
import subprocess
import sys

import pytest
from a2a.types import AgentCard
from a2a.utils.signing import create_agent_card_signer, create_signature_verifier
from google.protobuf.json_format import MessageToDict, ParseDict
from joserfc import jwk, jws

from cardlint.spec.jws import encode
from kit import BEARER, CARD, GONE, ROOT, card, changed, full_card, requires, signature

RSA = jwk.RSAKey.generate_key(2048, {"kid": "k"})
KEYS = {
    "ES256": jwk.ECKey.generate_key("P-256", {"kid": "k"}),
    "ES512": jwk.ECKey.generate_key("P-521", {"kid": "k"}),
    "EdDSA": jwk.OKPKey.generate_key("Ed25519", {"kid": "k"}),
    "RS256": RSA,
    "PS384": RSA,
}
VERIFY = ("check", "--jwks", "keys.jwks")
PLAIN = changed(full_card(), {"description": "물때 🌊", "securityRequirements/1": GONE})
UNSCOPED = card({"securitySchemes": {"a": BEARER}, "securityRequirements": [requires(a=[])]})


def signed_by_the_sdk(content, algorithm="ES256", **header):
    sign = create_agent_card_signer(
        KEYS[algorithm].as_pem(private=True), {"alg": algorithm, "typ": "JOSE", "kid": "k"} | header
    )
    return MessageToDict(sign(ParseDict(content, AgentCard())))


def with_keys(project, content, algorithm="ES256"):
    return project.write({CARD: content, "keys.jwks": {"keys": [KEYS[algorithm].as_dict(private=False)]}})


@pytest.mark.parametrize("algorithm", KEYS)
def test_what_the_sdk_signs_verifies_until_it_changes(project, algorithm):
    signed = signed_by_the_sdk(PLAIN, algorithm)
    assert with_keys(project, json.dumps(signed, sort_keys=True), algorithm).found(*VERIFY) == []
    assert project.write({CARD: signed | {"name": "Other"}}).found(*VERIFY) == ["signature-invalid /signatures/0"]


def test_one_signature_that_verifies_is_enough(project):
    retired = signed_by_the_sdk(PLAIN, "RS256", kid="retired")
    assert with_keys(project, retired).found(*VERIFY) == ["signature-unknown-key /signatures/0"]
    assert with_keys(project, signed_by_the_sdk(retired)).found(*VERIFY) == []


def test_the_sdk_verifies_a_signature_over_our_bytes_and_both_forms_silence_the_warning(project):
    signatures = []
    for form, findings in (("sdk", ["signature-forms-differ /signatures/0"]), ("spec", [])):
        _, payload, err = project.write({CARD: UNSCOPED}).run("canonical", CARD, "--form", form)
        assert "differ" in err
        protected, _, value = jws.serialize_compact(
            {"alg": "ES256", "typ": "JOSE", "kid": "k"}, payload, KEYS["ES256"]
        ).split(".")
        signatures.append({"protected": protected, "signature": value})
        signed = UNSCOPED | {"signatures": signatures}
        create_signature_verifier(lambda *_: KEYS["ES256"].as_pem(private=False), ["ES256"])(
            ParseDict(signed, AgentCard())
        )
        assert with_keys(project, signed).found(*VERIFY) == findings


def test_the_worked_example_of_section_8_4_1(project):
    """A required field and an optional one that is set stay at their defaults. Any other default goes."""
    flags = {"streaming": False, "pushNotifications": False}
    project.write(
        {CARD: {"name": "Example Agent", "description": "", "capabilities": flags | {"extensions": []}, "skills": []}}
    )
    kept = {"name": "Example Agent", "description": "", "capabilities": flags, "skills": []}
    assert project.run("canonical", CARD).out == json.dumps(kept, sort_keys=True, separators=(",", ":"))


@pytest.mark.parametrize(
    "keys",
    [
        {"keys": [KEYS["ES256"].as_dict(private=True)]},
        {"kty": "oct", "k": "c2VjcmV0"},
        {"keys": []},
        {"keys": [{"kty": "EC"}]},
        "{",
    ],
)
def test_a_key_set_that_is_private_or_broken_is_refused(project, keys):
    code, out, err = project.write({CARD: card(), "keys.jwks": keys}).run(*VERIFY)
    assert (code, out, "keys.jwks" in err) == (2, "", True)
    assert KEYS["ES256"].as_dict(private=True)["d"] not in err


@pytest.mark.parametrize(
    ("header", "rule"),
    [
        ([], "signature-header"),
        ({"alg": "none", "typ": "JOSE", "kid": "k"}, "signature-header"),
        ({"alg": "RS256", "typ": "JOSE", "kid": "k"}, "signature-length"),
        ({"alg": "EdDSA", "typ": "JOSE", "kid": "k"}, "signature-unknown-key"),
        ({"alg": "ES256", "typ": "JOSE", "kid": "k", "crit": ["b64"]}, "signature-invalid"),
    ],
)
def test_a_header_that_cannot_verify_is_one_error(project, header, rule):
    with_keys(
        project, card({"signatures": [{"protected": encode(json.dumps(header).encode()), "signature": "A" * 86}]})
    )
    assert [finding["rule"] for finding in project.findings(*VERIFY)] == [rule]


def test_jku_is_never_fetched(project, serve):
    asked = []
    url = serve(lambda *request: asked.append(request))
    with_keys(project, signed_by_the_sdk(PLAIN, kid="other", jku=f"{url}/keys"))
    assert (project.found(*VERIFY), asked) == (["signature-header /signatures/0/protected"], [])


def test_a_run_imports_only_what_it_uses(project):
    with_keys(project, signed_by_the_sdk(PLAIN))
    script = "import sys; from cardlint.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"

    def loaded(*words):
        modules = subprocess.check_output([sys.executable, "-c", script, *words], cwd=project.folder, text=True).split()
        return {"joserfc", "rfc8785", "cryptography", "git", "yaml", "jsonschema"}.intersection(modules)

    assert (loaded("check"), loaded(*VERIFY)) == (set(), {"joserfc", "rfc8785", "cryptography"})


def levels_and_rules(project, *words):
    return [(finding["level"], finding["rule"]) for finding in project.findings(*words)]


def test_a_required_signature_that_no_key_verified_gets_a_note(project):
    project.write({CARD: card({"signatures": [signature()]})})
    assert levels_and_rules(project, "check") == []
    assert levels_and_rules(project, "check", "--require-signature") == [("note", "not-checked")]
    with_keys(project, signed_by_the_sdk(PLAIN))
    assert levels_and_rules(project, *VERIFY, "--require-signature") == []
    project.write({CARD: card()})
    assert levels_and_rules(project, "check", "--require-signature") == [("error", "signature-required")]


@pytest.mark.parametrize(
    ("signatures", "expected"),
    [
        ([], []),
        ([signature()], ["signature-forms-differ /signatures/0"]),
        ([signature(), signature()], []),
        ([signature() | {"signature": "AAAA"}], ["signature-length /signatures/0/signature"]),
    ],
)
def test_one_signature_cannot_cover_two_forms_and_that_needs_no_key(project, signatures, expected):
    assert project.write({CARD: UNSCOPED | {"signatures": signatures}}).found() == expected


def test_nothing_is_verified_over_a_placeholder_until_it_is_filled(project):
    with_keys(project, signed_by_the_sdk(PLAIN) | {"version": "${VERSION}"})
    assert levels_and_rules(project, *VERIFY) == [("warning", "template-value"), ("note", "not-checked")]
    project.write({".cardlint.toml": f'[vars]\nVERSION = "{PLAIN["version"]}"\n'})
    assert levels_and_rules(project, *VERIFY) == []


def test_a_signature_in_code_is_checked_for_shape_only(project):
    with_keys(project, card()).write({"card.py": f"CARD = {UNSCOPED | {'signatures': [signature()]}!r}\n"})
    assert levels_and_rules(project, *VERIFY, "--require-signature", "card.py") == [("note", "not-checked")]
    project.write({"card.py": f"CARD = {card({'signatures': [signature() | {'signature': 'AAAA'}]})!r}\n"})
    assert project.found("check", "card.py") == ["signature-length /signatures/0/signature"]


def block_of_the_manual(language):
    page = (ROOT / "docs/signatures.md").read_text(encoding="utf-8")
    return re.search(rf"(?s)```{language}\n(.*?)```", page)[1]


@pytest.mark.parametrize(("content", "count"), [(PLAIN, 1), (UNSCOPED, 2)])
def test_the_manuals_recipe_satisfies_the_sdk_and_the_specification(project, content, count):
    recipe = {}
    exec(block_of_the_manual("python"), recipe)
    key = jwk.OKPKey.generate_key("Ed25519", {"kid": "2027-01"})
    project.write({CARD: content, "keys.jwks": key.as_dict(private=False)})

    recipe["sign_card"](project.folder / CARD, key.private_key.sign)

    signed = json.loads(project.read())
    assert len(signed["signatures"]) == count
    create_signature_verifier(lambda *_: key.as_pem(private=False), ["EdDSA"])(ParseDict(signed, AgentCard()))
    assert project.findings(*block_of_the_manual("sh").split()[1:]) == []
