# These run the tools of the active environment: pip install -e ".[dev]"
repos:
  - repo: local
    hooks:
      - id: cardlint
        name: cardlint
        entry: cardlint hook --config examples/expected.toml
        language: system
        always_run: true
        require_serial: true
        verbose: true
      - id: ruff
        name: ruff
        entry: ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
