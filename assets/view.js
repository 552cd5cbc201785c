// The view: everything that decides what is on screen, mirrored in the address bar.
// Other scripts read `scope.view`, change it with `set` or `go`, and listen for the "view" event.
// Its keys are declared in Python (components/core/view.py), and arrive with the page as `scope.scopes`.
(() => {
  const scope = window.scope;
  const WRITE_DELAY = 350; // milliseconds; browsers limit how often the address may change
  const isFramed = window.parent !== window; // the history is then the notebook's
  let pendingWrite = 0;

  scope.scopes = { theme: "viewer", visit: "visit" }; // the two keys that this script starts
  const scopeOf = (key) => scope.scopes[key] ?? "link";

  // In a link a value is JSON. But text stands bare, unless it could then be read as JSON.
  function decode(text) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }

  function encode(value) {
    return typeof value === "string" && decode(value) === value ? value : JSON.stringify(value);
  }

  scope.viewOf = (query) => {
    const entries = [...new URLSearchParams(query)];
    return Object.fromEntries(entries.map(([key, text]) => [key, decode(text)]));
  };

  scope.queryOf = (view) => {
    const query = new URLSearchParams();
    for (const [key, value] of Object.entries(view)) {
      if (scopeOf(key) === "link" && value !== null) query.set(key, encode(value));
    }
    return `?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
  };

  scope.differs = (one, other) => JSON.stringify(one ?? null) !== JSON.stringify(other ?? null);

  function writeAddress(method) {
    clearTimeout(pendingWrite);
    pendingWrite = 0;
    const query = scope.queryOf(scope.view);
    if (!scope.standalone && query !== location.search) history[method](null, "", query);
  }

  function writePending() {
    if (pendingWrite) writeAddress("replaceState");
  }

  function adopt(values, remember) {
    if (remember) writePending();
    const view = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
    const keys = Object.keys({ ...scope.view, ...view });
    const changed = keys.filter((key) => scope.differs(view[key], scope.view[key]));
    scope.view = view;
    if (remember && !isFramed) writeAddress("pushState");
    else pendingWrite ||= setTimeout(writeAddress, WRITE_DELAY, "replaceState");
    if (changed.length) document.dispatchEvent(new CustomEvent("view", { detail: changed }));
  }

  function keysWhere(test) {
    return Object.fromEntries(Object.entries(scope.view).filter(([key]) => test(scopeOf(key))));
  }

  // Change some keys; null removes one. With `remember`, Back undoes the change.
  scope.set = (patch, remember = false) => adopt({ ...scope.view, ...patch }, remember);

  // Also have the panels that list what is in the workspace drawn again.
  scope.refresh = (patch) => scope.set({ ...patch, changes: (scope.view.changes ?? 0) + 1 });

  // Replace the whole view.
  scope.go = (view, remember = true) => {
    const lasting = view.run === scope.view.run ? ["viewer", "run"] : ["viewer"];
    const kept = keysWhere((own) => lasting.includes(own));
    adopt({ ...view, ...kept, visit: scope.view.visit + 1 }, remember);
    if (remember) scrollTo(0, 0);
  };

  function applyTheme() {
    document.documentElement.dataset.theme = scope.view.theme;
    document.documentElement.classList.toggle("presenting", scope.view.present === true);
  }

  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = localStorage.getItem("theme") ?? systemTheme;
  scope.view = { ...scope.viewOf(location.search), visit: 0, theme };
  applyTheme();

  addEventListener("popstate", () => scope.go(scope.viewOf(location.search), false));
  addEventListener("change", writePending); // a drag has ended
  document.addEventListener("view", ({ detail }) => {
    if (detail.includes("theme")) localStorage.setItem("theme", scope.view.theme);
    if (detail.includes("theme") || detail.includes("present")) applyTheme();
  });
})();
