"""Using the paper map with a mouse. Places are in the map's own coordinates, with all of it in view."""

from tcexplore.explore.paper_map import EXTENT


def map_position(tab, place):
    canvas = tab.main.locator(".tc-paper-map canvas")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    return box["x"] + float(place[0]) / EXTENT * box["width"], box["y"] + float(place[1]) / EXTENT * box[
        "height"
    ]


def lasso(tab, low, high):
    """Draw the box between two corners."""
    (left, top), (right, bottom) = map_position(tab, low), map_position(tab, high)
    tab.page.mouse.move(left, bottom)
    tab.page.mouse.down()
    for corner in [(right, bottom), (right, top), (left, top)]:
        tab.page.mouse.move(*corner, steps=2)
    tab.page.mouse.up()
