import json

import pytest
from dash import html
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

from paretoscope.components.ageing import study as ageing_study
from paretoscope.components.core import keys
from paretoscope.components.papers import page
from paretoscope.engine.gallery import verdicts
from paretoscope.engine.workspace import GALLERY

FIGURES = {panel.key.removeprefix("figure-"): panel for panel in page.PARTS}
LINKS = {
    f"{key}: {words}": view for key, exhibit in page.EXHIBITS.items() for words, view in exhibit.links.items()
}
MUX = {"run": "gallery/ageing"}
TE_AND_COST = {"run": "gallery/objectives/te+cost"}
# The panel that each figure is, and what it is drawn for.
SOURCES = {
    "2b-front": ("surface", MUX),
    "2b-fit": ("feasibility", MUX),
    "3-mux": ("map", MUX),
    "3-maj": ("map", {"run": "gallery/ageing-majority"}),
    "4": ("pressure", {"study": "gallery/pressure"}),
    "2A": ("measures", TE_AND_COST),
    "2B": ("all-circuits", TE_AND_COST),
    "2C": ("consensus", TE_AND_COST),
    "3A": ("conditions", {"study": "gallery/objectives"}),
    "3B": ("conditions-consensus", {"study": "gallery/objectives"}),
    "4A": ("wirings", TE_AND_COST),
    "4B": ("information", TE_AND_COST),
    "4C": ("strengths", TE_AND_COST),
    "5B": ("trajectories", TE_AND_COST),
    "5C": ("geometry", TE_AND_COST),
}


def descendants(tree):
    if isinstance(tree, list | tuple):
        for child in tree:
            yield from descendants(child)
    elif isinstance(tree, Component):
        yield tree
        yield from descendants(getattr(tree, "children", None))


def attributes(tree, name):
    return [getattr(part, name) for part in descendants(tree) if hasattr(part, name)]


def words_and_classes(tree, kind):
    return [(part.children, part.className) for part in descendants(tree) if isinstance(part, kind)]


def is_same(figure, other):
    """A plain truth, since pytest would take minutes to list the differences."""
    return to_json_plotly(figure) == to_json_plotly(other)


def damage_and_lifespan(context):
    settings = context.run.settings()
    return f"δ {settings.damage}, τ {settings.lifespan}"


@pytest.mark.parametrize("link", LINKS)
def test_each_link_opens(context_of, registry, link):
    view = LINKS[link]
    assert set(view) <= set(registry.keys)
    context = context_of(**view)
    panels = attributes(registry.panels["page"].draw(context).children, "data-panel")
    if context.view[keys.PAGE] == "studies":
        assert "outcomes" in panels
    else:
        stage = registry.panels["stage"].draw(context)
        assert view.get("focus", "all-circuits" if "tab" in view else "surface") in attributes(
            stage, "data-panel"
        )


@pytest.mark.parametrize("number", SOURCES)
def test_each_figure_shows_its_own_run_in_sampled_scores_wherever_the_user_has_been(
    context_of, registry, number
):
    key, view = SOURCES[number]
    elsewhere = context_of(run="gallery/reservoir", study="gallery/exact", where=["te>9"], theme="dark")
    expected = registry.panels[key].answer(context_of(**view, page="papers", sampled=True, theme="dark"))
    assert is_same(FIGURES[number].answer(elsewhere).figure, expected.figure)
    assert elsewhere.view.read == {"theme"}


def test_no_figure_is_left_untested():
    assert set(FIGURES) == {*SOURCES, "5"}


def test_figure_5_and_its_links_name_the_damage_and_lifespan_of_their_runs(context_of):
    links = page.EXHIBITS["ageing-5"].links
    runs = {}
    for words, view in links.items():
        context = context_of(run=view["run"], sampled=True)
        assert words == f"Explore {damage_and_lifespan(context)}"
        assert view["show_path"]
        runs[damage_and_lifespan(context)] = context
    assert list(runs) == ["δ 0.01, τ 1500", "δ 0.1, τ 300", "δ 0.7, τ 50"]
    assert is_same(FIGURES["5"].answer(context_of()).figure, ageing_study.side_by_side(runs))


