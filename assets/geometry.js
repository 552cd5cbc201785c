// Where data lie on screen. This is the only file that reads Plotly's private state: its version is pinned,
// and tests/browser/test_explore.py checks the marker against the rendered picture.
(() => {
  const scope = window.scope;
  const axisOf = (plot, name) => plot._fullLayout?.[name.replace(/^[xy]/, "$&axis")];
  const sceneOf = (plot, name = "scene") => plot._fullLayout?.[name]?._scene;

  function isOnAxis(axis, value) {
    const [start, end] = axis.range;
    const place = axis.d2l(value);
    return (place - start) * (place - end) <= 1e-9 * (end - start) ** 2;
  }

  // A 4 × 4 matrix, stored column by column, times a vector.
  function transform(vector, matrix) {
    const entry = (row) => vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0);
    return [0, 1, 2, 3].map(entry);
  }

  function flatPlace(plot, { x, y, axes = ["x", "y"] }) {
    const [across, up] = axes.map((name) => axisOf(plot, name));
    if (!across || !isOnAxis(across, x) || !isOnAxis(up, y)) return null;
    return [across._offset + across.d2p(x), up._offset + up.d2p(y)];
  }

  function scenePlace(plot, point) {
    const scene = sceneOf(plot);
    if (!scene?.glplot) return null;
    const scaled = [];
    for (const [index, name] of ["x", "y", "z"].entries()) {
      const axis = plot._fullLayout.scene[`${name}axis`];
      if (!isOnAxis(axis, point[name])) return null;
      scaled.push(axis.d2l(point[name]) * scene.dataScale[index]);
    }
    const { model, view, projection } = scene.glplot.cameraParams;
    const [x, y, , w] = [model, view, projection].reduce(transform, [...scaled, 1]);
    const isOutOfSight = w <= 0 || Math.max(Math.abs(x), Math.abs(y)) > w;
    if (isOutOfSight) return null;
    const box = (side) => Number.parseFloat(scene.container.style[side]);
    return [box("left") + (box("width") * (1 + x / w)) / 2, box("top") + (box("height") * (1 - y / w)) / 2];
  }

  // A point's pixels within its plot, or null if it is out of sight.
  scope.placeOf = (plot, point) => ("z" in point ? scenePlace(plot, point) : flatPlace(plot, point));

  scope.dataAt = (plot, event) => {
    const { left, top, width } = plot.getBoundingClientRect();
    const zoom = width / plot.offsetWidth;
    const valueAt = (axis, pixels) => axis.p2d(pixels / zoom - axis._offset);
    return [
      valueAt(axisOf(plot, "x"), event.clientX - left),
      valueAt(axisOf(plot, "y"), event.clientY - top),
    ];
  };

  scope.cameraOf = (plot, name) => sceneOf(plot, name)?.getCamera();

  // Call `listener` after each frame of a 3D plot.
  scope.followCamera = (plot, listener) => {
    const glplot = sceneOf(plot)?.glplot;
    if (!glplot || glplot.isFollowed) return;
    const render = glplot.onrender;
    glplot.isFollowed = true;
    glplot.onrender = () => {
      render();
      listener(plot);
    };
  };

  // Each heatmap's cell edges, in pixels within its subplot, and its values and trace.
  scope.heatmapsOf = (plot) => {
    const heatmaps = plot.calcdata.map(([cells]) => cells).filter(({ trace }) => trace.type === "heatmap");
    return heatmaps.map(({ trace, x, y, z }) => ({
      across: x.map((edge) => axisOf(plot, trace.xaxis).c2p(edge)),
      up: y.map((edge) => axisOf(plot, trace.yaxis).c2p(edge)),
      values: z,
      trace,
    }));
  };
})();
