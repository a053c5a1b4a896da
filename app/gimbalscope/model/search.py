"""Ranks commands, examples and sections of the manual by a few words of the user's own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from math import log
from typing import Literal, NamedTuple

from gimbalscope.model import manual
from gimbalscope.model.examples import guided_path

_MOST_WORDS, _GLOSSARY = 12, "glossary.md"
_FILLER = """a all an and are as at be by can do does for from get goes has how i in into is it its keeps me
my of on or so that the this to too what when why with"""
_ENDING = re.compile(r"(?<=\w{3})(ing|ied|ies|ed|es|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"([^\W\d])\1$")
_COMPOUND = re.compile(r"(hand)[- ](eye)")  # one term, which has nothing to do with a hand
_IN_TITLE, _IN_OTHER_WORDS, _IN_TEXT = 3.0, 2.5, 0.7
_AS_PREFIX, _AS_TYPO = 0.7, 0.6
_WEAKEST = 0.15  # as a share of the best score; below it, one common word matched by chance


class Entry(NamedTuple):
    kind: Literal["command", "example", "manual"]
    key: str  # the command's place in the menus, the example's name, or the section's address
    title: str
    place: str  # where to find it without searching
    other_words: str = ""
    text: str = ""
    weight: float = 1.0


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """Rough, and the same for the query and the text: flips, flipped and flipping all become flip."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


_FILLER_STEMS = frozenset(map(_stem, _FILLER.split()))


def _words(text: str) -> list[str]:
    return list(map(_stem, re.findall(r"[^\W_]+", _COMPOUND.sub(r"\1\2", text.lower()))))


def _glossary_terms() -> str:
    return " ".join(re.findall(r"(?m)^\|([^|]+)", manual.page_text(_GLOSSARY)))


def help_entries() -> list[Entry]:
    """Every example and section. A problem's first example also answers to that problem's words."""
    symptoms = {each.examples[0]: f"{each.title} {each.other_words}" for each in manual.problems()}
    examples = [
        Entry("example", stop.name, stop.title, stop.chapter, symptoms.get(stop.name, ""), stop.caption)
        for stop in guided_path()
    ]
    return examples + [
        Entry(
            "manual",
            each.address,
            each.title,
            "" if each.title == each.page_title else each.page_title,
            _glossary_terms() if each.page == _GLOSSARY else each.other_words,
            each.text,
            1.2 if each.page == manual.FIRST_PAGE else 0.85,
        )
        for each in manual.sections_for_users()
    ]


class Index:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._strengths = defaultdict[str, dict[int, float]](dict)  # by word, then by entry
        for number, entry in enumerate(entries):
            fields = (f"{entry.place} {entry.text}", _IN_TEXT), (entry.other_words, _IN_OTHER_WORDS)
            for text, strength in (*fields, (entry.title, _IN_TITLE)):
                for word in set(_words(text)):
                    self._strengths[word][number] = strength

    def _matches(self, word: str, *, may_be_unfinished: bool) -> dict[int, float]:
        shares = {word: 1.0} if word in self._strengths else {}
        if may_be_unfinished:
            shares = {each: _AS_PREFIX for each in self._strengths if each.startswith(word)} | shares
        if not shares:
            shares = dict.fromkeys(get_close_matches(word, self._strengths, 2, cutoff=0.8), _AS_TYPO)
        matches: dict[int, float] = {}
        for each, share in shares.items():
            for number, strength in self._strengths[each].items():
                matches[number] = max(matches.get(number, 0), share * strength)
        return matches

    def find(self, query: str, most: int = 8) -> list[Entry]:
        """Best first. Rare words count most, and so do titles that the query fills."""
        typed = _words(query)
        words = ([word for word in typed if word not in _FILLER_STEMS] or typed)[:_MOST_WORDS]
        scores = defaultdict[int, float](float)
        for word in words:
            matches = self._matches(word, may_be_unfinished=word == typed[-1])
            for number, strength in matches.items():
                scores[number] += strength * log(1 + len(self._entries) / len(matches))

        def score(number: int) -> float:
            entry = self._entries[number]
            title = set(_words(entry.title))
            filled = len(title.intersection(typed)) / max(len(title), 1)
            return scores[number] * entry.weight * (1 + 0.3 * filled)

        best = sorted(scores, key=score, reverse=True)[:most]
        return [self._entries[number] for number in best if score(number) >= _WEAKEST * score(best[0])]
