import json

import numpy as np
import pytest
from PIL import Image

from paretoscope.engine.imports.objectives import open_front
from paretoscope.engine.pareto import choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.browser.driver import centre, click, drag, export, plot, save_picture, settle, view, visit
from tests.support import ROOT, rows_of

FRONT = Run(GALLERY / "ageing").front()


@pytest.mark.parametrize("name", ["ageing", "reservoir"])
def test_a_whole_tour_by_keyboard(page, name):
    tour = json.loads((ROOT / "components" / "talks" / "tours" / f"{name}.json").read_text("utf-8"))
    visit(page)
    click(page, "Present")
    page.locator(".listed", has_text=tour["title"]).get_by_role("link").press("Enter")
    for number, scene in enumerate(tour["scenes"]):
        settle(page)
        assert page.locator("#caption p").inner_text() == scene["caption"]
        assert plot(page, scene["view"].get("focus", "surface")).bounding_box()["height"] > 300
        assert (
            page.locator('[data-message]:not([data-message=""])').count() == 0
            and not page.locator("header").is_visible()
        )
        page.keyboard.press("PageDown" if number % 2 else "ArrowRight")
    page.keyboard.press("ArrowLeft")
    assert view(page)["scene"] == len(tour["scenes"]) - 2
    page.keyboard.press("Escape")
    assert page.locator("header").is_visible()


def test_a_saved_scene_brings_its_view_back(page):
    visit(page, "?weights=[9,0.001,1]&focus=map")
    click(page, "Present")
    page.locator('[name="caption"]').fill("<b>Mine</b>")
    page.keyboard.press("Enter")
    listed = page.locator(".listed", has_text="<b>Mine</b>")
    listed.wait_for()
    visit(page)
    click(page, "Present")
    listed.get_by_role("link", name="Show").click()
    settle(page)
    assert (view(page)["weights"], view(page)["focus"]) == ([9, 0.001, 1], "map") and page.locator(
        "#caption p"
    ).inner_text() == "<b>Mine</b>"


def test_the_exported_page_works_from_disk(page, server, tmp_path):
    visit(page)
    file = export(page, "A web page", tmp_path)
    offline, requests = page.context.new_page(), []
    offline.on("request", lambda request: requests.append(request.url))
    offline.goto(file.as_uri())
    marker = offline.locator(".marker")
    before = centre(marker)
    drag(offline, offline.locator("#weights input").first, 0.4, 0.1)
    assert centre(marker) != before and view(offline)["row"] == choice.pick(FRONT, view(offline)["weights"])
    assert offline.locator(".gl-container canvas").count() == 1 and requests == [file.as_uri()]


def test_pictures_have_the_marker_and_flat_ones_are_vectors(page, tmp_path):
    visit(page)
    picture = Image.open(save_picture(page, "surface", "png", tmp_path))
    assert (
        np.abs(np.asarray(picture.convert("RGB")).astype(int) - (0xE0, 0x24, 0x7F)).sum(axis=2) < 30
    ).sum() > 100
    click(page, "Landscape")
    for key in ("feasibility", "map"):
        svg = save_picture(page, key, "svg", tmp_path).read_text("utf-8")
        assert (
            "<image" not in svg
            and svg.count("<path") + svg.count("<rect") > 200
            and "rgb(224, 36, 127)" in svg
        )


def test_csv_json_and_an_archive_that_opens_again(page, tmp_path):
    visit(page, '?ranges={"error":[null,0.1]}')
    within = FRONT.within({"error": (None, 0.1)})
    assert len(rows_of(export(page, "The front", tmp_path).read_text("utf-8-sig"))) == len(within.optimal)
    assert (
        len(rows_of(export(page, "within the filters", tmp_path).read_text("utf-8-sig")))
        == within.eligible.sum()
    )
    assert (
        json.loads(export(page, "This design", tmp_path).read_text())[0]["error"]
        == FRONT.table["error"][view(page)["row"]]
    )
    archive = export(page, "as an archive", tmp_path)
    (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-500])
    page.set_input_files("#file", tmp_path / "cut.zip")
    assert "nothing was opened" in page.locator(".notice.bad").inner_text()
    page.set_input_files("#file", archive)
    page.wait_for_function("() => scope.view.run.startsWith('run-')")
    settle(page)
    assert view(page)["row"] == choice.pick(FRONT, [4, 0.009, 2])


def test_a_dropped_file_is_previewed_and_its_text_stays_text(page, tmp_path):
    rows = [
        f"=1+1;{a:.3f};{b:.3f};{-c:.3f}".replace(".", ",")
        for a, b, c in np.random.default_rng(0).random((60, 3))
    ]
    (tmp_path / "mine.csv").write_text(
        "\r\n".join(["My results", "note;<img src=x>;coût;gain", *rows, "x;;1;1"]), "utf-8-sig"
    )
    visit(page)
    files = page.evaluate_handle(
        "bytes => { const t = new DataTransfer(); "
        "t.items.add(new File([new Uint8Array(bytes)], 'mine.csv')); return t; }",
        list((tmp_path / "mine.csv").read_bytes()),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_title("Role of gain").locator("select").select_option("max")
    press = page.get_by_role("button", name="Show the front")
    press.click()
    plot(page, "surface").wait_for()
    settle(page)
    front = open_front(tmp_path / "mine.csv", ["<img src=x>", "coût", "gain"], ["gain"])
    assert f"{len(front.optimal)} of 60 designs" in page.locator("#surface-card .note").inner_text()
    assert "1 of 61 rows is kept off the front" in page.locator(".rail").first.inner_text()
    drag(page, page.locator("#weights input").nth(2), 0.4, 1)
    assert view(page)["row"] == choice.pick(front, view(page)["weights"], normalize=True)
    click(page, "Trade-offs")
    assert (
        "<img src=x>" in page.locator("#weights").inner_text()
        and "<img src=x>" in plot(page, "parallel").text_content()
    )
    assert page.locator('img[src="x"]').count() == 0
    first = rows_of(export(page, "The front", tmp_path).read_text("utf-8-sig"))[0]
    assert first["note"] == "'=1+1" and float(first["gain"]) < 0


def test_the_exported_page_opens_on_the_clicked_design_and_names_it(page, tmp_path):
    row = int(FRONT.optimal[7])
    visit(page, f"?selected={row}")
    offline = page.context.new_page()
    offline.goto(export(page, "A web page", tmp_path).as_uri())
    assert offline.locator("#design-name").inner_text() == f"Row {row + 1:,}"
    assert offline.locator("#numbers").inner_text() == page.locator("#numbers").inner_text()
