"""An import's account in words, the same on a page and in a terminal."""

from collections.abc import Mapping
from typing import Any

from tcexplore.base.wording import counted

_NAMES_TO_QUOTE = 5


def headline(account: Mapping[str, Any]) -> str:
    """A job stored by the first release has no `changed`, `completed` or `updated` in its account."""
    name, total = f"“{account['name']}”", counted(account["total"], "paper")
    if not account.get("changed", True):
        return (
            f"Nothing changed: {counted(account['records'], 'paper')} read, with nothing that {name} lacks. "
            f"It stays at version {account['version']}, with {total}."
        )
    if completed := account.get("completed"):
        return f"Completed {counted(completed, 'paper')} of {name}, which holds {total}."
    text = f"Stored {counted(account['records'], 'paper')} in {name}"
    if account["version"] == 1:
        return f"{text}."
    updated = f" and {account['updated']:,} updated" if account.get("updated") else ""
    return f"{text}, {account['added']:,} of them new{updated}. It now holds {total}."


def figures(account: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each number, with what it counts."""
    counts = {
        "with an abstract": account["with_abstract"],
        "with MeSH headings": account["with_mesh"],
        "duplicates merged": account["duplicates"],
        "headings not recognised": account["unrecognised_headings"],
        "skipped": sum(account["skipped"].values()),
    }
    return [(f"{number:,}", label) for label, number in counts.items()]


def remarks(account: Mapping[str, Any]) -> list[str]:
    """What was left out or is missing, and what follows from that."""
    lines = []
    for reason, number in account["skipped"].items():
        places = [skip["place"] for skip in account["first_skipped"] if skip["reason"] == reason]
        where = f" See {'; '.join(places[:3])}." if places else ""
        lines.append(f"Skipped {number:,}: {reason}.{where}")
    if account["deleted"]:
        lines.append(f"Removed {counted(account['deleted'], 'paper')} that NLM has withdrawn.")
    if account["unrecognised"]:
        names = "; ".join(list(account["unrecognised"])[:_NAMES_TO_QUOTE])
        lines.append(
            f"Headings that MeSH does not list stay with their papers, but models ignore them: {names}."
        )
    if without := account["records"] - account["with_abstract"]:
        lines.append(
            f"No abstract came with {counted(without, 'paper')}. Training leaves such papers out unless you "
            "ask it to use titles."
        )
    if account["with_abstract"] and not account["with_mesh"]:
        lines.append("No MeSH headings came with these papers. They still get topics, described by words.")
    return lines
