// Keeps the zoom of flat plots in the view. A range holds for as long as its axis shows the same thing.
(() => {
  const scope = window.scope;
  const isAxis = (name) => /^[xy]axis\d*$/.test(name);
  const axesOf = (plot) => Object.keys(plot.figure.layout).filter(isAxis);

  function nameOf(plot, axis) {
    const { title, type } = plot.figure.layout[axis];
    return [plot.canvas, axis.replace("axis", ""), title?.text, type === "log" && type]
      .filter(Boolean)
      .join(" ");
  }

  function change(plot, rangeOf) {
    const zoom = { ...scope.view.zoom };
    for (const axis of axesOf(plot)) zoom[nameOf(plot, axis)] = rangeOf(axis);
    const kept = Object.entries(zoom).filter(([, range]) => range);
    scope.set({ zoom: kept.length ? Object.fromEntries(kept) : null });
  }

  // A user's zoom or pan sets the ends of a range one by one.
  scope.keepZoom = (plot, relayout) => {
    const wasMoved = (axis) => `${axis}.range[0]` in relayout || `${axis}.range[1]` in relayout;
    if (!axesOf(plot).some(wasMoved)) return;
    const rangeOf = (axis) => plot.layout[axis].range.map((end) => Number(end.toPrecision(7)));
    change(plot, (axis) => (wasMoved(axis) ? rangeOf(axis) : scope.view.zoom?.[nameOf(plot, axis)]));
  };

  scope.dropZoom = (plot) => change(plot, () => null);

  // By axis.
  scope.zoomOf = (plot) => {
    const ranges = axesOf(plot).map((axis) => [axis, scope.view.zoom?.[nameOf(plot, axis)]]);
    return Object.fromEntries(ranges.filter(([, range]) => range));
  };
})();
