// The λ sliders. A drag picks a design, shows its numbers and moves the markers without asking the server.
(() => {
  const scope = window.scope;
  const { element, format } = scope;
  const SLIDER_STEPS = 500;
  const SPACE = "\u00a0"; // no line breaks inside a term
  let front = null; // from components/explore/weights.py
  let described = null; // the server's latest word on one design: {row, values}

  scope.chosen = {}; // the chosen design's values by column
  scope.weightLimits = () => front?.objectives.map((objective) => objective.most);

  scope.weights = () => {
    if (!front) return [];
    return scope.view.weights?.length === front.objectives.length ? scope.view.weights : front.weights;
  };

  function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return new Float64Array(bytes.buffer);
  }

  scope.showFront = (data) => {
    front = data && {
      ...data,
      rows: unpack(data.rows),
      terms: data.terms.map(unpack),
      values: data.values.map(unpack),
    };
    choose();
  };

  scope.describe = (design) => {
    described = design;
    choose();
  };

  // The chosen design's row, and its place among the optimal ones or -1. `total` is the least Ω.
  function choice() {
    if (Number.isInteger(scope.view.selected)) {
      const row = scope.view.selected;
      return { row, index: front?.rows.indexOf(row) ?? -1, reason: "you clicked" };
    }
    if (!front?.rows.length) return { row: null, index: -1, reason: "" };
    const { index, total } = scope.best(front.terms, scope.weights(), front.rule);
    return { row: front.rows[index], index, total, reason: "minimises Ω" };
  }

  function choose() {
    const { row, index, total, reason } = choice();
    scope.chosen = described?.row === row ? { ...described.values } : {};
    if (index >= 0) {
      for (const [column, { name }] of front.objectives.entries())
        scope.chosen[name] = front.values[column][index];
    }
    showSliders();
    showNumbers();
    say("formula", front?.rows.length ? formula(total) : "");
    say("scaling", front?.scaling ?? "");
    say("chosen-by", reason);
    scope.placeMarkers();
    if (scope.differs(row, scope.view.row)) scope.set({ row });
  }

  function say(id, text) {
    document.getElementById(id)?.replaceChildren(text);
  }

  // The children of an element, one for each objective. They are made anew only if the objectives change.
  function byObjective(id, make) {
    const holder = document.getElementById(id);
    if (!holder) return [];
    const objectives = front?.objectives ?? [];
    const builtFrom = JSON.stringify(objectives);
    if (holder.builtFrom !== builtFrom) holder.replaceChildren(...objectives.map(make));
    holder.builtFrom = builtFrom;
    return [...holder.children];
  }

  function makeSlider({ label, most }, column) {
    const input = element("input", { type: "range", min: 0, max: most, step: most / SLIDER_STEPS });
    input.addEventListener("input", () => {
      scope.set({ weights: scope.weights().with(column, input.valueAsNumber), selected: null });
    });
    const symbol = element("i", {}, " λ", element("sub", {}, column + 1));
    const name = element("span", {}, label, symbol);
    return element("label", { className: "slider", title: label }, name, element("output"), input);
  }

  function showSliders() {
    const weights = scope.weights();
    for (const [column, slider] of byObjective("weights", makeSlider).entries()) {
      slider.querySelector("output").value = format(weights[column]);
      scope.slide(slider.querySelector("input"), weights[column]);
    }
  }

  function showNumbers() {
    const make = ({ label }) => element("div", { title: label }, element("b"), element("span", {}, label));
    for (const [column, box] of byObjective("numbers", make).entries()) {
      box.firstChild.textContent = format(scope.chosen[front.objectives[column].name]);
    }
  }

  function formula(total) {
    const weights = scope.weights();
    const terms = front.objectives.map(({ term }, column) => `${format(weights[column])}${SPACE}${term}`);
    const signed = terms.map((term, column) => {
      if (front.objectives[column].negative) return `−${SPACE}${term}`;
      return column === 0 ? term : `+${SPACE}${term}`;
    });
    const combined = front.rule === "sum" ? signed.join(" ") : `max(${terms.join(", ")})`;
    return total === undefined ? `Ω = ${combined}` : `Ω = ${combined} =${SPACE}${format(total)}`;
  }

  document.addEventListener("view", ({ detail }) => {
    if (detail.includes("run")) {
      front = null;
      described = null;
    }
    if (detail.some((key) => ["run", "weights", "selected"].includes(key))) choose();
  });
})();
