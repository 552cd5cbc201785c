// Brings the controls of components/core/widgets.py to life. Each names, in a data attribute, what it does to the view.
(() => {
  const scope = (window.scope ??= {});
  const all = (selector) => document.querySelectorAll(selector);
  const current = ({ key, fallback }) => scope.view[key] ?? fallback;
  const specOf = (control, kind) => JSON.parse(control.dataset[kind]);
  const ONCE = "[data-action], [data-upload], [data-go], [data-open], [data-close], [data-image]";
  let playing = null;
  let clickedOnce = false; // whether the last single click was on a control that must not act twice

  // A slider runs over the positions of a list of values, which may be spaced in any way.
  function buildSlider(holder) {
    const spec = (holder.spec = specOf(holder, "slider"));
    const input = scope.element("input", { type: "range", min: 0, max: spec.values.length - 1, ariaLabel: spec.label });
    const parts = [scope.element("span", {}, spec.label), scope.element("output"), input];
    input.addEventListener("input", () => {
      const value = spec.values[input.value];
      if (playing === holder) play(null);
      spec.action ? showSlider(holder, value) : scope.set({ [spec.key]: value === spec.fallback && !spec.playable ? null : value });
    });
    if (spec.action) input.addEventListener("change", () => send(holder, spec, spec.values[input.value]));
    if (spec.playable) {
      const button = scope.element("button", { className: "play", ariaLabel: `Play: ${spec.label}`, ariaPressed: false });
      button.addEventListener("click", () => play(playing === holder ? null : holder));
      parts.unshift(button);
    }
    holder.replaceChildren(...parts);
    holder.built = holder.dataset.slider;
    holder.told = undefined;
    showSlider(holder, spec.fallback);
  }

  function showSlider(holder, value) {
    const distances = holder.spec.values.map((other) => Math.abs(other - value));
    const input = holder.querySelector("input");
    scope.slide(input, distances.indexOf(Math.min(...distances)));
    holder.querySelector("output").value = input.ariaValueText = scope.format(holder.spec.labels?.[input.value] ?? value);
    holder.classList.toggle("moved", value !== holder.spec.fallback);
  }

  function play(holder) {
    playing?.querySelector(".play")?.setAttribute("aria-pressed", false);
    clearInterval(playing?.timer);
    if (!(playing = holder)) return;
    const { key, values, playable } = holder.spec;
    const place = () => values.indexOf(current(holder.spec));
    holder.querySelector(".play").ariaPressed = true;
    if (place() === values.length - 1) scope.set({ [key]: values[0] });
    holder.timer = setInterval(() => {
      if (!holder.isConnected || place() === values.length - 1) play(null);
      else if (!scope.isWaitingFor(key)) scope.set({ [key]: values[place() + 1] });
    }, playable);
  }

  // A control that calls an action keeps the user's value until the one in force changes.
  function showInForce(control, { key, fallback }, show) {
    const value = scope.view.in_force?.[key] ?? fallback;
    if (control.told === String(value) || control.sending || control.matches(":active")) return;
    control.told = String(value);
    show(value);
  }

  // Of the values chosen while one is on its way, as with a held arrow key, only the last is sent.
  async function send(control, spec, value) {
    control.wanted = value;
    if (control.sending) return;
    control.sending = true;
    const done = await scope.act(spec.action, { [spec.key]: value });
    control.sending = false;
    if (done && control.wanted !== value) return send(control, spec, control.wanted);
    if (!done) control.told = undefined;
    scope.showControls();
  }

  scope.showControls = () => {
    for (const holder of all("[data-slider]")) {
      if (holder.built !== holder.dataset.slider) buildSlider(holder);
      if (holder.spec.action) showInForce(holder, holder.spec, (value) => showSlider(holder, value));
      else showSlider(holder, current(holder.spec));
    }
    for (const select of all("[data-select]")) {
      const spec = specOf(select, "select");
      if (select.built !== select.dataset.select + select.length) select.told = undefined;
      select.built = select.dataset.select + select.length;
      if (spec.action) showInForce(select, spec, (value) => (select.value = value));
      else select.value = current(spec);
    }
    for (const button of all("[data-choice]")) {
      const spec = specOf(button, "choice");
      button.ariaPressed = current(spec) === (spec.value ?? true);
    }
  };

  function formOf(control) {
    const fields = control.closest("[data-form]")?.querySelectorAll("[name]") ?? [];
    return Object.fromEntries([...fields].map((field) => [field.name, field.value]));
  }

  const CLICKS = {
    choice(button) {
      const spec = specOf(button, "choice");
      const value = spec.value ?? !current(spec);
      scope.set({ ...spec.also, [spec.key]: value === spec.fallback ? null : value }, true);
      const below = button.closest(".tabs")?.getBoundingClientRect().top - 0.4 * innerHeight;
      if (below > 0) scrollBy({ top: below, behavior: "smooth" }); // or the new tab would open out of sight
    },
    set(button) {
      scope.set(specOf(button, "set"), true);
      if ("top" in button.dataset) scrollTo({ top: 0, behavior: "smooth" });
    },
    dim: () => scope.set({ theme: scope.view.theme === "dark" ? "light" : "dark" }),
    go: (link) => scope.go(scope.viewOf(link.search)),
    open: (button) => document.getElementById(button.dataset.open).showModal(),
    upload: () => scope.chooseFile(),
    image: (button) => scope.saveImage(button.closest(".card").querySelector(":scope > .holder .plot"), button.dataset.image, button.dataset.name),
    copy: () => navigator.clipboard?.writeText(location.origin + scope.query()).then(() => scope.notify("The link to this view is copied.")) ?? prompt("Link to this view", location.href),
    async action(button) {
      if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
      const values = { ...formOf(button), ...specOf(button, "arguments") };
      const notice = button.closest(".notice");
      button.ariaBusy = true;
      const done = await scope.act(button.dataset.action, values, button.closest("[data-form]"));
      button.ariaBusy = null;
      if (done) notice?.remove();
    },
  };

  // The rest of a double click does nothing, whatever has taken the control's place by then.
  for (const type of ["mousedown", "mouseup", "click", "dblclick"]) {
    addEventListener(type, (event) => {
      if (type === "mousedown" && event.detail === 1) clickedOnce = Boolean(event.target.closest(ONCE));
      if (event.detail < 2 || !clickedOnce) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }, true);
  }

  document.addEventListener("click", (event) => {
    for (const menu of all("details.menu[open]")) if (!menu.contains(event.target) || event.target.closest(".menu-item")) menu.open = false;
    if (event.target.matches("dialog") || event.target.closest("[data-go], [data-close]")) event.target.closest("dialog")?.close();
    const control = event.target.closest(Object.keys(CLICKS).map((name) => `[data-${name}]`).join());
    const kind = control && Object.keys(CLICKS).find((name) => name in control.dataset);
    if (!kind || (kind === "go" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    CLICKS[kind](control);
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.select) return;
    const { key, fallback, also, go, action } = specOf(target, "select");
    if (action) send(target, { action, key }, target.value);
    else if (go) scope.go({ ...also, [key]: target.value });
    else scope.set({ ...also, [key]: target.value === fallback ? null : target.value }, true);
  });

  // A form may name a key of the view that was worked out from its fields.
  document.addEventListener("input", ({ target }) => {
    const key = target.closest("[data-outdates]")?.dataset.outdates;
    if (key) scope.set({ [key]: null });
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat) return event.preventDefault();
    if (event.key === "Enter" && event.target.matches("input[name]")) event.target.closest("[data-form]").querySelector("[data-action]").click();
    if (event.key === "Escape") all("details.menu[open]").forEach((menu) => (menu.open = false));
  });

  document.addEventListener("view", ({ detail }) => detail.every((key) => ["weights", "row", "camera"].includes(key)) || scope.showControls());
})();
