"""The dashboard: its server's answers, and the page in Chromium."""

import shutil
import statistics
import time
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study, members_of, plan
from paretoscope.engine.workspace import GALLERY
from tests.benchmarks.clock import median, ms, seconds
from tests.benchmarks.commands import table
from tests.browser.driver import FLAGS, find_browser, plot, settle
from tests.components.client import ask
from tests.support import serving

DRAWN = "document.querySelector('[data-panel=surface]:not([aria-busy]) .marker')"
FIRST_GENERATION = (
    "/of 960 designs/.test(document.querySelector('#surface-card .note')?.textContent) && "
    "document.querySelector('[data-panel=surface] .plot')"
)
# Move a slider to each share of its length, and time the script and the painting of a panel's new picture.
DRAG = """async ([slider, panel, shares]) => {
    const input = document.querySelector(slider), script = [], painted = [];
    const plot = document.querySelector(`[data-panel=${panel}] .plot`);
    const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
    for (const share of shares) {
        while (document.documentElement.matches(".busy") && scope.view.state !== "running") await pause(20);
        await pause(900);
        const drawn = new Promise((done) => plot.once("plotly_afterplot", () => done(true)));
        const began = performance.now();
        input.value = share * input.max;
        input.dispatchEvent(new Event("input"));
        script.push(performance.now() - began);
        if (!(await Promise.race([drawn, pause(1500)]))) continue;
        await new Promise(requestAnimationFrame);
        await pause();
        painted.push(performance.now() - began);
    }
    return [script, painted];
}"""
SHARES = [0.9, 0.1, 0.7, 0.25, 1, 0.15, 0.5, 0.05, 0.8]


def answer(url, panel, **view):
    if message := ask(url, panel, **view).get("message"):
        raise RuntimeError(message)


def server(folder):
    study = Study.create(folder / "space" / "large", plan("ageing", {"replicates": 10}, {}))
    for member in members_of(study.manifest()):  # the files of 720 runs, without the hours
        shutil.copytree(GALLERY / "pressure" / "mux_0.04_300", study.path / member.name)
    with serving(folder / "space") as live:
        for panel, run in (("lifetime", "gallery/ageing-majority"), ("trajectory", "gallery/objectives/te")):
            ask(live.url, panel, run=run)
        time.sleep(12)  # for the libraries and the launcher to load

        def timed(panel, cases, **view):
            return ms(median(lambda case: answer(live.url, panel, **view, **case), cases))

        ageing, reservoir = {"run": "gallery/ageing"}, {"run": "gallery/reservoir"}
        yield "what if, 4,800 designs: the first time", timed("front", [{"if_damage": 0.05}], **ageing)
        yield (
            "what if: another δ",
            timed("front", [{"if_damage": step / 50} for step in range(1, 10)], **ageing),
        )
        yield (
            "what if: another δ, with the surface drawn",
            timed("surface", [{"if_damage": step / 51} for step in range(1, 10)], **ageing),
        )
        yield (
            "what if, an exact front of 19,000 cells",
            timed(
                "front", [{"if_damage": step / 50} for step in range(1, 10)], run="gallery/exact/mux_0.04_300"
            ),
        )
        best = ageing | {"best_known": True}
        answer(live.url, "front", **best)
        yield (
            "the best known front for another δ, with the surface",
            timed("surface", [{"if_damage": step / 53} for step in range(1, 10)], **best),
        )
        yield "the strategy map: the first time", timed("strategy", [{}], **best)
        yield (
            "the strategy map: other weights",
            timed("strategy", [{"weights": [step, 0.009, 2]} for step in range(1, 10)], **best),
        )
        yield (
            "phase diagram, paper run",
            timed("phases", [{"if_damage": step / 52} for step in range(1, 6)], **ageing),
        )
        yield (
            "phase diagram, exact front",
            timed(
                "phases", [{"if_damage": step / 52} for step in range(1, 6)], run="gallery/exact/mux_0.04_300"
            ),
        )
        rows = Run(GALLERY / "reservoir").front().optimal.tolist()
        marked = reservoir | {"row": rows[0]}  # as a browser asks
        yield "a reservoir's wiring", timed("wiring", [{"selected": row} for row in rows[:7]], **reservoir)
        yield "its trajectories", timed("trajectory", [{"selected": row} for row in rows[7:14]], **reservoir)
        yield (
            "what if, reservoir: trajectories",
            timed("trajectory", [{"if_leak": step / 20} for step in range(3, 10)], **marked),
        )
        yield (
            "what if, reservoir: te",
            timed("audit", [{"if_leak": step / 21} for step in range(3, 10)], **marked),
        )
        yield (
            "what if, reservoir: the whole front",
            timed("front", [{"if_leak": step / 22} for step in range(3, 10)], **reservoir),
        )
        panels = (
            "page",
            "study-status",
            "pressure",
            "hypervolume-map",
            "ruggedness-map",
            "outcomes",
            "across-damage",
        )
        yield (
            "a study of 720 runs: all its panels",
            ms(seconds(lambda: [answer(live.url, panel, page="studies", study="large") for panel in panels])),
        )
        yield "the Papers page", timed("page", [{}], page="papers")


