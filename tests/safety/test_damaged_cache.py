"""Damage that shows only in the middle of a step, when some of the cache has been read already."""

import os
import random
import shutil
from pathlib import Path

from repo_doctor import api

EXAMPLE = Path(__file__).parents[2] / "fixtures_repos/shopfront"


def test_garbage_anywhere_in_every_database_costs_no_answer(make_repo):
    repo = make_repo()
    shutil.copytree(EXAMPLE, repo.path, dirs_exist_ok=True)
    expected = api.explain("how is the price worked out?", repo=repo.path).claims
    whole = {file: file.read_bytes() for file in sorted(Path(os.environ["REPO_DOCTOR_CACHE_DIR"]).rglob("*.sqlite"))}
    assert expected and whole
    for dice in map(random.Random, range(12)):
        for file, data in whole.items():
            start = dice.randrange(len(data))
            file.write_bytes(data[:start] + dice.randbytes(5000) + data[start + 5000 :])
        assert api.explain("how is the price worked out?", repo=repo.path).claims == expected
