from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from werkzeug.exceptions import ServiceUnavailable

from paretoscope.components.server import lanes


def test_a_guest_waits_for_the_presenter_who_never_waits(monkeypatch):
    monkeypatch.setattr(lanes, "PATIENCE", 60)
    road = lanes.Lanes()
    has_begun = Event()

    def guest():
        with road.guest():
            has_begun.set()
            with road.presenter():
                return "both"

    with ThreadPoolExecutor() as pool:
        with road.presenter():
            waiting = pool.submit(guest)
            assert not has_begun.wait(0.2)
        assert waiting.result(30) == "both"


def test_guests_beyond_the_limit_are_turned_away(monkeypatch):
    monkeypatch.setattr(lanes, "MOST_GUEST_REQUESTS", 1)
    road = lanes.Lanes()
    for _ in range(2):
        with road.guest(), pytest.raises(ServiceUnavailable), road.guest():
            pass
