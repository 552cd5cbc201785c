"""One screen, on which all views agree."""

import json
import random

import numpy as np
import pytest

from paretoscope import best_known
from paretoscope.components.library.uploads import add_file
from paretoscope.engine.ageing.network import live_parts
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.workspace import GALLERY
from tests.browser.driver import centre, click, drag, fill, open_the_form, plot, press, settle, view, visit
from tests.support import small_run

RUN = Run(GALLERY / "ageing")
# The parts that reach beyond the window, or are cut off by a rail or a tile.
OUT_OF_SIGHT = """selector => [...document.querySelectorAll(selector)].filter((part) => {
    const box = part.getBoundingClientRect();
    const frame = part.parentElement.closest(".rail, .stage").getBoundingClientRect();
    const bottom = Math.min(frame.bottom, innerHeight), right = Math.min(frame.right, innerWidth);
    return !box.height || box.top < frame.top || box.bottom > bottom + 1 || box.right > right + 1;
}).map((part) => part.id || part.outerHTML.slice(0, 80))"""
SCROLLS = """() => {
    const { scrollHeight, scrollWidth } = document.documentElement;
    return scrollHeight > innerHeight || scrollWidth > innerWidth;
}"""
HAS_LINKS = """links => {
    const [red, blue] = document.querySelector("[data-panel=circuit] .plot").data;
    return red.x.length + blue.x.length === 3 * links;
}"""
MESSAGES = '[data-message]:not([data-message=""])'


def table_of(server, objectives):
    values = np.random.default_rng(0).random((80, objectives)) * 10.0 ** np.arange(7, 7 - objectives, -1)
    names = [f"The yearly cost of running the plant in region {number}" for number in range(objectives)]
    lines = [",".join(names), *(",".join(map(str, row)) for row in values)]
    return add_file(server.workspace, "\n".join(lines).encode(), "plants.csv", choice=Choice(names))


