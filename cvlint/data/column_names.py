"""What a column's name says about whether it identifies an aircraft, a patient or a speaker."""

from __future__ import annotations

from enum import Enum, auto

from cvlint.patterns import Pattern


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Things that are measured again and again, and that a model will later meet new ones of.
_INDIVIDUALS = _set_of("""
    account aircraft airframe animal applicant asset athlete author battery bearing borrower
    child client cow customer cust device donor driver employee engine equipment household
    individual lesion machine member mouse participant passenger patient person player rat
    recording respondent speaker specimen student subj subject tail turbine unit user vehicle
    volunteer wafer writer
""")
# Alone, the others usually name a kind or a size: `engine`, `device`, `member`.
_INDIVIDUALS_ALONE = _set_of("""
    aircraft customer individual participant patient person speaker subj subject unit user
""")
# Small lookup tables, whose ids are ordinary categories.
_CATEGORIES = _set_of("""
    area brand cat category channel city class cluster code color colour condition country
    county currency date day department dept diagnosis disposition district education fold
    gender genre grade group hour industry kind label lang language level location make
    manufacturer method mode model month outcome payment plan position quarter race rank rating
    reason region role season sector segment sex size source species split stage state status
    tag target team time topic type weather week weekday year zone
""")
_ID_WORDS = frozenset({"id", "ids", "uid", "uuid"})
_NUMBER_WORDS = frozenset({"#", "code", "identifier", "idx", "nbr", "no", "nr", "num", "number"})
_TIME_WORDS = _set_of("""
    date datetime day dt epoch month period quarter time timestamp ts week year yr
""")
_ROW_WORDS = frozenset({"index", "key", "row", "serial", "sno", "unnamed"})
_WORD = Pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")


class Naming(Enum):
    INDIVIDUAL_ID = auto()  # `patient_id`
    INDIVIDUAL = auto()  # `subject`, `unit_nr`
    OTHER_ID = auto()  # `order_id`
    BARE_ID = auto()  # `id`


def looks_like_entity(name: str) -> bool:
    """Whether the name alone says that the column identifies an individual."""
    return naming_of(name) in (Naming.INDIVIDUAL_ID, Naming.INDIVIDUAL)


def naming_of(name: str) -> Naming | None:
    match _words(name):
        case ["id"]:
            return Naming.BARE_ID
        case [*_, noun, last] if last in _ID_WORDS:
            return _naming_of_id(noun)
        case ["id", noun]:
            return _naming_of_id(noun)
        case [noun, last] if last in _NUMBER_WORDS and noun in _INDIVIDUALS:
            return Naming.INDIVIDUAL
        case ["serial", last] if last in _NUMBER_WORDS:
            return Naming.OTHER_ID
        case [noun] if noun in _INDIVIDUALS_ALONE:
            return Naming.INDIVIDUAL
    return None


def is_id_name(name: str) -> bool:
    """Whether the column numbers rows or things, of whatever kind."""
    words = _words(name)
    if naming_of(name) or not _ID_WORDS.isdisjoint(words):
        return True
    return bool(words) and (words[0] in _ROW_WORDS or words[-1] in _NUMBER_WORDS | _ROW_WORDS)


def is_time_name(name: str) -> bool:
    return not _TIME_WORDS.isdisjoint(_words(name))


def _naming_of_id(noun: str) -> Naming | None:
    if noun in _INDIVIDUALS:
        return Naming.INDIVIDUAL_ID
    return None if noun in _CATEGORIES else Naming.OTHER_ID


def _words(name: str) -> list[str]:
    words = [word.lower() for word in _WORD.findall(name)]
    if len(words) == 1:
        for suffix in ("id", "no", "num", "number"):
            if (noun := words[0].removesuffix(suffix)) != words[0] and noun in _INDIVIDUALS:
                return [noun, suffix]
    return words
