// The sliders of components/core/widgets.py. Each runs over a list of values, which may be spaced in any way.
(() => {
  const scope = window.scope;
  let playing = null; // the slider that is playing

  const current = ({ key, fallback }) => scope.view[key] ?? fallback;

  function build(holder) {
    const spec = JSON.parse(holder.dataset.slider);
    const last = spec.values.length - 1;
    const input = scope.element("input", { type: "range", min: 0, max: last, ariaLabel: spec.label });
    input.addEventListener("input", () => drag(holder, spec.values[input.value]));
    if (spec.action) {
      input.addEventListener("change", () => scope.sendChoice(holder, spec, spec.values[input.value]));
    }
    holder.replaceChildren(scope.element("span", {}, spec.label), scope.element("output"), input);
    if (spec.playable) holder.prepend(playButton(holder, spec));
    Object.assign(holder, { spec, builtFrom: holder.dataset.slider, shownInForce: undefined });
    show(holder, spec.fallback);
  }

  function drag(holder, value) {
    const { action, key, fallback, playable } = holder.spec;
    if (playing === holder) pause();
    if (action) show(holder, value);
    else scope.set({ [key]: value === fallback && !playable ? null : value });
  }

  function show(holder, value) {
    const { values, labels, fallback } = holder.spec;
    const distances = values.map((other) => Math.abs(other - value));
    const input = holder.querySelector("input");
    scope.slide(input, distances.indexOf(Math.min(...distances)));
    input.ariaValueText = scope.format(labels?.[input.value] ?? value);
    holder.querySelector("output").value = input.ariaValueText;
    holder.classList.toggle("moved", value !== fallback);
  }

  function playButton(holder, { label }) {
    const button = scope.element("button", {
      className: "play",
      ariaLabel: `Play: ${label}`,
      ariaPressed: false,
    });
    button.addEventListener("click", () => (playing === holder ? pause() : play(holder)));
    return button;
  }

  function pause() {
    playing?.querySelector(".play").setAttribute("aria-pressed", false);
    clearInterval(playing?.timer);
    playing = null;
  }

  function play(holder) {
    pause();
    playing = holder;
    holder.querySelector(".play").ariaPressed = true;
    const { key, values, playable } = holder.spec;
    const next = () => values[values.indexOf(current(holder.spec)) + 1];
    if (next() === undefined) scope.set({ [key]: values[0] });
    holder.timer = setInterval(() => {
      if (!holder.isConnected || next() === undefined) pause();
      else if (!scope.isWaitingFor(key)) scope.set({ [key]: next() });
    }, playable);
  }

  scope.showSlider = (holder) => {
    if (holder.builtFrom !== holder.dataset.slider) build(holder);
    if (holder.spec.action) scope.showInForce(holder, holder.spec, (value) => show(holder, value));
    else show(holder, current(holder.spec));
  };
})();
