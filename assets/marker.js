// Marks the chosen design with elements laid over the plots: redrawing a 3D cloud would take many frames.
// This is the only file that reads Plotly's private state. requirements.txt pins the version, and
// tests/browser/test_explore.py checks the marker against the rendered picture.
(() => {
  const scope = window.scope;
  const axis = (plot, name) => plot._fullLayout?.[name.replace(/^[xy]/, "$&axis")];
  const sceneOf = (plot, name = "scene") => plot._fullLayout?.[name]?._scene;
  const transform = (matrix, vector) => [0, 1, 2, 3].map((row) => vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0));
  const within = (value, { range }) => (value - range[0]) * (value - range[1]) <= 1e-9 * (range[1] - range[0]) ** 2;

  function flatPlace(plot, { x, y, axes = ["x", "y"] }) {
    const [across, up] = axes.map((name) => axis(plot, name));
    if (!across || !within(across.d2l(x), across) || !within(up.d2l(y), up)) return null;
    return [across._offset + across.d2p(x), up._offset + up.d2p(y)];
  }

  function scenePlace(plot, point) {
    const scene = sceneOf(plot);
    if (!scene?.glplot) return null;
    const axes = ["x", "y", "z"].map((name) => [plot._fullLayout.scene[`${name}axis`], point[name]]);
    if (!axes.every(([own, value]) => within(own.d2l(value), own))) return null;
    const { model, view, projection } = scene.glplot.cameraParams;
    const scaled = axes.map(([own, value], index) => own.d2l(value) * scene.dataScale[index]);
    const [x, y, , w] = [model, view, projection].reduce((vector, matrix) => transform(matrix, vector), [...scaled, 1]);
    const { left, top, width, height } = scene.container.style;
    if (w <= 0 || Math.max(Math.abs(x), Math.abs(y)) > w) return null;
    return [parseFloat(left) + (parseFloat(width) * (1 + x / w)) / 2, parseFloat(top) + (parseFloat(height) * (1 - y / w)) / 2];
  }

  // The points to mark, in data units. components/core/figures.py lists what a figure's `meta` can ask for.
  scope.markedPoints = (plot) => {
    const { marks = [], path, triangle, parallel = [] } = plot.layout?.meta ?? {};
    const value = (column) => (column === 0 ? scope.weights()[0] : scope.chosen[column]);
    const points = marks.map(({ x, y, z, axes }) => ({ x: value(x), y: value(y), ...(z !== undefined && { z: value(z) }), axes }));
    parallel.forEach(({ name, low, high }, x) => points.push({ x, y: (value(name) - low) / (high - low) }));
    if (path) points.push(path[Math.min(scope.view.step ?? 0, path.length - 1)]);
    if (triangle && scope.weightLimits()?.length === 3) {
      const shares = scope.weights().map((weight, index) => weight / scope.weightLimits()[index]);
      const sum = shares[0] + shares[1] + shares[2];
      points.push({ x: (shares[0] / 2 + shares[2]) / sum, y: (shares[0] * Math.sqrt(0.75)) / sum });
    }
    return points.filter(({ x, y, z = 0 }) => [x, y, z].every(Number.isFinite));
  };

  scope.placeMarker = (plot) => {
    const places = scope.markedPoints(plot).map((point) => ("z" in point ? scenePlace : flatPlace)(plot, point)).filter(Boolean);
    const layer = (plot.markers ??= scope.element("div", { className: "markers" }));
    if (layer.parentNode !== plot) plot.append(layer);
    while (layer.children.length > places.length) layer.lastChild.remove();
    places.forEach(([x, y], index) => {
      const marker = layer.children[index] ?? layer.appendChild(scope.element("div", { className: "marker" }));
      marker.style.translate = `${x}px ${y}px`;
    });
  };

  scope.placeMarkers = () => document.querySelectorAll(".plot").forEach(scope.placeMarker);

  scope.followCamera = (plot) => {
    const glplot = sceneOf(plot)?.glplot;
    if (!glplot || glplot.followed) return;
    const render = glplot.onrender;
    glplot.followed = true;
    glplot.onrender = () => {
      render();
      scope.placeMarker(plot);
    };
  };

  scope.cameraOf = (plot, name) => sceneOf(plot, name)?.getCamera();

  // Each heatmap's cell edges, in pixels within its subplot, and its values and colours.
  scope.heatmapsOf = (plot) =>
    plot.calcdata.map(([cells]) => cells).filter(({ trace }) => trace.type === "heatmap").map(({ trace, x, y, z }) => ({
      across: x.map((edge) => axis(plot, trace.xaxis).c2p(edge)),
      up: y.map((edge) => axis(plot, trace.yaxis).c2p(edge)),
      values: z, scale: trace.colorscale, low: trace.zmin, high: trace.zmax, gaps: [trace.xgap, trace.ygap],
    }));

  scope.dataAt = (plot, event) => {
    const { left, top, width } = plot.getBoundingClientRect();
    const zoom = width / plot.offsetWidth;
    const [across, up] = [axis(plot, "x"), axis(plot, "y")];
    return [across.p2d((event.clientX - left) / zoom - across._offset), up.p2d((event.clientY - top) / zoom - up._offset)];
  };
})();
