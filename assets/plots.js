// Draws the server's figures, and turns what users do in them into changes of the view.
(() => {
  const scope = window.scope;
  const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };
  const LASSO_CORNERS = 40;
  const TYPE_SIZE = 12; // figures are made for this, and zoomed whole to match the page's type
  const COLOUR_BAR = 60; // its width
  // Plots outlive their place in the page: a new 3D plot would take one of the browser's few WebGL contexts.
  const plots = new Map();
  const scenesOf = (layout) => Object.keys(layout).filter((key) => key.startsWith("scene"));
  const rounded = (value) => Number(value.toPrecision(4));
  const vector = ([x, y, z]) => ({ x, y, z });
  const resizer = new ResizeObserver((entries) => entries.forEach(({ target }) => target.figure && render(target)));
  let held = null; // the plot under a pressed pointer: an update would snap its camera back

  function plotFor(canvas, scenes) {
    const name = `${canvas} ${scenes}`;
    if (!plots.has(name)) plots.set(name, scope.element("div", { className: "plot" }));
    return plots.get(name);
  }

  // While the server is still loading, a stand-in has WebGL compile the surface's shaders.
  function rehearse() {
    const corners = { x: [0, 1, 0], y: [0, 0, 1], z: [0, 1, 1] };
    const data = [{ type: "mesh3d", opacity: 0.5, i: [0], j: [1], k: [2], ...corners }, { type: "scatter3d", ...corners }];
    if (!plots.size && !scope.view.page) Plotly.react(plotFor("surface", 1), data, { width: 50, height: 50 }, CONFIG);
  }
  addEventListener("load", () => setTimeout(rehearse, 30)); // once Dash has sent its first requests

  scope.draw = (holder, figure) => {
    const plot = plotFor(holder.dataset.canvas, scenesOf(figure.layout).length);
    if (plot.parentNode !== holder) holder.replaceChildren(plot);
    resizer.observe(plot);
    const text = JSON.stringify(figure);
    if (text !== plot.text) Object.assign(plot, { figure, text, drawn: null });
    return render(plot);
  };

  async function render(plot) {
    if (!plot.isConnected) return;
    plot.style.setProperty("--zoom", (parseFloat(getComputedStyle(plot).fontSize) / TYPE_SIZE).toFixed(2));
    const [width, height] = [plot.clientWidth, plot.clientHeight];
    const shape = `${width} ${height}`;
    if (plot === held || !width || !height || plot.drawn === shape) return;
    plot.drawn = shape;
    const layout = { ...structuredClone(plot.figure.layout), width, height };
    for (const name of scenesOf(layout)) layout[name].camera = camera(plot, name);
    await Plotly.react(plot, plot.figure.data, layout, CONFIG);
    if (!plot.listening) listen(plot);
    scope.followCamera(plot);
    showStep(plot);
  }

  function camera(plot, name) {
    const { meta, [name]: scene } = plot.figure.layout;
    const shared = scope.view.camera;
    if (meta.shareCamera && shared?.length === 6) return { eye: vector(shared), center: vector(shared.slice(3)), up: vector([0, 0, 1]) };
    if (plot.turned && !meta.shareCamera) return scope.cameraOf(plot, name);
    // Plotly fits a scene to its height alone, so the camera steps back from a narrow one.
    const [left, right] = scene.domain?.x ?? [0, 1];
    const beside = plot.figure.data.some((trace) => trace.marker?.colorbar ?? trace.colorbar) ? COLOUR_BAR : 0;
    const shape = scene.zaxis?.title?.text ? 1.36 : 1.1; // width over height
    const back = Math.max(1, (shape * plot.clientHeight) / ((plot.clientWidth - beside) * (right - left)));
    const { x, y, z } = scene.camera.eye;
    return { ...scene.camera, eye: vector([x * back, y * back, z * back]) };
  }

  function showStep(plot) {
    const { frames, animated } = plot.layout?.meta ?? {};
    if (frames) Plotly.restyle(plot, frames[Math.min(scope.view.step ?? 0, frames.length - 1)], animated);
    scope.placeMarker(plot);
  }

  function listen(plot) {
    plot.listening = true;
    let pressedAt = null;
    let hovered;
    const mix = (event) => {
      const [x, y] = scope.dataAt(plot, event);
      const top = y / Math.sqrt(0.75);
      const shares = [top, 1 - x - top / 2, x - top / 2].map((share) => Math.max(0, share));
      const weights = shares.map((share, index) => rounded((share / Math.max(...shares)) * scope.weightLimits()[index]));
      scope.set({ weights, selected: null });
    };
    plot.addEventListener("pointerdown", (event) => {
      [held, pressedAt] = [plot, event];
      if (plot.layout.meta.triangle) mix(event);
    }, true);
    addEventListener("pointermove", (event) => held === plot && plot.layout.meta.triangle && mix(event));
    // Plotly reports a click in 3D as soon as a button is down, also when that starts a turn of the camera.
    const release = (event) => {
      if (held !== plot) return;
      const still = Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) < 4;
      if (still && scenesOf(plot.layout).length) click(hovered);
      setTimeout(() => ((held = null), render(plot)));
    };
    addEventListener("pointerup", release);
    addEventListener("pointercancel", release);
    plot.on("plotly_hover", ({ points }) => (hovered = points[0]?.customdata));
    plot.on("plotly_unhover", () => (hovered = undefined));
    plot.on("plotly_click", ({ points }) => scenesOf(plot.layout).length || click(points[0]?.customdata));
    plot.on("plotly_selected", (selection) => selection && select(plot, selection));
    plot.on("plotly_relayout", (change) => {
      const turned = Object.keys(change).find((key) => key.endsWith(".camera"));
      const scenes = scenesOf(plot.layout);
      plot.turned ||= Boolean(turned);
      if (turned && plot.layout.meta.shareCamera) {
        const { eye, center } = change[turned];
        plot.camera = [eye.x, eye.y, eye.z, center.x, center.y, center.z].map((value) => Number(value.toFixed(3)));
        scope.set({ camera: plot.camera });
      } else if (turned && scenes.length > 1 && Object.keys(change).length === 1) {
        Plotly.relayout(plot, Object.fromEntries(scenes.map((name) => [`${name}.camera`, change[turned]])));
      }
      scope.placeMarker(plot);
    });
  }

  // A point's `customdata` is a row to select, or what `on_click` of components/core/figures.py makes.
  function click(data) {
    if (Number.isInteger(data)) scope.set({ selected: data }, true);
    if (typeof data !== "string") return;
    const { go, set } = JSON.parse(data);
    if (go) scope.go(go);
    else scope.set(set, true);
  }

  function select(plot, { lassoPoints, range }) {
    const { lasso, parallel } = plot.layout.meta;
    if (lasso && lassoPoints) {
      const stride = Math.ceil(lassoPoints.x.length / LASSO_CORNERS);
      const corners = lassoPoints.x.map((x, index) => [x, lassoPoints.y[index]].map((value) => Number(value.toPrecision(7))));
      scope.set({ lasso: { ...lasso, corners: corners.filter((_, index) => index % stride === 0) }, selected: null }, true);
    } else if (parallel && range) {
      const { name, low, high } = parallel[Math.max(0, Math.min(parallel.length - 1, Math.round((range.x[0] + range.x[1]) / 2)))];
      const ends = range.y.map((share) => (share < 0 || share > 1 ? null : Number((low + share * (high - low)).toPrecision(7))));
      scope.set({ ranges: { ...scope.view.ranges, [name]: ends }, selected: null }, true);
    }
    plot.drawn = null; // redrawing clears Plotly's own outline
  }

  document.addEventListener("view", ({ detail }) => {
    for (const plot of plots.values()) {
      if (!plot.isConnected || !plot.layout) continue;
      if (detail.includes("step")) showStep(plot);
      if (detail.includes("camera") && plot.layout.meta.shareCamera && scope.view.camera !== plot.camera) {
        plot.drawn = null;
        render(plot);
      }
    }
  });
})();
