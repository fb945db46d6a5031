"""What must hold however real programs, in nine languages, are edited."""

import html
import json
import re
import shutil
from contextlib import closing

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from repo_doctor import api, languages
from repo_doctor.core.events import Observer
from repo_doctor.core.outline import TOP_LEVEL
from repo_doctor.core.request import Request
from repo_doctor.core.text import decode, is_quoted_from, split_lines
from repo_doctor.formats import format_names
from repo_doctor.repo.repository import open_repository
from repo_doctor.tools.workspace import Workspace
from tests.traces.recorded import RAW, ROOT, trace

ONE_OF_EACH = {case["language"]: case for case in RAW}
each_language = pytest.mark.parametrize("language", ONE_OF_EACH)
# Each example runs whole investigations, so there are few, and one that fails is not shrunk.
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=4,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
chances = st.randoms(use_true_random=True)


class Program:
    def __init__(self, repo, case):
        shutil.copytree(ROOT / case["repo"], repo.path, dirs_exist_ok=True)
        repo.commit()
        self.repo = repo
        self.trace = trace(case)
        self.crash_path = case["crash"]["path"]
        self.settings = {"repo": repo.path, "offline": True}
        paths = filter(languages.language_of, repo.git("ls-files").split("\n"))
        self.sources = {path: lines for path in paths if (lines := self.lines(path))}

    def lines(self, path):
        return split_lines(decode((self.repo.path / path).read_bytes()))

    def definitions(self, path):
        return languages.outline(languages.language_of(path), "\n".join(self.sources[path]) + "\n").definitions

    def functions(self, path):
        return [found for found in self.definitions(path) if found.kind in ("function", "method")]

    def save(self, edited, line_end="\n", encoding="utf-8"):
        """Every other source goes back to how it was committed."""
        files = (self.sources | edited).items()
        self.repo.write({path: line_end.join([*lines, ""]).encode(encoding) for path, lines in files})


@pytest.fixture
def program(make_repo, language):
    return Program(make_repo(), ONE_OF_EACH[language])


def with_blank_lines(program, chance):
    """The edited sources, and for each the new number of every old line."""
    edited, numbers = {}, {}
    for path, lines in program.sources.items():
        edited[path], numbers[path] = [], {}
        for number, line in enumerate(lines, 1):
            if number > 1 and not lines[number - 2].strip():
                edited[path] += [""] * chance.choice([0, 1, 2, 7])
            edited[path].append(line)
            numbers[path][number] = len(edited[path])
    return edited, numbers


def places(report):
    return [(item.path, item.start_line) for claim in report.claims for item in claim.evidence]


@each_language
@seeded
@given(chance=chances)
def test_blank_lines_move_every_citation_by_just_that_much(program, chance):
    program.save({})
    question = f"{program.crash_path}:{chance.choice(program.functions(program.crash_path)).line}"
    before = api.explain(question, **program.settings)
    edited, numbers = with_blank_lines(program, chance)
    program.save(edited)
    after = api.explain(
        re.sub(r"\d+$", lambda n: str(numbers[program.crash_path][int(n[0])]), question), **program.settings
    )
    moved = [(path, numbers[path][line] if path in numbers else line) for path, line in places(before)]
    assert places(after) == moved != []
    saved = api.verify(api.render(before, "json"), **program.settings)
    assert [(citation.path, citation.start_line) for citation in saved.citations] == moved


def everything_indexed(path, names):
    with (
        closing(open_repository(path)) as repository,
        closing(Workspace(Request("explain", "x"), repository, Observer())) as workspace,
    ):
        index = workspace.index
        index.prepare()
        outlines = {source: index.outline(source) for source in index.sources}
        return outlines, index.definitions(*names), index.files_mentioning(*names)


