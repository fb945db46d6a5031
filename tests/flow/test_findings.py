"""How the causes of several failures, and the user's own edits, shape an answer."""

import subprocess
import sys

import pytest

from repo_doctor import api

CART = """
    def find(name):
        return None


    def price(name):
        return find(name).price


    def weight(name):
        return find(name).weight


    def total(amounts):
        result = 0
        for amount in amounts:
            result += amount
        return result
"""


def failures(repo, tests):
    repo.write({"test_cart.py": "import cart\n" + tests})
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    output = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=False).stdout
    report = api.locate(output, repo=repo.path)
    assert not report.rejected
    return [(claim.kind, claim.evidence[0].place) for claim in report.claims if claim.kind != "flow"]


def test_crashes_with_one_cause_are_one_finding(make_repo):
    tests = "def test_a(): cart.price('x')\ndef test_b(): cart.weight('x')\n"
    assert failures(make_repo({"cart.py": CART}), tests) == [
        ("crash", "cart.py:6"),
        ("cause", "cart.py:2"),
        ("related", "cart.py:10"),
    ]


def test_failed_tests_with_no_cause_come_last_and_are_folded(make_repo):
    tests = "".join(f"def test_{name}(): assert len('{name}') > 9\n" for name in "abcd")
    found = failures(make_repo({"cart.py": CART}), tests + "def test_e(): cart.price('x')\n")
    assert [kind for kind, _ in found] == ["crash", "cause", "crash", "others"]
    assert found[0] == ("crash", "cart.py:6")


@pytest.mark.parametrize(
    ("edited", "blamed"),
    [("for amount in amounts[1:]:", True), ("print(amounts)\n        for amount in amounts:", False)],
    ids=["logic", "print"],
)
def test_an_uncommitted_edit_on_the_way_is_a_cause(make_repo, edited, blamed):
    repo = make_repo({"cart.py": CART}).write({"cart.py": CART.replace("for amount in amounts:", edited)})
    found = failures(repo, "def test_a(): assert cart.total([1, 2]) == 4\n")
    assert (("cause", "cart.py:15") in found) == blamed


def test_a_function_with_a_common_name_is_followed(follow):
    filler = {f"part{number}.rb": "# job\n" + "x = 1\n" * 5000 for number in range(3)}
    files = {"jobs.rb": "module Jobs\n  def job(name)\n    nil\n  end\nend\n", "use.rb": "job(:a).run # crash\n"}
    cause = follow(files | filler, "NoMethodError: undefined method `run' for nil:NilClass")[0]
    assert cause.suspect.evidence[0].place == "jobs.rb:3"


def test_a_field_that_only_a_later_method_sets(follow):
    program = """
        class Job
          def initialize
            @name = "a"
          end
          def reset
            @notes = []
          end
          def note(text)
            @notes.push(text) # crash
          end
        end
    """
    cause = follow({"job.rb": program}, "NoMethodError: undefined method `push' for nil:NilClass")[0]
    assert cause.suspect.text == "The constructor of `Job` does not set `@notes`."
    assert not cause.dated


def test_what_is_pushed_onto_an_object_is_not_its_field(follow):
    program = """<?php
        class Pile {
            private $items;
            function __construct($first = 0) {
                if ($first) { $this->items = [$first]; }
            }
            function push($item) {
                array_push($this->items, $item); // crash
            }
        }
        $pile = new Pile();
        $pile->push(null);
    """
    error = "TypeError: array_push(): Argument #1 ($array) must be of type array, null given"
    assert [cause.suspect.evidence[0].place for cause in follow({"pile.php": program}, error)] == ["pile.php:5"]


def test_a_dropped_type_assertion_is_quoted_as_written(follow):
    program = "package a\nfunc F(v any) int {\n\tuser, _ := v.(*User)\n\treturn user.Age // crash\n}\n"
    assert "of `v.(*User)`" in follow({"a.go": program}, "panic: nil pointer dereference")[0].suspect.text
