// The view: everything that decides what is on screen, mirrored in the URL.
// Other scripts read `scope.view`, change it with `set` or `go`, and listen for the "view" event.
(() => {
  const scope = (window.scope ??= {});
  const UNSHARED = ["version", "state", "row", "visit", "changes", "step", "theme", "draft", "stopping", "in_force"];
  const OF_THE_VIEWER = ["theme", "changes"]; // these survive going elsewhere
  const OF_ONE_POPULATION = ["selected", "pins", "cuts"]; // row numbers mean nothing in another
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  let pendingWrite = 0;

  function parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }

  scope.viewOf = (query) => Object.fromEntries([...new URLSearchParams(query)].map(([key, text]) => [key, parse(text)]));

  scope.query = () => {
    const shared = Object.entries(scope.view).filter(([key]) => !UNSHARED.includes(key));
    const texts = shared.map(([key, value]) => [key, parse(value) === value && typeof value === "string" ? value : JSON.stringify(value)]);
    return `?${new URLSearchParams(texts)}`.replace(/%2C/g, ",").replace(/%2F/g, "/");
  };

  function write(method) {
    clearTimeout(pendingWrite);
    pendingWrite = 0;
    if (!scope.standalone && scope.query() !== location.search) history[method](null, "", scope.query());
  }

  function adopt(view, remember) {
    if (remember && pendingWrite) write("replaceState");
    const keys = new Set([...Object.keys(scope.view), ...Object.keys(view)]);
    const changed = [...keys].filter((key) => JSON.stringify(view[key]) !== JSON.stringify(scope.view[key]));
    scope.view = view;
    if (remember) write("pushState");
    else pendingWrite ||= setTimeout(write, 350, "replaceState"); // browsers limit how often
    if (changed.length) document.dispatchEvent(new CustomEvent("view", { detail: changed }));
  }

  // Change some keys; null removes one. With `remember`, Back undoes the change.
  scope.set = (patch, remember = false) => {
    const view = { ...scope.view };
    const differs = (key) => key in patch && (patch[key] ?? null) !== (view[key] ?? null);
    if (differs("frame") || (differs("version") && view.version !== undefined && view.frame === undefined)) {
      OF_ONE_POPULATION.forEach((key) => delete view[key]);
    }
    for (const [key, value] of Object.entries(patch)) value === null ? delete view[key] : (view[key] = value);
    adopt(view, remember);
  };

  // Also have the panels that list what is in the workspace drawn again.
  scope.refresh = (patch) => scope.set({ ...patch, changes: (scope.view.changes ?? 0) + 1 });

  // Replace the whole view.
  scope.go = (view, remember = true) => {
    const kept = OF_THE_VIEWER.concat(view.run === scope.view.run ? ["version", "state", "row", "in_force"] : []);
    const own = Object.entries(scope.view).filter(([key]) => kept.includes(key));
    adopt({ ...view, ...Object.fromEntries(own), visit: scope.view.visit + 1 }, remember);
  };

  scope.view = { ...scope.viewOf(location.search), visit: 0, theme: localStorage.getItem("theme") ?? (dark ? "dark" : "light") };
  addEventListener("popstate", () => scope.go(scope.viewOf(location.search), false));
  addEventListener("change", () => pendingWrite && write("replaceState")); // a drag has ended

  function dress() {
    const root = document.documentElement;
    root.dataset.theme = scope.view.theme;
    root.classList.toggle("presenting", scope.view.present === true);
  }
  document.addEventListener("view", ({ detail }) => {
    if (detail.includes("theme")) localStorage.setItem("theme", scope.view.theme);
    if (detail.includes("theme") || detail.includes("present")) dress();
  });
  dress();
})();