@pytest.mark.parametrize(
    ("number", "task", "name"), [("3-mux", "mux", "Multiplexer"), ("3-maj", "maj", "Majority")]
)
def test_the_titles_of_figure_3_give_the_settings_of_their_runs(context_of, number, task, name):
    context = context_of(**SOURCES[number][1])
    assert context.run.settings().task == task
    assert FIGURES[number].title == f"{name}, {damage_and_lifespan(context)}"


def test_the_links_of_figure_3_name_the_tasks_of_their_runs(context_of):
    links = page.EXHIBITS["ageing-3"].links
    tasks = {words: context_of(**view).run.settings().task for words, view in links.items()}
    assert tasks == {"Explore mux": "mux", "Explore majority": "maj"}


@pytest.mark.parametrize("key", [key for key in page.EXHIBITS if key != "ageing-5"])
def test_an_exhibit_links_to_what_it_shows(key):
    exhibit = page.EXHIBITS[key]
    for figure in exhibit.panels:
        _, source = SOURCES[figure.key.removeprefix("figure-")]
        assert any(source.items() <= view.items() for view in exhibit.links.values())


@pytest.mark.parametrize("key", page.EXHIBITS)
def test_a_link_enlarges_only_a_panel_of_its_exhibit(key):
    exhibit = page.EXHIBITS[key]
    focused = {view["focus"] for view in exhibit.links.values() if "focus" in view}
    numbers = [figure.key.removeprefix("figure-") for figure in exhibit.panels]
    assert focused <= {SOURCES[number][0] for number in numbers if number in SOURCES}


def test_links_to_ageing_runs_keep_the_figures_sampled_scores():
    views = [view for link, view in LINKS.items() if link.startswith("ageing") and "run" in view]
    assert [view.get("sampled") for view in views] == [True] * 7


def test_no_two_figures_share_a_plot():
    assert len({figure.canvas for figure in page.PARTS}) == len(page.PARTS)


def finding_with(key, *passed):
    tests = {f"test {index}": result for index, result in enumerate(passed)}
    return verdicts.finding(key, "the claim", "their numbers", "our numbers", tests, "a caveat")


FINDINGS = [
    finding_with("ageing-2b", False),
    finding_with("reservoir-4b", True, False),
    finding_with("ageing-3", True),
    finding_with("ageing-4", False, False),
]


def test_a_paper_has_its_own_findings_and_a_tally_of_their_verdicts():
    ageing, reservoir = (page.replication_of(paper, FINDINGS) for paper in page.PAPERS)
    assert [finding.key for finding in ageing.findings] == ["ageing-2b", "ageing-3", "ageing-4"]
    assert list(ageing.tally.items()) == [("reproduced", 1), ("not reproduced", 2)]
    assert reservoir.tally == {"partly": 1}


def test_a_section_has_its_verdict_evidence_links_and_figures(context_of, monkeypatch):
    monkeypatch.setattr(verdicts, "read", lambda _: FINDINGS)
    _, heading, *_, section = page.layout(context_of(page="papers")).children
    assert words_and_classes(heading, html.Span) == [
        ("1 reproduced", "badge reproduced"),
        ("2 not reproduced", "badge not"),
    ]
    assert words_and_classes(section, html.Span) == [("Partly", "badge partly")]
    assert words_and_classes(section, html.Li) == [("test 0", "passed"), ("test 1", "failed")]
    evidence = [part.children for part in descendants(section) if isinstance(part, html.Dt | html.Dd)]
    assert evidence[:4] == ["Paper", "their numbers", "Ours", "our numbers"]
    assert list(map(json.loads, attributes(section, "data-go"))) == [TE_AND_COST | {"focus": "information"}]
    assert attributes(section, "data-panel") == ["figure-4A", "figure-4B"]


def test_the_page_has_every_figure_and_link_in_the_order_of_the_findings(context_of):
    layout = page.layout(context_of(page="papers"))
    assert list(page.EXHIBITS) == [finding.key for finding in verdicts.read(GALLERY)]
    assert attributes(layout, "data-panel") == [figure.key for figure in page.PARTS]
    assert list(map(json.loads, attributes(layout, "data-go"))) == list(LINKS.values())
