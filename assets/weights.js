// The λ sliders. A drag picks a design, shows its numbers and moves the markers without asking the server.
(() => {
  const scope = window.scope;
  const { element, format } = scope;
  const SLIDER_STEPS = 500;
  const SPACE = "\u00a0"; // no line breaks inside a term
  let front = null; // from components/explore/weights.py
  let described = null; // the server's latest word on one design: see components/explore/design.py

  scope.chosen = {}; // the chosen design's values by column
  scope.isClicked = false;
  scope.weightLimits = () => front?.objectives.map((objective) => objective.most);

  scope.weights = () => {
    if (!front) return [];
    return scope.view.weights?.length === front.objectives.length ? scope.view.weights : front.weights;
  };

  function unpack(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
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

  // A name is a row, or a population and a row (components/core/designs.py).
  function rowOnShow(name) {
    if (Number.isInteger(name)) return name;
    const [population, row] = String(name).split(":");
    return population === front?.population ? Number(row) : null;
  }

  // The chosen design's row, and its place among the optimal ones or -1. `total` is the least Ω.
  function choice() {
    const { selected = null } = scope.view;
    const word = (described?.selected ?? null) === selected ? described : null;
    if (selected !== null && word?.isClicked !== false) {
      const row = rowOnShow(selected) ?? (word?.population === front?.population ? word?.row : null) ?? null;
      return { row, index: front?.rows.indexOf(row) ?? -1, isClicked: true, values: word?.values };
    }
    if (!front?.rows.length) return { row: null, index: -1 };
    const { index, total } = scope.best(front.terms, scope.weights(), front.rule);
    const row = front.rows[index];
    const isDescribed = described?.row === row && described.population === front.population;
    return { row, index, total, values: isDescribed ? described.values : {} };
  }

  // The rows that some place of one slider picks. A design wins over one unbroken stretch of it.
  scope.rowsWithinReach = function* () {
    const { rows = [], objectives, terms, rule } = front ?? {};
    const weights = scope.weights();
    for (const [column, { most }] of (rows.length ? objectives : []).entries()) {
      const pick = (step) =>
        rows[scope.best(terms, weights.with(column, (step * most) / SLIDER_STEPS), rule).index];
      const ends = [0, SLIDER_STEPS].map((step) => ({ step, row: pick(step) }));
      yield* ends.map(({ row }) => row);
      yield* between(...ends, pick);
    }
  };

  function* between(low, high, pick) {
    if (low.row === high.row || high.step - low.step < 2) return;
    const step = (low.step + high.step) >> 1;
    const middle = { step, row: pick(step) };
    yield middle.row;
    yield* between(low, middle, pick);
    yield* between(middle, high, pick);
  }

  function choose() {
    const { row, index, total, isClicked = false, values } = choice();
    scope.isClicked = isClicked;
    scope.chosen = { ...values };
    if (index >= 0) {
      for (const [column, { name }] of front.objectives.entries())
        scope.chosen[name] = front.values[column][index];
    }
    showSliders();
    showNumbers();
    say("formula", front?.rows.length ? formula(total) : "");
    say("scaling", front?.scaling ?? "");
    const reason = total === undefined ? "" : "minimises Ω";
    say("chosen-by", isClicked ? "you clicked" : reason);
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
    const builtFrom = JSON.stringify(objectives.map(({ label, most }) => [label, most]));
    if (holder.builtFrom !== builtFrom) holder.replaceChildren(...objectives.map(make));
    holder.builtFrom = builtFrom;
    return [...holder.children];
  }

  function makeSlider({ label, short, most }, column) {
    const input = element("input", { type: "range", min: 0, max: most, step: most / SLIDER_STEPS });
    input.ariaLabel = `Weight of ${label}`;
    input.addEventListener("input", () => {
      scope.set({ weights: scope.weights().with(column, input.valueAsNumber), selected: null });
    });
    const symbol = element("i", {}, "weight λ", element("sub", {}, column + 1), " ");
    const value = element("span", {}, symbol, element("output"));
    return element("label", { className: "slider", title: label }, element("span", {}, short), value, input);
  }

  function showSliders() {
    const weights = scope.weights();
    for (const [column, slider] of byObjective("weights", makeSlider).entries()) {
      slider.querySelector("output").value = format(weights[column]);
      scope.slide(slider.querySelector("input"), weights[column]);
    }
  }

  function showNumbers() {
    const make = ({ label, short }) =>
      element("div", { title: label }, element("span", {}, short), element("b"));
    for (const [column, box] of byObjective("numbers", make).entries()) {
      const { name, digits } = front.objectives[column];
      box.lastChild.textContent = format(scope.chosen[name], digits);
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
