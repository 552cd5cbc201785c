"""What the scripts work out by themselves."""

import numpy as np
import pytest

from paretoscope.engine.ageing.network import live_parts
from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.browser.driver import (
    button,
    centre,
    click,
    drag,
    open_options,
    plot,
    save_picture,
    settle,
    view,
    visit,
)

FRONT = Run(GALLERY / "ageing").front()


def test_a_link_gives_back_each_value_with_its_type_and_no_private_key(page):
    visit(page)
    texts = ["2", "true", "null", '"quoted"', "[1]", "a b&c=d+e", "", "100%", "00011011", "é/,"]
    for value in [*texts, 2, 0.1, True, False, [1, "2"], {"2": [None, 1.5]}]:
        assert page.evaluate("x => scope.viewOf(scope.queryOf({x, row: 3, step: 1}))", value) == {"x": value}
    assert page.evaluate("location.search") in ("", "?run=gallery/ageing")
    link = page.get_by_role("link", name="Studies")
    assert link.get_attribute("href") == "?page=studies&run=gallery/ageing"


def test_a_scene_of_a_headerless_file_opens(page, tmp_path):
    (tmp_path / "front.txt").write_text("1.5 2 7\n2.5 1 3\n0.5 4 9\n")
    visit(page)
    page.set_input_files("#file", tmp_path / "front.txt")
    click(page, "Show the front")
    open_options(page, "surface")
    page.get_by_title("x", exact=True).select_option("2")
    click(page, "Present")
    page.locator('[name="caption"]').fill("Headerless")
    page.keyboard.press("Enter")
    address = page.locator(".listed", has_text="Headerless").get_by_role("link").get_attribute("href")
    visit(page, address)
    assert view(page)["x"] == "2"
    assert plot(page, "surface").evaluate("plot => plot.layout.scene.xaxis.title.text") == "Column 2"


def test_the_numbers_and_the_formula_are_the_chosen_designs(page):
    visit(page, "?weights=[8,0.002,5]")
    costs = FRONT.costs[view(page)["row"]]
    assert [float(text) for text in page.locator("#numbers b").all_inner_texts()] == pytest.approx(
        costs, rel=5e-3
    )
    assert page.locator("#weights output").all_inner_texts() == ["8", "0.002", "5"]
    formula = page.locator("#formula").inner_text().replace("\u00a0", " ")
    assert formula == f"Ω = 8 ε + 0.002 C + 5 ρ = {costs @ [8, 0.002, 5]:.3g}"
    assert page.locator("#chosen-by").inner_text() == "minimises Ω"


def test_keys_last_as_long_as_their_scope(page):
    visit(page, "?selected=5&pins=[1]&critical=0.1")
    page.evaluate("scope.set({frame: 1000, theme: 'dark'})")
    assert [view(page)[key] for key in ("selected", "pins", "critical")] == ["4000:5", ["4000:1"], 0.1]
    page.evaluate("scope.go({run: 'gallery/ageing-majority'})")
    settle(page)
    assert view(page)["theme"] == "dark" and "critical" not in view(page)


def marked(page, key):
    """The data under each of a flat plot's markers."""
    return plot(page, key).evaluate("""plot => [...plot.querySelectorAll(".marker")].map((marker) => {
        const { x, y, width, height } = marker.getBoundingClientRect();
        return scope.dataAt(plot, { clientX: x + width / 2, clientY: y + height / 2 });
    })""")


def test_markers_stand_on_the_chosen_designs_values(page):
    visit(page, "?weights=[8,0.002,5]&focus=parallel")
    costs = FRONT.costs[view(page)["row"]]
    optimal = FRONT.costs[FRONT.optimal]
    heights = (costs - optimal.min(axis=0)) / np.ptp(optimal, axis=0)
    assert np.array(marked(page, "parallel")) == pytest.approx(np.array(list(enumerate(heights))), abs=0.01)
    visit(page, "?weights=[8,0.002,5]&focus=optima")
    ((weight, error),) = marked(page, "optima")
    assert (weight, error) == pytest.approx((8, costs[0]), rel=0.05)


