"""The reasons for a heading, and the text with its phrases marked."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd
from markupsafe import Markup

from tcexplore.recommend.reasons import Reasons
from tcexplore.ui.heading_parts import tree_path
from tcexplore.ui.links import paper_link, topic_link, word_links
from tcexplore.ui.markup import joined
from tcexplore.workspace.headings.tree import tree_place
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.topics.listing import summarise_topics

_SHOWN = 3
_CONTEXT = 60
_NEGLIGIBLE = "Little in this text points to it."


class Evidence:
    """Draws the rows of `reasons.headings`."""

    def __init__(self, view: OpenModel, text: str, reasons: Reasons) -> None:
        self._mesh, self._text, self._topics = view.mesh, text, summarise_topics(view)["label"]
        self._view = view
        rows = reasons.similar["row"].astype(int).tolist()
        self.similar = view.corpus.citations(rows).assign(score=reasons.similar["cosine"].to_numpy())
        self._papers = dict(zip(rows, self.similar.itertuples(), strict=True))

    def of(self, row: Any) -> Markup:
        """One line that opens into the whole."""
        carriers = f"{len(row.papers)} of {len(self._papers)} similar papers"
        cues = [word for word in row.cues if not any(word in phrase.lower() for phrase in row.phrases)]
        words = "words: " + ", ".join((cues or row.words)[:_SHOWN]) if cues or row.words else ""
        summary = [
            joined((Markup("<mark>{}</mark>").format(phrase) for phrase in row.phrases[:2]), " "),
            "" if row.phrases else words,
            carriers if row.papers else "",
            "" if row.seen else "no paper of this corpus has it",
        ]
        topic = row.topic and joined(
            [topic_link(row.topic, self._topics[row.topic]), word_links(row.words)], ": "
        )
        parts = {
            "In the text": _lines(map(self._in_context, row.spans[:_SHOWN])),
            "Telling words": word_links(row.cues) if row.cues else "",
            "Similar papers": _lines(self._paper(paper) for paper in row.papers[:_SHOWN]),
            "Topic": topic,
            "MeSH tree": _lines(
                tree_path(tree_place(self._view, place)) for place in self._places(row)[:_SHOWN]
            ),
        }
        terms = (Markup("<dt>{}</dt><dd>{}</dd>").format(*part) for part in parts.items() if part[1])
        return Markup('<details class="tc-why"><summary>{}</summary><dl>{}</dl></details>').format(
            joined(summary) or _NEGLIGIBLE, joined(terms, "")
        )

    def _in_context(self, span: tuple[int, int]) -> Markup:
        start, end = span
        before, after = self._text[:start].rpartition("\n")[2], self._text[end:].partition("\n")[0]
        if len(before) > _CONTEXT:
            before = "…" + before[-_CONTEXT:].partition(" ")[2]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rpartition(" ")[0] + "…"
        return Markup("{}<mark>{}</mark>{}").format(before, self._text[start:end], after)

    def _paper(self, row: int) -> Markup:
        paper = self._papers[row]
        return paper_link(str(paper.paper), str(paper.title))

    def _places(self, row: Any) -> tuple[str, ...]:
        places = self._mesh[row.ui].tree_numbers if row.ui in self._mesh else ()
        return (row.tree_number,) if places and hasattr(row, "tree_number") else places


def _lines(items: Iterable[str]) -> Markup:
    return joined((Markup("<div>{}</div>").format(item) for item in items), "")


def marked_text(text: str, headings: pd.DataFrame) -> Markup:
    """Phrases that name one of the headings are marked. Those that overlap become one."""
    stretches: list[list[int]] = []
    names: defaultdict[int, dict[str, None]] = defaultdict(dict)
    named = zip(headings["spans"], headings["name"], strict=True)
    for (start, end), name in sorted((span, name) for spans, name in named for span in spans):
        if not stretches or start >= stretches[-1][1]:
            stretches.append([start, end])
        stretches[-1][1] = max(stretches[-1][1], end)
        names[len(stretches)][name] = None
    parts, done = [], 0
    for number, (start, end) in enumerate(stretches, start=1):
        mark = Markup('<mark title="{}">{}</mark>').format("; ".join(names[number]), text[start:end])
        parts += [text[done:start], mark]
        done = end
    return Markup('<p class="tc-prose tc-marked">{}</p>').format(joined([*parts, text[done:]], ""))
