import io

import numpy as np
import pytest
from PIL import Image

from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.browser.driver import centre, click, drag, fill, plot, settle, view, visit
from tests.support import serving

FRONT = Run(GALLERY / "ageing").front()


@pytest.fixture(params=[1280, 1920])
def any_size(page, request):
    """On the larger screen, plots are zoomed."""
    page.set_viewport_size({"width": request.param, "height": request.param * 9 // 16})


def test_the_first_screen_shows_surface_sliders_and_design_without_scrolling(page):
    visit(page)
    for part in (
        plot(page, "surface"),
        plot(page, "surface").locator(".marker"),
        page.locator("#weights"),
        plot(page, "circuit"),
        plot(page, "lifetime"),
    ):
        box = part.bounding_box()
        assert box["height"] > 10 and box["y"] + box["height"] <= 720
    assert view(page)["row"] == choice.pick(FRONT, [4, 0.009, 2])


def test_the_browser_picks_what_the_engine_picks(page):
    visit(page)
    rng = np.random.default_rng(0)
    for trial in range(200):
        terms = rng.integers(0, 4, (30, trial % 10 + 1)) / rng.choice([1, 3, 10])
        weights, rule = (
            (rng.integers(0, 4, terms.shape[1]) / 10).tolist(),
            ("sum", "chebyshev")[trial // 10 % 2],
        )
        assert page.evaluate(
            "([c, w, r]) => scope.best(c, w, r).index", [terms.T.tolist(), weights, rule]
        ) == choice.best(terms, weights, rule)


def test_a_drag_moves_marker_and_numbers_without_the_server(page):
    visit(page)
    held = []
    page.route("**/panels", lambda route: held.append(route))
    marker = plot(page, "surface").locator(".marker")
    before = centre(marker), page.locator("#numbers").inner_text()
    drag(page, page.locator("#weights input").first, 0.4, 0.1)
    assert centre(marker) != before[0] and page.locator("#numbers").inner_text() != before[1]
    assert view(page)["row"] == choice.pick(FRONT, view(page)["weights"]) and held


def test_the_marker_lies_on_the_rendered_point_and_a_click_there_selects_it(page, any_size):
    row = int(FRONT.optimal[FRONT.table["connections"][FRONT.optimal].argmax()])
    only = (
        f'ranges={{"regeneration":[{FRONT.table["regeneration"][row]},{FRONT.table["regeneration"][row]}]}}'
    )
    visit(page, f"?show_plane=false&colour=connections&camera=[1.2,1.7,0.9,0,0,-0.1]&{only}")
    x, y = centre(plot(page, "surface").locator(".marker"))
    page.add_style_tag(content=".marker { visibility: hidden }")
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).astype(int)
    down, across = np.nonzero(
        np.ptp(pixels[int(y) - 20 : int(y) + 20, int(x) - 20 : int(x) + 20], axis=2) > 80
    )
    assert abs(down.mean() - 20) < 3 and abs(across.mean() - 20) < 3
    page.mouse.move(x, y, steps=3)
    page.wait_for_timeout(700)
    page.mouse.click(x, y, delay=100)
    assert view(page)["selected"] == f"4000:{row}"


def test_the_camera_survives_updates_and_a_pasted_link_restores_the_view(page):
    visit(page)
    x, y = centre(plot(page, "surface"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y + 20, steps=5)
    page.mouse.up()
    turned = view(page)["camera"]
    assert "selected" not in view(page)
    drag(page, page.locator("#what-if input").first, 0.5, 0.8)
    drag(page, page.locator("#weights input").nth(2), 0.4, 0.7)
    page.locator("#optima-card").get_by_title("View").select_option("table")
    page.locator("#table tbody tr").nth(3).click()
    settle(page)
    before, other = view(page), page.context.new_page()
    other.goto(page.url)
    settle(other)
    for tab in (page, other):
        eye = plot(tab, "surface").evaluate("plot => scope.cameraOf(plot).eye")
        assert list(eye.values()) == pytest.approx(turned[:3], abs=0.05)
        assert all(
            view(tab)[key] == before[key]
            for key in ("run", "tile_overview_3", "weights", "selected", "if_damage", "row")
        )
    assert other.locator("#numbers").inner_text() == page.locator("#numbers").inner_text()
    page.go_back()
    assert "selected" not in view(page) and view(page)["tile_overview_3"] == "table"


def test_a_fast_what_if_drag_ends_on_its_last_value_with_few_requests(page):
    visit(page)
    asked = []
    page.on("request", lambda request: '"surface"' in (request.post_data or "") and asked.append(request))
    page.evaluate("""async () => {
        const input = document.querySelector("#what-if input");
        for (let place = 0; place < 120; place++) {
            input.value = place;
            input.dispatchEvent(new Event("input"));
            await new Promise((done) => setTimeout(done));
        }
    }""")
    settle(page)
    front = Run(GALLERY / "ageing").front(damage=view(page)["if_damage"])
    shown = plot(page, "surface").evaluate("plot => plot.data.find((trace) => trace.mode === 'markers').z")
    assert shown == front.table["error"][front.optimal].tolist() and 0 < len(asked) < 60
    assert view(page)["row"] == choice.pick(front, [4, 0.009, 2])
    assert "What if" in page.locator("#surface-card .note").inner_text()


def test_the_phase_diagram_and_the_sliders_move_each_other(page, any_size):
    visit(page, "?focus=phases")
    marker = plot(page, "phases").locator(".marker")
    x, y = centre(marker)
    page.mouse.click(x + 60, y + 60)
    assert centre(marker) == pytest.approx((x + 60, y + 60), abs=2)
    assert view(page)["row"] == choice.pick(FRONT, view(page)["weights"])
    drag(page, page.locator("#weights input").first, 0.4, 1)
    assert centre(marker)[1] < y + 50


def test_watching_a_network_age_and_cutting_a_link(page):
    visit(page, "?focus=ageing")
    page.get_by_role("button", name="Play: Age").click()
    seen = set()
    while len(seen) < 3:
        seen.add(plot(page, "ageing").evaluate("plot => JSON.stringify(plot.data[1].y)"))
        assert view(page).get("step", 0) < 299
    visit(page, "?focus=cuts")
    box = plot(page, "cuts").bounding_box()
    x, y = plot(page, "cuts").evaluate(
        "p => { const t = p.data.at(-1), l = p._fullLayout; return [l.xaxis._offset + "
        "l.xaxis.d2p(t.x.at(-5)), l.yaxis._offset + l.yaxis.d2p(t.y.at(-5))]; }"
    )
    page.mouse.click(box["x"] + x, box["y"] + y, delay=50)
    settle(page)
    assert "with 1 cut" in plot(page, "cuts").text_content()


def test_replay_plays_to_the_end_and_earlier_designs_can_be_chosen(page):
    visit(page, "?frame=3423&tab=table")
    earlier = Run(GALLERY / "ageing").front(3423)
    assert view(page)["row"] == choice.pick(earlier, [4, 0.009, 2])
    page.get_by_role("button", name="Connections C").click()
    settle(page)
    page.locator("#table tbody tr").last.click()
    settle(page)
    clicked, numbers = view(page)["selected"], page.evaluate("scope.chosen.connections")
    assert (
        clicked == f"replay3423:{view(page)['row']}"
        and numbers == earlier.table["connections"][view(page)["row"]]
    )
    page.get_by_role("button", name="Play: Generation").click()
    page.wait_for_function("() => scope.view.frame === 4000")
    settle(page)
    assert (view(page)["selected"], page.evaluate("scope.chosen.connections")) == (clicked, numbers)


def test_a_lasso_and_a_brush_constrain_the_front(page, any_size):
    visit(page, "?focus=projection-xz")
    x, y = centre(plot(page, "projection-xz"))
    page.mouse.move(x, y)
    page.mouse.down()
    for corner in ((200, 0), (200, 190), (0, 190)):
        page.mouse.move(x + corner[0], y + corner[1], steps=4)
    page.mouse.up()
    settle(page)
    lasso = view(page)["lasso"]
    start = plot(page, "projection-xz").evaluate(
        "(plot, [clientX, clientY]) => scope.dataAt(plot, {clientX, clientY})", [x, y]
    )
    assert lasso["corners"][0] == pytest.approx(start, abs=0.01)
    assert (
        view(page)["row"]
        == choice.pick(FRONT.inside(lasso["columns"], np.array(lasso["corners"])), [4, 0.009, 2])
        != choice.pick(FRONT, [4, 0.009, 2])
    )
    visit(page, "?focus=parallel")
    x, y = centre(plot(page, "parallel"))
    page.mouse.move(x - 20, y - 60)
    page.mouse.down()
    page.mouse.move(x + 20, y + 60, steps=4)
    page.mouse.up()
    settle(page)
    assert list(view(page)["ranges"]) == ["connections"]
    assert view(page)["row"] == choice.pick(FRONT.within(view(page)["ranges"]), [4, 0.009, 2])


@pytest.mark.parametrize(
    "query",
    [
        "run=deleted",
        "weights=heavy",
        "camera=[1]",
        "if_damage=7",
        "page=x",
        "tour=none",
        "page=studies&study=gone",
        "pins=3",
    ],
)
def test_a_link_that_leads_nowhere_gives_a_helpful_page(page, query):
    visit(page, f"?{query}")
    assert (
        page.get_by_role("heading").inner_text() == "This link cannot be opened"
        and page.get_by_role("alert").inner_text()
    )
    if query == "run=deleted":
        click(page, "Open the gallery", "link")
        assert plot(page, "surface").is_visible()


def test_switching_views_many_times_loses_no_webgl_context(page):
    visit(page)
    stops = [
        {"run": "gallery/reservoir", "focus": key} for key in ("trajectories", "in-time", "space", "surface")
    ]
    for stop in [
        *stops,
        {"run": "gallery/objectives/te+cost"},
        {"page": "papers"},
        {"run": "gallery/ageing"},
    ] * 4:
        page.evaluate("view => scope.go(view)", stop)
        settle(page)
    assert plot(page, "surface").evaluate("plot => !plot._fullLayout.scene._scene.glplot.gl.isContextLost()")


def test_the_sampled_switch_gives_the_searchs_own_front(page):
    sampled = Run(GALLERY / "ageing").front(sampled=True)
    visit(page)
    assert page.locator("#surface-card .note").inner_text().startswith(f"{len(FRONT.optimal):,} of")
    click(page, "Sampled")
    assert page.locator("#surface-card .note").inner_text().startswith("Sampled scores. 1,196 of")
    assert view(page)["row"] == choice.pick(sampled, [4, 0.009, 2])
    assert "Sampled error" in page.locator("#numbers").inner_text()


def test_conditions_from_the_command_line_and_the_page_grey_rows_out(page, tmp_path):
    file = tmp_path / "beams.csv"
    file.write_text("material,cost,sag,stress\nwood,1,1,90\nsteel,2,2,150\nsteel,3,3,100\nsteel,4,4,50\n")
    with serving(tmp_path / "space", file, "--objectives=cost,sag", "--where=material=steel") as server:
        own = page.context.browser.new_page()
        own.goto(server.url)
        settle(own)
        assert view(own)["row"] == 1
        own.get_by_text("Filter", exact=True).click()
        fill(own, condition="stress<=100")
        click(own, "Apply")
        assert view(own)["row"] == 2
        excluded = plot(own, "surface").evaluate("plot => plot.data.find(({name}) => name === 'Excluded').x")
        assert excluded == [1, 2]
        own.close()
