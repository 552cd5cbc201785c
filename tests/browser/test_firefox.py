import base64
import io
import os

import numpy as np
import pytest
from PIL import Image

from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.browser.firefox import find_firefox, running_firefox
from tests.support import serving, wait_for

IS_DRAWN = (
    "!document.documentElement.matches('.busy') && document.querySelectorAll('.tile .marker').length === 3"
)


def test_the_first_screen_is_drawn_and_follows_the_sliders(tmp_path):
    if not (command := find_firefox()):
        reason = "no Firefox was found, or no screen for it: install firefox-esr and xvfb"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    run = Run(GALLERY / "ageing")
    (tmp_path / "profile").mkdir()
    with serving(tmp_path / "space") as server, running_firefox(command, tmp_path / "profile") as firefox:

        def box_of(selector):
            return firefox.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

        firefox.send("Navigate", url=server.url)
        wait_for(lambda: firefox.evaluate(IS_DRAWN))
        for selector in ("#weights input", "#what-if input"):
            box = box_of(selector)
            start, end = (
                (box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in (0.4, 0.8)
            )
            firefox.drag(start, end)
        view = firefox.evaluate("scope.view")
        row = choice.pick(run.front(damage=view["if_damage"]), view["weights"])
        wait_for(lambda: firefox.evaluate(f"{IS_DRAWN} && scope.view.row === {row}"))
        assert view["weights"][0] > 7
        assert not firefox.evaluate("document.documentElement.scrollHeight > innerHeight")

        box = box_of("[data-panel=surface]")
        screen = Image.open(io.BytesIO(base64.b64decode(firefox.send("TakeScreenshot", full=False)["value"])))
        scene = screen.convert("RGB").crop((box["left"], box["top"], box["right"], box["bottom"] - 80))
        assert (np.ptp(np.asarray(scene), axis=2) > 60).mean() > 0.02  # the share that the surface colours
