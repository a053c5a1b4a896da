from public_api import listing
from support import DATA


def test_nothing_public_is_lost_and_nothing_new_is_unlisted():
    promised, now = set((DATA / "public-api.txt").read_text(encoding="utf-8").splitlines()), set(listing())
    assert sorted(promised - now) == []
    assert sorted(now - promised) == []
