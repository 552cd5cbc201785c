// Marks the chosen design with elements laid over the plots: redrawing a 3D cloud would take many frames.
(() => {
  const scope = window.scope;
  const FIRST_WEIGHT = 0; // in place of a column's name
  const TRIANGLE_HEIGHT = Math.sqrt(0.75);

  // In the phase diagram a weight counts as its share of its slider. The first weight's corner is on top.
  function placeInTriangle() {
    const [top, left, right] = scope.weights().map((weight, index) => weight / scope.weightLimits()[index]);
    const sum = top + left + right;
    return { x: (top / 2 + right) / sum, y: (top * TRIANGLE_HEIGHT) / sum };
  }

  scope.weightsInTriangle = (x, y) => {
    const top = y / TRIANGLE_HEIGHT;
    const shares = [top, 1 - x - top / 2, x - top / 2].map((share) => Math.max(0, share));
    const largest = Math.max(...shares);
    return shares.map((share, index) => (share / largest) * scope.weightLimits()[index]);
  };

  // The weights say nothing of a clicked design.
  function valueIn(column) {
    if (column !== FIRST_WEIGHT) return scope.chosen[column];
    return scope.isClicked ? NaN : scope.weights()[0];
  }

  function pointOf({ x, y, z, axes }) {
    const point = { x: valueIn(x), y: valueIn(y), axes };
    return z === undefined ? point : { ...point, z: valueIn(z) ?? NaN };
  }

  // The points to mark, in data units. components/core/figures.py lists what a figure's `meta` can ask for.
  scope.markedPoints = (plot) => {
    const { marks = [], parallel = [], path, triangle } = plot.layout?.meta ?? {};
    const points = marks.map(pointOf);
    for (const [x, { name, low, high }] of parallel.entries()) {
      points.push({ x, y: (valueIn(name) - low) / (high - low) });
    }
    if (path) points.push(path[Math.min(scope.view.step ?? 0, path.length - 1)]);
    if (triangle && !scope.isClicked && scope.weightLimits()?.length === 3) points.push(placeInTriangle());
    return points.filter(({ x, y, z = 0 }) => [x, y, z].every(Number.isFinite));
  };

  scope.placeMarker = (plot) => {
    const points = scope.markedPoints(plot);
    const places = points.map((point) => scope.placeOf(plot, point)).filter(Boolean);
    plot.markers ??= scope.element("div", { className: "markers" });
    const layer = plot.markers;
    if (layer.parentNode !== plot) plot.append(layer);
    while (layer.children.length > places.length) layer.lastChild.remove();
    while (layer.children.length < places.length) layer.append(scope.element("div", { className: "marker" }));
    for (const [index, [x, y]] of places.entries()) layer.children[index].style.translate = `${x}px ${y}px`;
  };

  scope.placeMarkers = () => document.querySelectorAll(".plot").forEach(scope.placeMarker);
})();
