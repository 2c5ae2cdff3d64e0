"""Says where and why a text is not YAML."""

import re

import yaml

from cardlint.model.document import ReadError
from cardlint.syntax.limits import TOO_DEEP

TEMPLATE = "it has a template's {{ or {% outside quotes. Quote the value, or check the rendered file"

# What may be on the line where the parser gave up, and what to say about it.
_CAUSES = {
    r"^ *\t": "a tab indents this line. Indent with spaces",
    r"^```": "this is a Markdown code fence. Remove it, and keep only the YAML",
    r"^(?:<{7}|={7}|>{7})": "this is a merge conflict marker. Resolve the conflict",
    r"(?:^|:|-)\s*\{[{%]": TEMPLATE,
    r"(?:^|:)[ ]*[\xa0\u2000-\u200a\u3000]": "this line has a Unicode space in place of a plain one. Use a plain space",
}
# The start of the parser's own words, and ours.
_PROBLEMS = {
    "mapping values are not allowed": 'there is a ": " inside a value, or this line is indented too far. '
    "Quote the value, or line the key up with the others",
    "did not find expected key": "this does not line up with the keys before it. Check its indentation and quotes",
    "found unexpected end of stream": "a quoted string never ends. Add its closing quote",
    "could not find expected ':'": 'a key has no ": " after it. Add the colon and the space',
}


def not_yaml(problem: str, *, offset: int) -> ReadError:
    return ReadError(kind="yaml", message=f"This is not valid YAML: {problem}.", offset=offset)


def explain(text: str, error: yaml.YAMLError) -> ReadError:
    if not isinstance(error, yaml.MarkedYAMLError):
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        return not_yaml("it has a control character. Remove it", offset=control.start() if control else 0)
    problem = error.problem or "its syntax is wrong"
    # A key or a string that never ends is noticed late, and the mistake is where it starts.
    is_noticed_late = problem.startswith(("could not find expected", "found unexpected end"))
    mark = error.context_mark if is_noticed_late else error.problem_mark
    offset = mark.index if mark else 0
    if "nesting depth" in problem:  # The scanner reads ahead, so it may meet its own limit before we meet ours.
        return ReadError(kind="limit", message=TOO_DEEP, offset=offset)
    line = text[text.rfind("\n", 0, offset) + 1 : offset + 200].partition("\n")[0][:1000]
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, line):
            return not_yaml(cause, offset=offset)
    plain_words = next((words for start, words in _PROBLEMS.items() if problem.startswith(start)), problem)
    return not_yaml(plain_words, offset=offset)
