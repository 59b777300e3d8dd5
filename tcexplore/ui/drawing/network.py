"""A heading in the middle of its related headings. Names lead to headings, and lines to shared papers."""

from collections.abc import Callable

import numpy as np
from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.ui.markup import joined
from tcexplore.workspace.headings.lookup import Network

_ASPECT = 1.35
_EDGE = Markup(
    '<a class="tc-edge" href="{}" data-view title="{}" aria-label="{}" '
    'style="left:{:.2%};top:{:.2%};width:{:.2%};rotate:{:.4f}rad;--weight:{:.1f}px"></a>'
)
_NODE = Markup('<a class="tc-node" href="{}" data-view title="{}" style="left:{:.2%};top:{:.2%}">{}</a>')


def draw_network(network: Network, heading: Callable[[str], str], pair: Callable[[str, str], str]) -> Markup:
    """`heading` and `pair` give the addresses of a heading, and of the papers that two share."""
    nodes = list(network.nodes.itertuples())
    turns = np.exp(2j * np.pi * (np.arange(len(nodes) - 1) + 0.25) / max(len(nodes) - 1, 1))
    places = np.array([0, *(0.385 * _ASPECT * turns.imag - 0.43j * turns.real)]) + (_ASPECT + 1j) / 2
    marks, closest = [], network.edges["cosine"].max()
    for edge in network.edges.itertuples():
        one, other, start = nodes[edge.one], nodes[edge.other], places[edge.one]
        text, line = (
            f"{one.name} and {other.name}: {counted(edge.shared, 'paper')}",
            places[edge.other] - start,
        )
        geometry = (start.real / _ASPECT, start.imag, abs(line) / _ASPECT, np.angle(line))
        marks.append(
            _EDGE.format(pair(one.ui, other.ui), text, text, *geometry, 1 + 5 * edge.cosine / closest)
        )
    marks += [
        _NODE.format(heading(node.ui), counted(node.papers, "paper"), at.real / _ASPECT, at.imag, node.name)
        for node, at in zip(nodes, places, strict=True)
    ]
    return Markup('<div class="tc-network" style="aspect-ratio:{}">{}</div>').format(
        _ASPECT, joined(marks, "")
    )
