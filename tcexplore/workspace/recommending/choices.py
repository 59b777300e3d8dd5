"""What can be asked of a recommender. Light to import, since the command's help lists it."""

from enum import StrEnum

from tcexplore.recommend.registry import DEFAULT_METHOD, METHODS, USUAL_COUNT, Labels

__all__ = ["DEFAULT_METHOD", "METHODS", "USUAL_COUNT", "Format", "Labels"]


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    RIS = "ris"
    KEYWORDS = "keywords"
    QUERY = "query"
