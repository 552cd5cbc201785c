"""A real Chromium on a real server."""

import os
import shutil
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
IDLE = (
    "() => document.querySelector('#page')?.children.length && "
    "!document.documentElement.classList.contains('busy')"
)


def find_browser(playwright):
    own = playwright.chromium.executable_path
    return os.environ.get("PARETOSCOPE_BROWSER") or next(
        filter(None, map(shutil.which, NAMES)), own if Path(own).exists() else None
    )


def settle(page):
    """Wait until no panel is waiting for an answer."""
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_function(IDLE)


def visit(page, query=""):
    page.goto(f"/{query}")
    settle(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def press(page, name):
    """Without settling: while a run goes on the page never does."""
    button(page, name).click()


def double_click(page, name, gap=0):
    """The second click comes `gap` milliseconds later, on whatever is in that place by then."""
    target = button(page, name) if isinstance(name, str) else name
    target.click()
    page.wait_for_timeout(gap)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def fill(page, **values):
    for name, value in values.items():
        page.locator(f'[name="{name}"]').fill(str(value))


def open_the_form(page):
    """For a new run, with all its settings."""
    page.get_by_text("A new run").click()
    page.get_by_text("More settings").click()


def open_options(page, key):
    page.locator(f"#{key}-card summary").click()
    settle(page)


def save_picture(page, key, form, folder):
    open_options(page, key)
    return download(page, page.locator(f'#{key}-card [data-image="{form}"]'), folder)


def await_state(page, state):
    page.wait_for_function("state => scope.view.state === state", arg=state)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    settle(page)


def drag(page, slider, *shares):
    """With the mouse, from the slider's first share of its length through the others."""
    box = slider.bounding_box()
    places = [(box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in shares]
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=6)
    page.mouse.up()


def view(page):
    return page.evaluate("scope.view")


def plot(page, key):
    return page.locator(f'[data-panel="{key}"] .plot')


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def download(page, button, folder):
    with page.expect_download() as waiting:
        button.click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def export(page, words, folder):
    page.get_by_text("Export", exact=True).click()
    return download(page, page.locator("header").get_by_role("button", name=words), folder)
