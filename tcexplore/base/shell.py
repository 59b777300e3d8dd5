"""Commands that we print for a user to paste, quoted for this system's shell."""

import os
import re
import shlex

_ON_WINDOWS = os.name == "nt"
_PLAIN = re.compile(r"[A-Za-z0-9_./-]+")
# Double quotes serve both Command Prompt and PowerShell, but one or the other acts on these even inside them.
_LIVE_INSIDE_QUOTES = re.compile(r'["“”„$`%!\\]')


def command_line(*arguments: str) -> str:
    """A `tcexplore` command. Pass a name that a user chose through `name_or_id` first."""
    return " ".join(map(_quoted, ["tcexplore", *arguments]))


def name_or_id(name: str, entry_id: str) -> str:
    """Commands take either. The id stands in for a name that a shell would alter or take for an option."""
    is_unsafe = name.startswith("-") or (_ON_WINDOWS and _LIVE_INSIDE_QUOTES.search(name))
    return entry_id if is_unsafe else name


def _quoted(argument: str) -> str:
    if not _ON_WINDOWS:
        return shlex.quote(argument)
    return argument if _PLAIN.fullmatch(argument) else f'"{argument}"'
