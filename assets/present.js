// Steps through a tour's scenes with the arrow keys or a clicker, which sends Page Up and Page Down.
(() => {
  const scope = window.scope;
  const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

  document.addEventListener("keydown", (event) => {
    if (scope.view.present !== true || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") return scope.set({ present: null, tour: null, scene: null }, true);
    const movesAControl = event.key.startsWith("Arrow") && event.target.matches("input, select");
    const scene = scope.view.tour && scope.scenes?.[(scope.view.scene ?? 0) + STEPS[event.key]];
    if (movesAControl || event.altKey || !scene) return;
    event.preventDefault();
    scope.go(scene);
  });

  // After a slider is dragged, the arrow keys should step the tour again.
  addEventListener("pointerup", ({ target }) => {
    if (scope.view.present && target.matches?.("input[type=range]")) setTimeout(() => target.blur());
  });
})();
