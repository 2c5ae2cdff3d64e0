name: cardlint for A2A Agent Cards
description: Checks A2A Agent Cards and traffic fixtures, and annotates findings and breaking changes on the pull request.
branding:
  icon: check-square
  color: blue

inputs:
  paths:
    description: Files and folders to check, one a line. Default is the whole working directory.
    default: ""
  working-directory:
    description: The folder to run in, from the workspace. Give actions/checkout's path here, if it has one.
    default: ""
  base:
    description: A commit, branch or tag to compare with. Default is the event's own base.
    default: ""
  config:
    description: The config file. Default is the nearest .cardlint.toml or pyproject.toml.
    default: ""
  fail-on:
    description: The lowest level that fails the step (error, warning or note). Default is the config's, else error.
    default: ""
  only-new:
    description: Hide findings that the base has too.
    default: "false"
  all-files:
    description: Check every file, not only those that changed.
    default: "false"
  jwks:
    description: A file of public keys with which to verify signatures.
    default: ""
  require-signature:
    description: A card with no signature is an error.
    default: "false"
  probe:
    description: URLs of running agents to hold to their cards, one a line. An earlier step starts the servers.
    default: ""
  token:
    description: Fetches the base, and posts the check run, the comment and suggestions if it may. Empty turns the API off.
    default: ${{ github.token }}
  comment:
    description: Keep one short comment with the verdict on the pull request.
    default: "false"
  suggest:
    description: Post each fixable finding inside the pull request's diff as a one-click suggestion.
    default: "false"
  sarif-file:
    description: Also write the findings of every file to this file as SARIF, for code scanning.
    default: ""

outputs:
  errors:
    description: The number of errors, breaking changes that are not accepted among them.
    value: ${{ steps.cardlint.outputs.errors }}
  warnings:
    description: The number of warnings, risky changes among them.
    value: ${{ steps.cardlint.outputs.warnings }}
  notes:
    description: The number of notes, compatible and accepted changes among them.
    value: ${{ steps.cardlint.outputs.notes }}
  breaking:
    description: true if any change is breaking, accepted or not.
    value: ${{ steps.cardlint.outputs.breaking }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.cardlint.outputs.report }}

runs:
  using: composite
  steps:
    - id: cardlint
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        CARDLINT_PATHS: ${{ inputs.paths }}
        CARDLINT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        CARDLINT_BASE: ${{ inputs.base }}
        CARDLINT_CONFIG: ${{ inputs.config }}
        CARDLINT_FAIL_ON: ${{ inputs.fail-on }}
        CARDLINT_ONLY_NEW: ${{ inputs.only-new }}
        CARDLINT_ALL_FILES: ${{ inputs.all-files }}
        CARDLINT_JWKS: ${{ inputs.jwks }}
        CARDLINT_REQUIRE_SIGNATURE: ${{ inputs.require-signature }}
        CARDLINT_PROBE: ${{ inputs.probe }}
        CARDLINT_TOKEN: ${{ inputs.token }}
        CARDLINT_COMMENT: ${{ inputs.comment }}
        CARDLINT_SUGGEST: ${{ inputs.suggest }}
        CARDLINT_SARIF_FILE: ${{ inputs.sarif-file }}
