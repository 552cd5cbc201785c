"""The dashboard under load: an audience, and the largest fronts."""

import itertools
import multiprocessing
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from tests.benchmarks.clock import ms, seconds
from tests.benchmarks.commands import table
from tests.browser.driver import FLAGS, find_browser, settle
from tests.components.client import post, question
from tests.support import serving

VIEWERS = 30
GUEST = {"X-Forwarded-For": "viewer"}  # the server takes a request with this header for a guest's
DRAGGED = ("front", "surface", "map", "optima", "circuit")
REPLY_SIZES = """performance.getEntriesByName(new URL("panels", location).href)
    .map((each) => each.decodedBodySize)"""
LONGEST_TASK = """window.longest = 0;
performance.setResourceTimingBufferSize(10_000);
new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
}).observe({ type: "longtask" });"""


def keep_asking(url, count, panels, key):
    """So many viewers, each of whom drags a what-if slider without a pause."""
    values = itertools.count(1)

    def viewer(panel):
        while True:
            view = {key: next(values) % 9973 / 10_000 + 0.002}
            post(
                url,
                question(panel, run="gallery/reservoir" if key == "if_leak" else "gallery/ageing", **view),
                **GUEST,
            )

    with ThreadPoolExecutor(count * len(panels)) as pool:
        list(pool.map(viewer, panels * count))


def audience(folder):
    with serving(folder / "space") as live:

        def presenter(start):
            def drag(step):
                time.sleep(0.1)
                ask = question("surface", run="gallery/ageing", if_damage=start + step / 997)
                return seconds(lambda: post(live.url, ask))

            times = [drag(step) for step in range(25)]
            return f"{ms(statistics.median(times))}; at worst {ms(max(times[1:]))}"

        time.sleep(12)
        yield "the presenter's what-if surface, alone", presenter(0.1)
        for words, start, guests in (
            (f"with {VIEWERS} viewers dragging δ", 0.2, (VIEWERS, DRAGGED, "if_damage")),
            ("behind ten viewers who score a reservoir's front again", 0.3, (10, ("front",), "if_leak")),
        ):
            process = multiprocessing.get_context("spawn").Process(
                target=keep_asking, args=(live.url, *guests)
            )
            process.start()
            time.sleep(6)
            yield words, presenter(start) if process.is_alive() else "the viewers were refused"
            process.kill()
            time.sleep(8)


def largest(folder):
    """A sphere that is maximised, so that every design wins for some weights."""
    for rows in (200_000, 2_000_000):
        file = table(folder / "table.csv", rows, 3, True)
        with (
            serving(folder / f"space-{rows}", file, "--objectives=all", "--maximize=f1,f2,f3") as live,
            sync_playwright() as playwright,
        ):
            browser = playwright.chromium.launch(executable_path=find_browser(playwright), args=FLAGS)
            tab = browser.new_page(viewport={"width": 1280, "height": 720})
            tab.set_default_timeout(300_000)
            tab.add_init_script(LONGEST_TASK)
            tab.goto(live.url)
            settle(tab)
            tab.evaluate("longest = 0")  # that was the scripts and the shaders
            for button in tab.locator(".tabs button").all()[::-1]:
                took = seconds(lambda button=button: (button.click(), settle(tab)))
                yield f"{rows:,} optimal rows: the tab {button.inner_text()}", f"{took:.1f} s"
            sizes = tab.evaluate(REPLY_SIZES)
            yield (
                "its largest reply; the longest freeze",
                f"{max(sizes) / 1e6:.1f} MB; {tab.evaluate('longest'):.0f} ms",
            )
