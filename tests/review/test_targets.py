"""What is reviewed, for each target and each odd state of git."""

import hashlib
import subprocess

import pytest

from repo_doctor.core.errors import InputError

CLEAN = "".join(f"value_{number} = {number}\n" for number in range(8))
STOPS = CLEAN + "breakpoint()\n"
FINDING = ["error debugger a.py:9"]


def says(report, words):
    return any(words in warning for warning in report.warnings)


def test_an_empty_diff_is_not_called_clean(make_repo):
    ran = make_repo({"a.py": CLEAN}).run("review", "--diff")
    assert (ran.code, ran.stdout) == (0, "Nothing to review.\n")


def test_a_partly_staged_file(make_repo, review, found):
    repo = make_repo({"a.py": CLEAN}).write({"a.py": STOPS})
    assert found(repo, staged=True) == []
    repo.git("add", "a.py")
    repo.write({"a.py": CLEAN, "untracked.py": "breakpoint()\n"})
    assert found(repo, staged=True) == FINDING
    assert review(repo, staged=True).claims[0].evidence[0].rev == "index"
    assert found(repo) == ["error debugger untracked.py:1"]


def test_intent_to_add_is_not_committed(make_repo, review):
    repo = make_repo({"b.py": CLEAN}).write({"a.py": STOPS})
    repo.git("add", "--intent-to-add", "a.py")
    assert says(review(repo, staged=True), "nothing to review")


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_commit(make_repo, found, object_format):
    repo = make_repo({"a.py": STOPS}, git=False)
    repo.git("init", "-q", f"--object-format={object_format}")
    repo.git("add", "a.py")
    assert found(repo, staged=True) == FINDING
    assert found(repo, repo.commit()) == FINDING


def test_commits_ranges_and_bases(make_repo, found):
    repo = make_repo({"a.py": CLEAN, "b.py": "breakpoint()\n"})
    repo.git("switch", "-qc", "topic")
    first = repo.commit({"a.py": STOPS})
    repo.commit({"c.py": CLEAN})
    repo.git("switch", "-q", "main")
    repo.commit({"b.py": "x = 1\n"})
    repo.git("switch", "-q", "topic")
    assert found(repo, "HEAD") == []
    assert found(repo, first) == found(repo, "main...") == found(repo, base="main") == found(repo, base="") == FINDING
    assert found(repo, "main..topic") == [*FINDING, "error debugger b.py:1"]


@pytest.mark.parametrize(
    "target",
    [{"revisions": "nope"}, {"revisions": "--output=x"}, {"base": "nope"}, {"revisions": "HEAD", "staged": True}],
)
def test_a_bad_target_is_refused(make_repo, review, target):
    with pytest.raises(InputError):
        review(make_repo({"a.py": CLEAN}), **target)


@pytest.mark.parametrize("staged", [False, True])
def test_a_renamed_file_brings_nothing_new(make_repo, found, staged):
    repo = make_repo({"old.py": STOPS + "x = (\n"}).write(
        {"old.py": None, "new/a.py": "# Moved.\n" + STOPS + "x = (\n"}
    )
    if staged:
        repo.git("add", "-A")
    assert found(repo, staged=staged) == []


@pytest.mark.parametrize(
    "name", ["with space.py", "ünï/файл.py", "-dash.py", 'quo"te.py', "tab\t.py", "new\nline.py", ":(x)*.py"]
)
def test_odd_file_names(make_repo, found, name):
    repo = make_repo({name: CLEAN}).write({name: STOPS})
    expected = [f"error debugger {name}:9"]
    assert found(repo) == found(repo, patch=repo.git("diff") + "\n") == found(repo, repo.commit()) == expected


def test_what_is_not_text_is_named(make_repo, review):
    repo = make_repo({"run.sh": "true\n", "logo.png": b"\0\0\1"})
    repo.write({"logo.png": b"\0\0\2", "big.txt": b"line\n" * 500_000})
    (repo.path / "run.sh").chmod(0o755)
    (repo.path / "link.py").symlink_to("/etc/passwd")
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD')},library")
    warnings = "\n".join(review(repo, staged=True).warnings)
    for named in (
        "binary file): logo.png",
        "MB): big.txt",
        "mode changed): run.sh",
        "link): link.py",
        "submodule): library",
    ):
        assert named in warnings


@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_line_ends_are_no_change(make_repo, review, found, autocrlf):
    repo = make_repo({"a.py": CLEAN, "b.py": STOPS})
    repo.git("config", "core.autocrlf", autocrlf)
    repo.write({"b.py": STOPS.replace("\n", "\r\n").encode()})
    assert says(review(repo), "nothing to review")
    assert found(repo.write({"a.py": STOPS.replace("\n", "\r\n").encode("utf-16")})) == FINDING


def test_lfs_files_are_not_misreported_and_no_filter_runs(make_repo, review):
    content = b'{"a": 1}\n'
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(content).hexdigest()}\nsize 9\n"
    repo = make_repo({"data.json": pointer, ".gitattributes": "*.json filter=lfs\n"})
    repo.write({"new.json": pointer}).git("add", "new.json")
    report = review(repo, staged=True)
    assert not report.claims and says(report, "Git LFS): new.json")
    repo.commit()
    repo.git("config", "filter.lfs.clean", "touch ran")
    assert len(review(repo.write({"data.json": content})).warnings) == 1
    assert says(review(repo.write({"data.json": b"{oops"})), "Git LFS): data.json")
    assert not (repo.path / "ran").exists()


def test_a_sparse_checkout_deletes_nothing(make_repo, review):
    repo = make_repo({"kept/a.py": CLEAN, "absent/b.py": "def f(): ...\n"})
    repo.git("sparse-checkout", "set", "kept")
    assert says(review(repo), "nothing to review")


