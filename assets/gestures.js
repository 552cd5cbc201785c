// Turns what users do in a plot into changes of the view: clicks, turns, loops, brushes and drags.
(() => {
  const scope = window.scope;
  const LASSO_CORNERS = 40;
  const CLICK_SLACK = 4; // pixels that the pointer may move in a click
  const SETTLING = 250; // milliseconds until a camera has come to rest
  const rounded = (value, digits) => Number(value.toPrecision(digits));
  const isDeep = (plot) => scope.scenesOf(plot.layout).length > 0;

  scope.listenTo = (plot) => {
    if (plot.isHeard) return;
    plot.isHeard = true;
    plot.addEventListener("pointerdown", (event) => press(plot, event), true);
    addEventListener("pointermove", (event) => drag(plot, event));
    addEventListener("pointerup", (event) => release(plot, event));
    addEventListener("pointercancel", (event) => release(plot, event));
    plot.on("plotly_hover", ({ points }) => {
      plot.hovered = points[0]?.customdata;
    });
    plot.on("plotly_unhover", () => {
      plot.hovered = undefined;
    });
    plot.on("plotly_click", ({ points }) => {
      if (!isDeep(plot)) click(plot, points[0]?.customdata);
    });
    plot.on("plotly_selected", (selection) => select(plot, selection ?? {}));
    plot.on("plotly_relayout", (change) => {
      turn(plot, change);
      scope.keepZoom(plot, change);
      scope.placeMarker(plot);
    });
    plot.on("plotly_doubleclick", () => scope.dropZoom(plot));
  };

  function press(plot, event) {
    plot.pressed = event;
    drag(plot, event);
  }

  function drag(plot, event) {
    if (!plot.pressed || !plot.layout.meta.triangle) return;
    const weights = scope.weightsInTriangle(...scope.dataAt(plot, event));
    scope.set({ weights: weights.map((weight) => rounded(weight, 4)), selected: null });
  }

  // Plotly reports a click in 3D as soon as a button is down, also when that starts a turn of the camera.
  function release(plot, event) {
    if (!plot.pressed) return;
    const moved = Math.hypot(event.clientX - plot.pressed.clientX, event.clientY - plot.pressed.clientY);
    if (moved < CLICK_SLACK && isDeep(plot)) click(plot, plot.hovered);
    setTimeout(() => {
      plot.pressed = null;
      scope.render(plot);
    });
  }

  // A point's `customdata` is a row to select, or what `on_click` of components/core/figures.py makes.
  function click(plot, data) {
    const { population } = plot.layout.meta;
    if (Number.isInteger(data)) scope.set({ selected: population ? `${population}:${data}` : data }, true);
    if (typeof data !== "string") return;
    const { go, set } = JSON.parse(data);
    if (go) scope.go(go);
    else scope.set(set, true);
  }

  // A shared camera goes into the view. Scenes that stand side by side turn together.
  function turn(plot, change) {
    const key = Object.keys(change).find((name) => name.endsWith(".camera"));
    if (!key) return;
    plot.wasTurned = true;
    const isOwnDoing = Object.keys(change).filter((name) => name.endsWith(".camera")).length > 1;
    if (isOwnDoing) return;
    const scene = key.split(".")[0];
    shareCamera(plot, change[key]);
    // Plotly tells of a turn of the wheel before the camera has followed it.
    clearTimeout(plot.settling);
    plot.settling = setTimeout(
      () => plot.pressed || shareCamera(plot, scope.cameraOf(plot, scene)),
      SETTLING,
    );
  }

  function shareCamera(plot, camera) {
    const scenes = scope.scenesOf(plot.layout);
    if (!camera || !plot.isConnected) return;
    if (plot.layout.meta.shareCamera) {
      const numbers = [camera.eye, camera.center].flatMap(({ x, y, z }) => [x, y, z]);
      plot.camera = numbers.map((value) => Number(value.toFixed(3)));
      scope.set({ camera: plot.camera });
    } else if (scenes.length > 1) {
      Plotly.relayout(plot, Object.fromEntries(scenes.map((name) => [`${name}.camera`, camera])));
    }
  }

  function select(plot, { lassoPoints, range }) {
    const { lasso, parallel } = plot.layout.meta;
    if (lasso && lassoPoints) keepInside(lasso, lassoPoints);
    if (parallel && range) keepBrushed(parallel, range);
    if (lassoPoints || range) plot.drawnAt = null; // redrawing clears Plotly's own outline
  }

  function keepInside(lasso, { x, y }) {
    const stride = Math.ceil(x.length / LASSO_CORNERS);
    const corners = [];
    for (let index = 0; index < x.length; index += stride)
      corners.push([rounded(x[index], 7), rounded(y[index], 7)]);
    scope.set({ lasso: { ...lasso, corners }, selected: null }, true);
  }

  // A brush belongs to the nearest axis. Where it passes the axis's end, the range stays open.
  function keepBrushed(axes, { x, y }) {
    const nearest = Math.round((x[0] + x[1]) / 2);
    const { name, low, high } = axes[Math.max(0, Math.min(axes.length - 1, nearest))];
    const ends = y.map((share) => (share < 0 || share > 1 ? null : rounded(low + share * (high - low), 7)));
    scope.set({ ranges: { ...scope.view.ranges, [name]: ends }, selected: null }, true);
  }
})();