@pytest.mark.parametrize("source", ["gallery/ageing", "gallery/reservoir", 2, 10])
def test_sliders_design_and_two_views_are_in_sight_in_every_tab(page, server, source):
    visit(page, f"?run={source if isinstance(source, str) else table_of(server, source)}")
    for tab in page.locator(".tabs button").all_inner_texts():
        click(page, tab)
        for width, height in ((1920, 1080), (1440, 900), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            parts = "#weights input, #numbers b, .tile, .tabs button, #design-views .card"
            assert page.evaluate(OUT_OF_SIGHT, parts) == [] and not page.evaluate(SCROLLS), (tab, width)
        assert page.locator(".tile").count() >= 2 and page.locator(MESSAGES).count() == 0
    numbers = page.locator("#numbers b").evaluate_all("all => all.map((b) => b.scrollWidth - b.clientWidth)")
    labels = page.locator("#numbers span").all_inner_texts()
    assert max(numbers) <= 1 and len({label[:16] for label in labels}) == len(labels)


def test_on_a_phone_a_plot_and_the_sliders_are_in_sight_together(page):
    page.set_viewport_size({"width": 390, "height": 750})
    visit(page)
    assert page.evaluate(OUT_OF_SIGHT, "#weights input, #numbers b, #surface-card") == []
    assert plot(page, "surface").bounding_box()["height"] > 200 and not page.evaluate(SCROLLS)


def test_tiles_are_swapped_and_enlarged_and_the_link_keeps_them(page):
    def tiles():
        return page.locator(".tile > [data-panel]").evaluate_all(
            "all => all.map((each) => each.dataset.panel)"
        )

    visit(page)
    page.locator("#surface-card").get_by_title("View").select_option("optima")
    settle(page)
    page.locator("#map-card").get_by_title("View").select_option("circuit")
    settle(page)
    page.reload()
    settle(page)
    assert tiles() == ["optima", "circuit", "surface"] and plot(page, "circuit").count() == 1
    click(page, "Enlarge: Circuit")
    assert tiles() == ["circuit"] and plot(page, "circuit").bounding_box()["width"] > 700
    click(page, "Back to the tiles")
    assert tiles() == ["optima", "circuit", "surface"]


def test_the_circuit_follows_a_drag_without_the_server(page):
    visit(page)
    page.wait_for_function("""() => {
        const { ready } = document.querySelector("[data-panel=circuit]");
        return [...scope.rowsWithinReach()].every((row) => ready?.byRow.has(row));
    }""")
    page.route("**/panels", lambda route: None)
    for share in (0.1, 0.95):
        drag(page, page.locator("#weights input").first, 0.4, share)
        (links,) = live_parts(RUN.front().table["wiring"][[view(page)["row"]]])["connections"]
        page.wait_for_function(HAS_LINKS, arg=int(links), timeout=10_000)


def test_the_best_known_switch_and_a_click_on_the_strategy_map(page):
    visit(page, "?tab=landscape")
    assert "above the best known" in page.locator("#gap-line").inner_text()
    page.mouse.click(*centre(plot(page, "strategy")), delay=50)
    settle(page)
    now = view(page)
    front = best_known(RUN, damage=now["if_damage"], lifespan=now["if_lifespan"])
    assert now["best_known"] and now["row"] == choice.pick(front, [4, 0.009, 2])
    click(page, "This run")
    assert view(page)["row"] == choice.pick(
        RUN.front(damage=now["if_damage"], lifespan=now["if_lifespan"]), [4, 0.009, 2]
    )


def test_a_library_for_another_task_is_built_in_the_background(page, server):
    evolve(small_run(server.workspace.root / "parity", "paper", task="01101001"))
    visit(page, "?run=parity")
    press(page, "Best known")
    page.locator("#library-switch progress").wait_for()
    press(page, "Stop")
    page.locator("#library-switch").get_by_role("button", name="Resume").wait_for()
    assert view(page)["best_known"] and plot(page, "surface").is_visible()
    assert (server.workspace.root / "library-ageing-01101001").is_dir()


def test_a_clicked_design_is_marked_only_where_it_belongs(page):
    beaten = RUN.front().dominated[0]
    visit(page, f"?selected={beaten}&tile_overview_1=phases&tile_overview_2=table")
    assert [plot(page, key).locator(".marker").count() for key in ("phases", "optima")] == [0, 0]
    assert page.locator("#table tr.chosen td").first.inner_text() == f"{beaten + 1:,}"
    assert page.locator("#standing").inner_text().startswith("Dominated")
    drag(page, page.locator("#weights input").first, 0.4, 0.5)
    settle(page)
    assert [plot(page, key).locator(".marker").count() for key in ("phases", "optima")] == [1, 1]


def test_a_click_and_a_pin_last_while_a_run_goes_on(page):
    visit(page, "?tab=table")
    open_the_form(page)
    fill(page, population=40, generations=200_000, replicates=1)
    press(page, "Evolve")
    page.wait_for_function("() => scope.view.state === 'running' && scope.view.version")
    page.locator("#table tbody tr").first.dispatch_event("click")
    page.wait_for_function("() => scope.isClicked && scope.chosen.regeneration")
    page.get_by_role("button", name="Pin", exact=True).wait_for()
    rate = page.evaluate("scope.chosen.regeneration")
    for _ in range(3):
        page.wait_for_function("seen => scope.view.version > seen", arg=view(page)["version"])
    press(page, "Pin")
    press(page, "Stop")
    page.wait_for_function("() => scope.view.state === 'stopped'")
    settle(page)
    assert page.evaluate("scope.chosen.regeneration") == rate and view(page)["pins"]
    assert page.get_by_role("button", name="Unpin", exact=True).count() == 1


def test_typed_values_outlast_another_preset_and_another_column(page):
    visit(page)
    open_the_form(page)
    fill(page, lifespan=77)
    page.get_by_title("Preset").select_option("Figure 5: high damage")
    settle(page)
    assert [page.locator(f'[name="{name}"]').input_value() for name in ("damage", "lifespan")] == [
        "0.7",
        "77",
    ]

    page.get_by_text("Filter", exact=True).click()
    fill(page, **{"from connections": 40, "to connections": 30})
    page.get_by_title("Another column").select_option("feasibility")
    fill(page, **{"from feasibility": 0.9})
    click(page, "Apply")
    assert "reversed" in page.locator("#filters .complaint").inner_text()
    fill(page, **{"from connections": ""})
    click(page, "Apply")
    assert page.locator("#chips button").all_inner_texts() == ["C ≤ 30", "Feasibility ≥ 0.9"]
    page.locator("#chips button").first.click()
    page.get_by_text("Filter", exact=True).click()
    settle(page)
    assert page.locator('[name="to connections"]').input_value() == ""


def test_a_link_keeps_a_flat_zoom_and_the_last_notch_of_the_wheel(page):
    def ranges():
        return plot(page, "map").evaluate("plot => [...plot.layout.xaxis.range, ...plot.layout.yaxis.range]")

    def eye():
        return plot(page, "surface").evaluate("plot => Object.values(scope.cameraOf(plot).eye)")

    visit(page)
    whole, distant = ranges(), eye()
    x, y = centre(plot(page, "map"))
    page.mouse.move(x - 50, y - 60)
    page.mouse.down()
    page.mouse.move(x + 30, y + 30, steps=4)
    page.mouse.up()
    page.mouse.move(*centre(plot(page, "surface")))
    page.mouse.wheel(0, -100)
    page.wait_for_timeout(2000)
    zoomed, near = ranges(), eye()
    assert zoomed != whole and near != pytest.approx(distant, abs=0.02)
    page.reload()
    settle(page)
    assert ranges() == pytest.approx(zoomed) and eye() == pytest.approx(near, abs=0.01)
    page.mouse.dblclick(x, y, delay=20)
    settle(page)
    assert ranges() == whole and "zoom" not in view(page)


def test_a_link_from_far_down_a_page_opens_at_the_top(page):
    visit(page, "?page=papers")
    page.get_by_role("link", name="Open the study").last.click()
    settle(page)
    assert page.evaluate("scrollY") == 0 and view(page)["page"] == "studies"


@pytest.mark.parametrize("seed", [0, 1])
def test_a_short_random_walk(page, server, seed):
    """`tests/components/test_walk.py` takes the long one, against the server."""
    other = small_run(server.workspace.root / f"other-{seed}", "paper")
    evolve(other)
    rng = random.Random(seed)

    def one_of(selector):
        return rng.choice(page.locator(selector).all())

    def pick_in(menu):
        menu.select_option(rng.choice(menu.evaluate("menu => [...menu.options].map(({ value }) => value)")))

    def click_in(plot):
        box = plot.bounding_box()
        page.mouse.click(
            box["x"] + rng.uniform(0.3, 0.6) * box["width"], box["y"] + 0.6 * box["height"], delay=50
        )

    def delete_the_overlay():
        page.evaluate("key => scope.set({overlay: [key]}, true)", other.path.name)
        page.evaluate("key => scope.act('delete', {key})", other.path.name)

    moves = [
        lambda: one_of(".tabs button").click(),
        lambda: pick_in(one_of(".tile .title select")),
        lambda: one_of("#library-switch button, #details button, #chips button").click(),
        lambda: drag(page, one_of("#weights input, #what-if input, #replay input"), 0.5, rng.random()),
        lambda: drag(page, one_of("#what-if input, #replay input"), 0.5, rng.random()),
        lambda: click_in(one_of(".tile > [data-panel]:not(.controls)")),
        lambda: page.evaluate("scope.set({ranges: {feasibility: [0.5, null]}, colour: 'feasibility'}, true)"),
        delete_the_overlay,
        page.reload,
        lambda: page.evaluate("history.length") > 4 and page.go_back(),
    ]
    visit(page, "?run=gallery/ageing")
    for move in [*rng.sample(moves, len(moves)), *rng.sample(moves[:6], 6)]:
        move()
        settle(page)
        assert page.locator(MESSAGES).count() == 0, view(page)
        shown = page.locator(".tile").evaluate_all(
            "all => all.map((tile) => [tile.id, tile.querySelector('select').value])"
        )
        assert all(card == f"{value}-card" for card, value in shown)
        with page.expect_download() as waiting:
            page.evaluate("scope.act('export', {what: 'design', once: Math.random()})")
        (exported,) = json.loads(waiting.value.path().read_text("utf-8"))
        assert (
            "cut" in waiting.value.suggested_filename
            or page.evaluate("scope.chosen").items() <= exported.items()
        )
    numbers = page.locator("#numbers").inner_text()
    page.goto(page.evaluate("scope.queryOf(scope.view)"))
    settle(page)
    assert page.locator("#numbers").inner_text() == numbers