def test_a_merge_answers_only_for_what_neither_side_had(make_repo, review, found):
    repo = make_repo({"a.py": CLEAN})
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.py": CLEAN + "x = 1\n", "theirs.py": "breakpoint()\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a.py": CLEAN + "x = 2\n"})
    subprocess.run(["git", "merge", "topic"], cwd=repo.path, capture_output=True)
    assert found(repo) == ["error conflict-marker a.py:9"]
    with pytest.raises(InputError, match="unresolved conflict"):
        review(repo, staged=True)
    repo.write({"a.py": STOPS}).git("add", "a.py")
    assert found(repo, staged=True) == FINDING


def test_a_linked_worktree(make_repo, found, tmp_path):
    repo = make_repo({"a.py": CLEAN})
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    repo.path = tmp_path / "linked"
    repo.write({"a.py": STOPS}).git("add", "a.py")
    assert found(repo, staged=True) == FINDING


def test_a_shallow_clone_says_what_is_missing(make_repo, review, tmp_path):
    repo = make_repo({"a.py": STOPS})
    repo.commit({"b.py": CLEAN})
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    for target in ("HEAD", "HEAD~1..HEAD"):
        with pytest.raises(InputError, match="shallow"):
            review(type(repo)(tmp_path / "shallow"), target)


def test_a_folder_inside_a_repository(make_repo, found):
    repo = make_repo({"app/a.py": CLEAN, "other.py": CLEAN}).write({"app/a.py": STOPS, "other.py": STOPS})
    app = type(repo)(repo.path / "app")
    assert found(app) == found(app, patch=repo.git("diff")) == FINDING
    repo.git("add", "-A")
    assert found(app, staged=True) == found(app, repo.commit()) == FINDING


SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda text: text.replace("\n", " \n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "mail": lambda text: f"Subject: [PATCH] Stop\n\n---\n a.py | 1 +\n\n{text}-- \n2.39\n".encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_patch_file_however_it_was_saved(make_repo, tmp_path, saved_as):
    repo = make_repo({"a.py": CLEAN}).write({"a.py": STOPS})
    (tmp_path / "x.patch").write_bytes(SAVED_AS[saved_as](repo.git("diff") + "\n"))
    ran = repo.write({"a.py": CLEAN}).run("review", "--diff", tmp_path / "x.patch", "--format", "json")
    cited = ran.json["claims"][0]["evidence"][0]
    assert (ran.code, cited["start_line"], cited["rev"]) == (1, 9, "patch")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("flags", [(), ("--no-prefix",), ("--color=always",), ("-U0",)])
def test_a_patch_that_is_applied_or_not(make_repo, found, flags):
    repo = make_repo({"a.py": CLEAN, "gone.txt": "x\n", "old.txt": CLEAN})
    repo.write({"a.py": STOPS, "gone.txt": None, "old.txt": None, "new.txt": CLEAN, "empty": ""}).git("add", "-A")
    patch = repo.git("diff", "--cached", *flags)
    assert found(repo, patch=patch) == FINDING
    repo.git("reset", "-q", "--hard")
    assert found(repo, patch=patch) == FINDING


def test_a_series_of_patches_and_a_plain_diff(make_repo, found):
    repo = make_repo({"a.py": "x = 1\n"})
    repo.commit({"a.py": CLEAN})
    repo.commit({"a.py": STOPS})
    series = repo.git("format-patch", "--stdout", "-2")
    repo.git("reset", "-q", "--hard", "HEAD~2")
    assert found(repo, patch=series) == FINDING
    plain = "--- a.py.orig\t2026-01-01\n+++ a.py\t2026-01-01\n@@ -1 +1,2 @@\n x = 1\n+breakpoint()\n"
    assert found(make_repo({"a.py": "x = 1\n"}, git=False), patch=plain) == ["error debugger a.py:2"]


@pytest.mark.parametrize(
    ("patch", "complaint"),
    [
        ("hello\n", "not a unified diff"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-other\n+x\n", "differs near line 1"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,4 @@\n value_0 = 0\n+x\n", "cut off"),
        ("--- /dev/null\n+++ b/b.py\n@@ -0,0 +1 @@\n+x = 1\n+breakpoint()\n", "damaged at @@"),
        ("diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ ... @@\n+breakpoint()\n", "damaged at the first"),
        ("--- /dev/null\n+++ b/../x.py\n@@ -0,0 +1 @@\n+x\n", "not a path inside"),
        ("--- /dev/null\n+++ /tmp/x.py\n@@ -0,0 +1 @@\n+x\n", "not a path inside"),
        ("--- a/.git/config\n+++ b/.git/config\n@@ -1 +1 @@\n-a\n+x\n", "not a path inside"),
    ],
)
def test_a_bad_patch_is_refused(make_repo, review, patch, complaint):
    with pytest.raises(InputError, match=complaint):
        review(make_repo({"a.py": CLEAN}), patch=patch)


def test_nothing_is_cut_from_a_large_change(make_repo, found):
    repo = make_repo().write({f"m{number}.py": f"x = {number}\nbreakpoint()\n" for number in range(150)})
    assert len(found(repo)) == 150
    assert sorted(path.name for path in (repo.path / ".git" / "objects").iterdir()) == ["info", "pack"]


def test_a_target_that_is_also_a_path(make_repo):
    repo = make_repo({"main": b"\0\0", "a.py": STOPS})
    assert repo.run("review", "main").code == 1
    assert "a.py is neither a commit nor a patch" in repo.run("review", "a.py").stderr
    assert "lost.patch cannot be read" in repo.run("review", "lost.patch").stderr
