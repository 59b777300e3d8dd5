"""The palettes as colour-blind readers see them, by the model of Machado, Oliveira and Fernandes (2009)."""

import numpy as np
import pytest
from PIL.ImageColor import getrgb
from scipy.spatial.distance import pdist

from tcexplore.ui.colours import DISTINCT, GREY, OLD_TO_NEW, category_legend

VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
BACKGROUNDS = ("#ffffff", "#11181d")
# Four times the least difference that can be seen.
CLEARLY_APART = 0.08


def seen(colours, vision):
    """In Oklab, where distance follows perceived difference and the first column is lightness."""
    linear = (np.array(list(map(getrgb, colours))) / 255) ** 2.2
    simulated = (linear @ np.transpose(VISION[vision])).clip(0, 1)
    return np.cbrt(simulated @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)


@pytest.mark.parametrize("vision", VISION)
def test_categories_differ_from_each_other_and_from_both_backgrounds(vision):
    assert pdist(seen([*DISTINCT, GREY, *BACKGROUNDS], vision)).min() > CLEARLY_APART


@pytest.mark.parametrize("vision", VISION)
def test_years_keep_their_order(vision):
    assert np.diff(seen(OLD_TO_NEW, vision)[:, 0]).min() > 0.04


def test_a_legend_names_grey_by_what_it_stands_for():
    assert list(category_legend({"D", "C", "Z"})) == ["Diseases", "Chemicals and Drugs", "Geographicals"]
    assert category_legend({"Z", ""}) == {"Other": GREY}
