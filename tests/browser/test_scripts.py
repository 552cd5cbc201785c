"""What the scripts work out by themselves."""

import pytest

from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.browser.driver import click, settle, view, visit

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
    page.get_by_text("Axes ▾").click()
    page.get_by_title("x", exact=True).select_option("2")
    click(page, "Present")
    page.locator('[name="caption"]').fill("Headerless")
    page.keyboard.press("Enter")
    address = page.locator(".listed", has_text="Headerless").get_by_role("link").get_attribute("href")
    visit(page, address)
    assert view(page)["x"] == "2"
    assert page.locator(".plot").first.evaluate("plot => plot.layout.scene.xaxis.title.text") == "Column 2"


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
    assert view(page).keys() & {"selected", "pins", "critical"} == {"critical"}
    page.evaluate("scope.go({run: 'gallery/ageing-majority'})")
    settle(page)
    assert view(page)["theme"] == "dark" and "critical" not in view(page)
