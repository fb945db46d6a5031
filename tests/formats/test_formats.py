"""A report in, text out: the conclusion first, and text from the repository stays text."""

import json
import re

import jsonschema
import pytest

from repo_doctor import api
from repo_doctor.core.claims import Fact
from repo_doctor.core.evidence import Evidence
from repo_doctor.core.report import Finding, Rejection, Report, Suspect
from repo_doctor.formats import Context, format_names, renderer

HOSTILE = (
    "\x1b[2J\x1b]0;title\x07 \u202e\x9b [bold red]x[/] <script>alert(1)</script> <img src=x> ``` ![i](//e.test/i.png)"
    "\n::error::forged\n ::stop-commands::x ##[error]y"
)
TRACE = 'Traceback (most recent call last):\n  File "a.py", line 2, in half\n    return 1 / n\nZeroDivisionError: x\n'


def hostile_report(task):
    lines = (Evidence("a\x1b[31m<b>.py", 1, 3, HOSTILE, symbol="<i>"),)
    claims = tuple(
        Finding(kind, severity, HOSTILE, lines, "checked", (Fact("calls", '"]-->x<b>'),), "f", HOSTILE)
        for kind, severity in [("secret", "error"), ("crash", "info"), ("flow", "info"), ("call", "info")]
    )
    suspects = (Suspect("b.py", "<i>", 1, 3, 1, HOSTILE, lines),)
    rejected = (Rejection(HOSTILE, HOSTILE),)
    return Report(task=task, status="blocked", claims=claims, suspects=suspects, warnings=(HOSTILE,), rejected=rejected)


@pytest.mark.parametrize("task", ["locate", "review"])
@pytest.mark.parametrize("name", format_names())
def test_no_format_lets_text_act_on_a_terminal_or_a_ci_runner(name, task):
    output = api.render(hostile_report(task), name)
    assert not re.search("[\x07\x1b\x9b\u202e]", output)
    assert not re.search(r"^\s*::(error::forged|stop-commands)", output, re.MULTILINE)
    assert name == "github" or "##[" not in output


def test_json_gives_hostile_text_back_unchanged():
    assert json.loads(api.render(hostile_report("locate"), "json"))["claims"][0]["text"] == HOSTILE


def test_colour_is_ours_alone():
    output = renderer("text")(hostile_report("locate"), Context(colour=True, width=100))
    assert "[bold red]x[/]" in re.sub(r"\x1b\[[\d;]*m", "", output)
    assert "\x1b[2J" not in output and "\x1b[" in output


def test_markdown_renders_no_markup_of_the_repository():
    from markdown_it import MarkdownIt

    page = MarkdownIt().render(api.render(hostile_report("locate"), "markdown"))
    assert set(re.findall(r"<(\w+)", page)) <= {"p", "strong", "h3", "pre", "code", "ol", "ul", "li", "blockquote"}
    assert "&lt;script&gt;" in page


def test_a_call_path_is_a_tree_and_a_diagram():
    def call(caller, callee, line):
        site = Evidence("a.py", line, line, f"{callee}()", symbol=caller)
        return Finding("call", "info", f"`{caller}` calls `{callee}`.", (site,), "checked", (Fact("calls", callee),))

    calls = (call("main", "load", 2), call("Store.load", "parse", 7), call("main", "save", 3))
    report = Report(task="explain", status="answered", claims=calls)
    assert api.render(report) == "Call path\n  main\n  ├─ load  a.py:2\n  │  └─ parse  a.py:7\n  └─ save  a.py:3\n"
    assert '  n0 --> n1["load"]\n  n1 --> n2["parse"]\n  n0 --> n3["save"]\n' in api.render(report, "markdown")


def test_html_shows_the_lines_of_one_definition_together_and_in_order():
    lines = tuple(Evidence("a.py", line, line, f"    step{line}()", symbol="run") for line in (8, 3, 4))
    page = api.render(
        Report(task="explain", status="answered", claims=(Finding("answer", "info", "So.", lines, "checked"),)), "html"
    )
    assert (page.count("<figure>"), re.findall(r'data-line="(\S+)"', page)) == (1, ["3", "4", "⋮", "8"])
    assert "<h1>So." in page


def test_json_follows_the_printed_schema(make_repo):
    repo = make_repo({"a.py": "def half(n):\n    return 1 / n\n"})
    schema, report = repo.run("schema").json, repo.run("locate", TRACE, "--format", "json").json
    jsonschema.validate(report, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report | {"status": "fine"}, schema)


@pytest.mark.parametrize("remote", ["git@github.com:o/p.git", "https://user:password@github.com/o/p"])
def test_markdown_links_only_committed_lines(make_repo, remote):
    repo = make_repo({"a.py": "def half(n):\n    return 1 / n\n"})
    repo.git("remote", "add", "origin", remote)
    link = f"[`a.py:2`](https://github.com/o/p/blob/{repo.git('rev-parse', 'HEAD')}/a.py#L2-L2)"
    assert link in repo.run("locate", TRACE, "--format", "markdown").stdout
    repo.write({"a.py": "def half(n):\n    return 1 / n  # edited\n"})
    assert "github.com" not in repo.run("locate", TRACE, "--format", "markdown").stdout
