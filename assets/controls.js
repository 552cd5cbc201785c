// Brings the controls of components/core/widgets.py to life.
// Each names, in a data attribute, what it does to the view or asks of the server.
(() => {
  const scope = window.scope;
  const ACTS_ONCE = "[data-action], [data-upload], [data-go], [data-open], [data-close], [data-image]";
  const DRAGGED_KEYS = ["weights", "row", "camera", "zoom", "typed"]; // they change all the time, and no control shows them
  const all = (selector) => document.querySelectorAll(selector);
  const specOf = (control, kind) => JSON.parse(control.dataset[kind]);
  const current = ({ key, fallback }) => scope.view[key] ?? fallback;
  let clickedOnce = false; // whether the last single click was on a control that must not act twice

  // A control that calls an action keeps the user's value until the one in force changes.
  scope.showInForce = (control, { key, fallback }, show) => {
    const value = scope.view.in_force?.[key] ?? fallback;
    if (control.shownInForce === String(value) || control.sending || control.matches(":active")) return;
    control.shownInForce = String(value);
    show(value);
  };

  // Of the values chosen while one is on its way, as with a held arrow key, only the last is sent.
  scope.sendChoice = async (control, spec, value) => {
    control.wanted = value;
    if (control.sending) return;
    control.sending = true;
    const done = await scope.act(spec.action, { [spec.key]: value });
    control.sending = false;
    if (done && control.wanted !== value) return scope.sendChoice(control, spec, control.wanted);
    if (!done) control.shownInForce = undefined;
    scope.showControls();
  };

  function showSelect(select) {
    const spec = specOf(select, "select");
    const builtFrom = select.dataset.select + select.length;
    if (select.builtFrom !== builtFrom) Object.assign(select, { builtFrom, shownInForce: undefined });
    const show = (value) => {
      select.value = value;
    };
    const values = [...select.options].map((option) => option.value);
    if (spec.action) scope.showInForce(select, spec, show);
    else show(values.includes(String(current(spec))) ? current(spec) : spec.fallback);
  }

  function showChoice(button) {
    const spec = specOf(button, "choice");
    const isOnOffer = spec.values?.includes(current(spec)) ?? true;
    button.ariaPressed = (isOnOffer ? current(spec) : spec.fallback) === (spec.value ?? true);
  }

  function showAddress(link) {
    link.href = scope.queryOf(specOf(link, "go"));
  }

  scope.showControls = () => {
    all("[data-slider]").forEach(scope.showSlider);
    all("[data-select]").forEach(showSelect);
    all("[data-choice]").forEach(showChoice);
    all("[data-go]").forEach(showAddress);
  };

  function setKey({ key, fallback, also, alsoByOption }, value) {
    scope.set({ ...also, [key]: value === fallback ? null : value, ...alsoByOption?.[value] }, true);
  }

  function fieldsOf(form) {
    const fields = form?.querySelectorAll("[name]") ?? [];
    return Object.fromEntries([...fields].map((field) => [field.name, field.value]));
  }

  // What a click does, by the control's data attribute. The first that it has counts.
  const CLICKS = {
    choice(button) {
      const spec = specOf(button, "choice");
      setKey(spec, spec.value ?? !current(spec));
    },
    set: (button) => scope.set(specOf(button, "set"), true),
    dim: () => scope.set({ theme: scope.view.theme === "dark" ? "light" : "dark" }),
    go: (link) => scope.go(specOf(link, "go")),
    open: (button) => document.getElementById(button.dataset.open).showModal(),
    upload: () => scope.chooseFile(),
    image(button) {
      const plot = button.closest(".card").querySelector(":scope > .holder .plot");
      scope.saveImage(plot, button.dataset.image, button.dataset.name);
    },
    async copy() {
      const address = new URL(scope.queryOf(scope.view), location.href).href;
      try {
        await navigator.clipboard.writeText(address);
        scope.notify("The link to this view is copied.");
      } catch {
        prompt("Link to this view", address); // only secure pages have a clipboard
      }
    },
    async action(button) {
      if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
      const form = button.closest("[data-form]");
      const notice = button.closest(".notice");
      button.ariaBusy = true;
      const values = { ...fieldsOf(form), ...specOf(button, "arguments") };
      const done = await scope.act(button.dataset.action, values, form);
      button.ariaBusy = null;
      if (done) notice?.remove();
    },
  };
  const CLICKABLE = Object.keys(CLICKS)
    .map((kind) => `[data-${kind}]`)
    .join();

  // The rest of a double click does nothing, whatever has taken the control's place by then.
  function dropSecondClick(event) {
    const isFirstPress = event.type === "mousedown" && event.detail === 1;
    if (isFirstPress) clickedOnce = Boolean(event.target.closest(ACTS_ONCE));
    if (event.detail < 2 || !clickedOnce) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of ["mousedown", "mouseup", "click", "dblclick"])
    addEventListener(type, dropSecondClick, true);

  function closeWhatIsLeft(target) {
    for (const menu of all("details.menu[open]")) {
      if ((target.isConnected && !menu.contains(target)) || target.closest(".menu-item")) menu.open = false;
    }
    const isOnBackdrop = target.matches("dialog");
    if (isOnBackdrop || target.closest("[data-go], [data-close]")) target.closest("dialog")?.close();
  }

  document.addEventListener("click", (event) => {
    closeWhatIsLeft(event.target);
    const control = event.target.closest(CLICKABLE);
    if (!control) return;
    const kind = Object.keys(CLICKS).find((name) => name in control.dataset);
    const opensNewTab = kind === "go" && (event.ctrlKey || event.metaKey);
    if (opensNewTab) return;
    event.preventDefault();
    CLICKS[kind](control);
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.select) return;
    const spec = specOf(target, "select");
    if (spec.action) scope.sendChoice(target, spec, target.value);
    else if (spec.go) scope.go({ ...spec.also, [spec.key]: target.value });
    else setKey(spec, target.value);
  });

  function keepTyped({ name, value }, form) {
    const typed = scope.view.typed ?? {};
    scope.set({ typed: { ...typed, [form]: { ...typed[form], [name]: value } } });
  }

  // A form may keep what is typed, and name a key of the view that was worked out from its fields.
  document.addEventListener("input", ({ target }) => {
    const form = target.closest("[data-form]")?.dataset.form;
    if (form && target.name) keepTyped(target, form);
    const key = target.closest("[data-outdates]")?.dataset.outdates;
    if (key) scope.set({ [key]: null });
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      for (const menu of all("details.menu[open]")) menu.open = false;
    } else if (event.key === "Enter" && event.repeat) {
      event.preventDefault();
    } else if (event.key === "Enter" && event.target.matches("input[name]")) {
      event.target.closest("[data-form]").querySelector("[data-action]").click();
    }
  });

  document.addEventListener("view", ({ detail }) => {
    if (detail.some((key) => !DRAGGED_KEYS.includes(key))) scope.showControls();
  });
})();
