"""A user who presses what the page offers, with the browser's scripts reduced to their rules."""

import base64
import json

import numpy as np

from paretoscope.engine.pareto import choice
from tests.components.client import order

UNVISITED = ("library-list", "tour-list", "run-chooser")


def elements(tree):
    """Dash's components as JSON, in the page's order."""
    if isinstance(tree, list):
        for child in tree:
            yield from elements(child)
    elif isinstance(tree, dict):
        yield tree
        if "data-panel" not in tree["props"]:  # what a slot came filled with is drawn again
            yield from elements(tree["props"].get("children"))


def specs(tree, kind):
    """Each element that has this data attribute, with its value."""
    found = (each for each in elements(tree) if f"data-{kind}" in each["props"])
    return [(each, json.loads(each["props"][f"data-{kind}"])) for each in found]


def options_of(menu):
    return {each["props"]["value"]: each["props"]["children"] for each in menu["props"]["children"]}


def unpack(text):
    return np.frombuffer(base64.b64decode(text))


class Visitor:
    def __init__(self, client, link):
        self.client = client
        self.history = []
        self.view = {}
        self.open(link)

    def open(self, link):
        self.view = dict(link)
        self.draw()

    def link(self):
        scopes = self.answers["page"]["scopes"]
        shared = {key: value for key, value in self.view.items() if scopes.get(key, "link") == "link"}
        return json.loads(json.dumps(shared))

    def set(self, patch):
        self.history.append(self.link())
        self._patch(patch)
        self.draw(reopen=False)

    def back(self):
        if self.history:
            self.open(self.history.pop())

    def act(self, name, values):
        return self.client.post("/action", json=order(name, values, **self.view)).json

    def obey(self, name, values):
        reply = self.act(name, values)
        self.set(reply.get("patch") or {})
        return reply

    def draw(self, reopen=True):
        """Every panel of the page, with the tiles' options open."""
        self.answers = {"page": self._ask("page") if reopen else self.answers["page"]}
        waiting = self._slots(self.answers["page"])
        if "status" in waiting:
            self._ask("status")
        self._choose(self._ask("front").get("front"))
        while waiting:
            name = waiting.pop(0)
            self.answers[name] = self._ask(name)
            waiting += self._slots(self.answers[name])

    def controls(self, kind):
        trees = [answer.get("children") for answer in self.answers.values()]
        return [found for tree in trees for found in specs(tree, kind)]

    def shown_by(self, menu, spec):
        value = self.view.get(spec["key"], spec["fallback"])
        return value if value in options_of(menu) else spec["fallback"]

    def _choose(self, front):
        """`pick` is what the sliders alone would choose: its row and its objectives."""
        self.pick = None
        if front and len(rows := unpack(front["rows"])):
            given = self.view.get("weights", [])
            weights = given if len(given) == len(front["objectives"]) else front["weights"]
            place = choice.best(np.array(list(map(unpack, front["terms"]))).T, weights, front["rule"])
            names = [objective["name"] for objective in front["objectives"]]
            values = [unpack(column)[place] for column in front["values"]]
            self.pick = (int(rows[place]), dict(zip(names, values, strict=True)))

    def _patch(self, patch):
        self.view = {key: value for key, value in (self.view | patch).items() if value is not None}

    def _ask(self, name):
        question = {"panels": [{"name": name, "patch": {}}], "view": self.view}
        (answer,) = self.client.post("/panels", json=question).json
        self._patch(answer.get("patch", {}))
        return answer

    def _slots(self, answer):
        slots = (each["props"].get("data-panel") for each in elements(answer.get("children")))
        return [name for name in slots if name and name not in UNVISITED]