@pytest.mark.parametrize("language", ["python", "go"])
@seeded
@given(chance=chances)
def test_an_updated_index_equals_a_fresh_one(program, tmp_path_factory, chance):
    """The cache is kept from one example to the next."""
    names = sorted({found.name for path in program.sources for found in program.functions(path)})
    for _ in range(3):
        cut, replaced, renamed = chance.sample(sorted(program.sources), 3)
        program.save({cut: program.sources[cut][: chance.randrange(20)], replaced: program.sources[cut]})
        (program.repo.path / renamed).rename(program.repo.path / f"moved{chance.choice(['.py', '.ts', '.go'])}")
        if chance.random() < 0.5:
            program.repo.commit()
        updated = everything_indexed(program.repo.path, names), api.locate(" ".join(names), **program.settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPO_DOCTOR_CACHE_DIR", str(tmp_path_factory.mktemp("fresh")))
        assert updated == (
            everything_indexed(program.repo.path, names),
            api.locate(" ".join(names), **program.settings),
        )


def with_neighbours_swapped(program, path, chance):
    lines, functions = program.sources[path], program.functions(path)
    kinds = [found.kind for found in program.definitions(path)]
    pairs = [
        (first, second)
        for first in functions
        for second in functions
        if first.parent == second.parent
        and (first.parent == TOP_LEVEL or kinds[first.parent] == "class")
        and first.end_line < second.start_line
        and not "".join(lines[first.end_line : second.start_line - 1]).strip()
    ]
    if not pairs:
        return lines
    first, second = chance.choice(pairs)
    cuts = (first.start_line - 1, first.end_line, second.start_line - 1, second.end_line)
    return [*lines[: cuts[0]], *lines[cuts[2] : cuts[3]], "", *lines[cuts[0] : cuts[1]], *lines[cuts[3] :]]


def reformatted(lines, chance):
    indent, trailing = chance.choice(["\t", "  ", " " * 8]), chance.choice(["", " "])
    lines = [re.sub(r"^(?:    )+", lambda found: indent * (len(found[0]) // 4), line) + trailing for line in lines]
    plain_call = re.compile(r"^([\w\s.=:]*\w\()([\w., ]+\)[\s;:{]*)$")
    return [plain_call.sub(r"\1\n\2", line) if chance.random() < 0.5 else line for line in lines]


@each_language
@seeded
@given(chance=chances)
def test_reformatting_or_moving_code_within_a_file_blocks_nothing(program, chance):
    edited = {path: reformatted(with_neighbours_swapped(program, path, chance), chance) for path in program.sources}
    program.save(edited, chance.choice(["\n", "\r\n"]))
    report = api.review(**program.settings)
    assert [claim.text for claim in report.claims if claim.kind not in ("summary", "lint")] == []
    assert (report.status, bool(report.claims)) == ("passed", True)


def shown_in(name, output):
    """Each place that an output names, with the text that it shows for that line, if any."""
    if name == "json":
        report = json.loads(output)
        cited = [item for found in report["claims"] + report["suspects"] for item in found["evidence"]]
        return [
            (item["path"], number, line)
            for item in cited
            for number, line in enumerate(item["quote"].split("\n"), item["start_line"])
        ]
    located = {
        "sarif": r'"uri": "(.+)",[^}]+\},\s+"region": \{\s+"startLine": (\d+)',
        "gitlab": r'"path": "(.+)",\s+"lines": \{\s+"begin": (\d+)',
        "github": r"file=([^,]+),line=(\d+)",
    }
    if name in located:
        return [(path, int(line), "") for path, line in re.findall(located[name], output)]
    if name == "html":
        output = re.sub(r'<span class="line" data-line="(\d+)">', r"\n \1 │ ", output)
        output = html.unescape(
            re.sub(r"(?s)<style.*?</style>|<details.*|<[^>]+>", lambda tag: " " * ("place" in tag[0]), output)
        )
    shown, number = [], None
    for row in output.split("\n"):
        if name == "markdown" and row.startswith("```"):
            number = shown[-1][1] if row.strip("`") not in ("", "mermaid") else None
        elif number:
            shown.append((shown[-1][0], number, row))
            number += 1
        elif quoted := re.match(r" +(\d+) │ ?(.*)", row):
            shown.append((shown[-1][0], int(quoted[1]), quoted[2]))
        else:
            shown += [
                (path, int(line), "") for path, line in re.findall(r"([\w./-]+\.\w+):(\d+)", re.sub("“.*?”", "", row))
            ]
    return shown


@each_language
@settings(seeded, max_examples=2)
@given(chance=chances)
def test_every_citation_in_every_format_rereads_true(program, chance):
    edited, _ = with_blank_lines(program, chance)
    edited[program.crash_path] += ["<<<<<<< ours", "=======", ">>>>>>> theirs"]
    program.save(edited, chance.choice(["\n", "\r\n"]), chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    for report in (
        api.locate(program.trace, **program.settings),
        api.explain(program.crash_path, **program.settings),
        api.review(**program.settings),
    ):
        assert report.claims and not report.rejected
        for name in format_names():
            shown = shown_in(name, api.render(report, name))
            assert shown, name
            for path, number, text in shown:
                line = program.lines(path)[number - 1]
                assert not text.strip() or is_quoted_from(text, line), (name, path, number)