def test_a_brush_keeps_the_range_that_it_covers(page):
    visit(page, "?focus=parallel")
    x, y = centre(plot(page, "parallel"))
    at = "(plot, [clientX, clientY]) => scope.dataAt(plot, {clientX, clientY})[1]"
    shares = np.array([plot(page, "parallel").evaluate(at, [x, y + down]) for down in (120, 30)])
    page.mouse.move(x - 20, y + 30)
    page.mouse.down()
    page.mouse.move(x + 20, y + 120, steps=4)
    page.mouse.up()
    settle(page)
    links = FRONT.table["connections"][FRONT.optimal]
    assert view(page)["ranges"]["connections"] == pytest.approx(links.min() + shares * np.ptp(links), abs=0.5)


def test_an_svg_cell_has_the_colour_of_its_value(page, tmp_path):
    visit(page, "?focus=matrices")
    svg = save_picture(page, "matrices", "svg", tmp_path).read_text("utf-8")
    wiring = live_parts(FRONT.table["wiring"][[view(page)["row"]]])["wiring"]
    red, blue = svg.count('fill="rgb(209,56,43)"'), svg.count('fill="rgb(33,102,196)"')
    assert red != blue and (red, blue) == ((wiring > 0).sum(), (wiring < 0).sum())


def test_a_maximised_objective_is_subtracted(page):
    visit(page, "?run=gallery/reservoir&normalize=false&weights=[2,0.5,1]")
    assert page.locator("#formula").inner_text().replace("\u00a0", " ").startswith("Ω = − 2 te + 0.5 ")


def test_a_drag_ends_a_clicked_choice(page):
    visit(page, "?selected=5")
    drag(page, page.locator("#weights input").first, 0.4, 0.9)
    assert "selected" not in view(page) and view(page)["row"] == choice.pick(FRONT, view(page)["weights"])


def test_controls_show_the_values_in_the_view(page):
    visit(page, "?if_damage=0.25&rule=chebyshev")
    assert page.locator("#what-if output").all_inner_texts() == ["0.25", "300"]
    pressed = [button(page, name).get_attribute("aria-pressed") for name in ("Sum", "Chebyshev", "Normalise")]
    assert pressed == ["false", "true", "false"]


def test_the_theme_is_kept_and_a_copied_link_holds_the_view(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, "?weights=[8,0.002,5]")
    click(page, "Light or dark")
    click(page, "Copy link")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    settle(page)
    assert (view(page)["theme"], view(page)["weights"]) == ("dark", [8, 0.002, 5])


def test_scenes_side_by_side_turn_together(page):
    visit(page, "?run=gallery/reservoir&focus=trajectories")
    eyes = "plot => scope.scenesOf(plot.layout).map((name) => Object.values(scope.cameraOf(plot, name).eye))"
    before = plot(page, "trajectories").evaluate(eyes)
    x, y = plot(page, "trajectories").evaluate("""plot => {
        const { x, y, width, height } = plot.querySelector("#scene").getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    }""")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 10, steps=5)
    page.mouse.up()
    page.wait_for_timeout(1000)
    first, *others = plot(page, "trajectories").evaluate(eyes)
    assert first != pytest.approx(before[0], abs=0.2) and others == [pytest.approx(first, abs=0.2)] * 3


def test_a_players_marker_follows_its_step(page):
    visit(page, "?focus=ageing")
    marker = plot(page, "ageing").locator(".marker")
    places = []
    for step in (0, 100, 200):
        page.evaluate("step => scope.set({step})", step)
        places.append(centre(marker)[0])
    assert places[1] - places[0] == pytest.approx(places[2] - places[1], abs=1) and places[1] > places[0] + 50