def page(folder):
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch_persistent_context(
            folder / "profile",
            executable_path=find_browser(playwright),
            args=FLAGS,
            viewport={"width": 1280, "height": 720},
        ).new_page()

        def until(condition):
            tab.wait_for_function(f"() => {condition}", polling=10)

        def drag(panel="surface", slider="#weights input", shares=SHARES):
            plot(tab, panel).wait_for()
            tab.locator(slider).first.wait_for()
            script, painted = tab.evaluate(DRAG, [slider, panel, shares])
            return f"{max(script):.1f} ms of script at most", f"{statistics.median(painted or [0]):.0f} ms"

        port = "--port=0"
        for visit in ("a browser's first visit", "its second", "its third"):
            tab.goto("about:blank")
            began = time.perf_counter()
            with serving(folder / "space", port) as live:
                tab.goto(live.url, wait_until="commit")
                until(DRAWN)
                yield f"from the command to the first screen: {visit}", f"{time.perf_counter() - began:.1f} s"
                settle(tab)
                port = f"--port={urlsplit(live.url).port}"
        with serving(folder / "space", port) as live:
            tab.goto(live.url)
            tab.wait_for_timeout(12000)
            yield from zip(("a λ drag", "the circuit is painted"), drag("circuit"), strict=True)
            tab.goto(f"{live.url}?run=gallery/ageing&best_known=true")
            yield "a δ drag: the best known front is painted", drag(slider="#what-if input")[1]
            tab.goto(f"{live.url}?run=gallery/reservoir")
            yield "a λ drag: a reservoir's wiring is painted", drag("wiring")[1]
            for _ in range(3):
                tab.goto(f"{live.url}?run=gallery/ageing")
                until(DRAWN)
                tab.get_by_text("A new run").click()
                tab.wait_for_timeout(2000)
                began = time.perf_counter()
                tab.get_by_role("button", name="Evolve", exact=True).click()
                until(f"!scope.view.run.startsWith('gallery') && scope.view.version && {FIRST_GENERATION}")
                took = time.perf_counter() - began
                yield (
                    "from Evolve to the first generation; a λ drag meanwhile",
                    f"{took:.1f} s; {drag(shares=SHARES[:4])[0]}",
                )
                until("scope.view.state === 'finished'")
            yield (
                "the Quick preset, watched",
                f"{Run(next(live.log.parent.glob('space/ageing-*'))).manifest().seconds:.1f} s",
            )
            for rows, objectives, sphere in ((100_000, 3, False), (100_000, 3, True), (20_000, 10, False)):
                file = table(folder / "table.csv", rows, objectives, sphere)
                settle(tab)
                began = time.perf_counter()
                tab.set_input_files("#file", file)
                tab.get_by_role("button", name="Show the front").click()
                until(DRAWN)
                took = time.perf_counter() - began
                settle(tab)
                yield (
                    f"{rows:,} rows of {objectives}{', all optimal' * sphere}: on screen; a λ drag",
                    f"{took:.1f} s; {drag(shares=SHARES[:4])[0]}",
                )
