// The λ sliders. A drag picks a design, shows its numbers and moves the markers without asking the server.
(() => {
  const scope = window.scope;
  const { element } = scope;
  const numbers = (base64) => new Float64Array(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer);
  let front = null; // from components/explore/weights.py
  let described = null; // the server's latest word on one design: {row, values}

  scope.chosen = {}; // the chosen design's values by column
  scope.weights = () => (scope.view.weights?.length === front?.objectives.length && scope.view.weights) || front?.weights || [];
  scope.weightLimits = () => front?.objectives.map((objective) => objective.most);

  scope.showFront = (data) => {
    front = data && { ...data, rows: numbers(data.rows), terms: data.terms.map(numbers), values: data.values.map(numbers) };
    choose();
  };
  scope.describe = (design) => {
    described = design;
    choose();
  };

  function slider(objective, index) {
    const input = element("input", { type: "range", min: 0, max: objective.most, step: objective.most / 500 });
    input.addEventListener("input", () => scope.set({ weights: scope.weights().with(index, input.valueAsNumber), selected: null }));
    const name = element("span", {}, objective.label, element("i", {}, " λ", element("sub", {}, index + 1)));
    return element("label", { className: "slider", title: objective.label }, name, element("output"), input);
  }

  const figure = (objective) => element("div", { title: objective.label }, element("b"), element("span", {}, objective.label));

  function fill(holder, build) {
    const made = JSON.stringify(front?.objectives ?? []);
    if (holder && holder.made !== made) holder.replaceChildren(...(front?.objectives ?? []).map(build));
    if (holder) holder.made = made;
    return [...(holder?.children ?? [])];
  }

  function formula(weights, total) {
    const terms = front.objectives.map(({ term }, index) => `${scope.format(weights[index])}\u00a0${term}`);
    const signed = terms.map((term, index) => `${front.objectives[index].negative ? "−\u00a0" : index ? "+\u00a0" : ""}${term}`);
    return `Ω = ${front.rule === "sum" ? signed.join(" ") : `max(${terms.join(", ")})`}${total === null ? "" : ` =\u00a0${scope.format(total)}`}`;
  }

  function choose() {
    const weights = scope.weights();
    const picked = front?.rows.length ? scope.best(front.terms, weights, front.rule) : null;
    const clicked = Number.isInteger(scope.view.selected);
    const row = clicked ? scope.view.selected : picked ? front.rows[picked.index] : null;
    const index = clicked ? (front?.rows.indexOf(row) ?? -1) : (picked?.index ?? -1);
    scope.chosen = described?.row === row ? { ...described.values } : {};
    if (index >= 0) front.objectives.forEach(({ name }, column) => (scope.chosen[name] = front.values[column][index]));

    fill(document.getElementById("weights"), slider).forEach((label, column) => {
      label.querySelector("output").value = scope.format(weights[column]);
      scope.slide(label.querySelector("input"), weights[column]);
    });
    fill(document.getElementById("numbers"), figure).forEach((box, column) => {
      box.firstChild.textContent = scope.format(scope.chosen[front.objectives[column].name]);
    });
    const say = (id, text) => document.getElementById(id)?.replaceChildren(text);
    say("formula", picked ? formula(weights, clicked ? null : picked.total) : "");
    say("scaling", front?.scaling ?? "");
    say("chosen-by", row === null ? "" : clicked ? "you clicked" : "minimises Ω");
    scope.placeMarkers();
    if (row !== (scope.view.row ?? null)) scope.set({ row });
  }

  document.addEventListener("view", ({ detail }) => {
    if (detail.includes("run")) front = described = null;
    if (detail.some((key) => ["run", "weights", "selected"].includes(key))) choose();
  });
})();
