"""What the tests of the reservoir views share."""

import numpy as np

from paretoscope.components.core.theme import PALETTES

PALETTE = PALETTES["light"]


def weights_with(links, side=2):
    """A W from its links, given as {(sender, receiver): weight}. With side 2, a layer has four units."""
    weights = np.zeros((3 * side**2, 3 * side**2))
    for (sender, receiver), weight in links.items():
        weights[receiver, sender] = weight
    return weights


def titles(figure):
    return [annotation["text"] for annotation in figure["layout"]["annotations"]]


def axis_of(figure, trace, letter):
    """The layout of the x or y axis that a subplot's trace is drawn on."""
    return figure["layout"][trace[f"{letter}axis"].replace(letter, f"{letter}axis")]


def points_of(trace, letters="xyz"):
    """The points of a line, with None for each gap."""
    points = zip(*(trace[letter] for letter in letters), strict=True)
    return [None if np.isnan(point).any() else point for point in points]
