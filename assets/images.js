// Saves a plot as PNG or SVG.
(() => {
  const scope = window.scope;
  const PNG_SCALE = 3;

  function markerTrace({ x, y, z, axes = ["x", "y"] }, colour) {
    const marker = { color: colour, line: { color: "white", width: 2 } };
    const trace = { mode: "markers", showlegend: false, x: [x], y: [y] };
    if (z === undefined) return { ...trace, marker: { ...marker, size: 15 }, xaxis: axes[0], yaxis: axes[1] };
    return { ...trace, marker: { ...marker, size: 9 }, type: "scatter3d", z: [z] };
  }

  // The markers are no part of a plot, so an export gets them as traces.
  function withMarkers(plot) {
    const colour = (name) => getComputedStyle(plot).getPropertyValue(name);
    const markers = scope.markedPoints(plot).map((point) => markerTrace(point, colour("--accent")));
    return { data: [...plot.data, ...markers], layout: { ...plot.layout, paper_bgcolor: colour("--paper") } };
  }

  // Our colour scales are evenly spaced hex colours.
  function colourOf(value, { colorscale, zmin, zmax }) {
    const share = (value - zmin) / (zmax - zmin) || 0;
    const place = Math.max(0, Math.min(1, share)) * (colorscale.length - 1);
    const channelsAt = (index) => colorscale[index][1].match(/\w\w/g).map((hex) => Number.parseInt(hex, 16));
    const low = channelsAt(Math.floor(place));
    const high = channelsAt(Math.ceil(place));
    return `rgb(${low.map((channel, index) => Math.round(channel + (high[index] - channel) * (place % 1)))})`;
  }

  // Where a cell starts along an axis, and its size.
  function extent(edges, index, gap) {
    const start = Math.min(edges[index], edges[index + 1]) + gap / 2;
    const size = Math.abs(edges[index + 1] - edges[index]) - gap;
    return [start.toFixed(2), size.toFixed(2)];
  }

  function rectangles({ across, up, values, trace }) {
    const cells = [];
    for (const [row, line] of values.entries()) {
      for (const [column, value] of line.entries()) {
        if (!Number.isFinite(value)) continue;
        const [x, width] = extent(across, column, trace.xgap);
        const [y, height] = extent(up, row, trace.ygap);
        const fill = colourOf(value, trace);
        cells.push(`<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`);
      }
    }
    return `<g xmlns="http://www.w3.org/2000/svg" shape-rendering="crispEdges">${cells.join("")}</g>`;
  }

  // Plotly embeds a heatmap as a bitmap; a rectangle for each cell takes its place.
  async function svgOf(plot, size) {
    const text = await Plotly.toImage(withMarkers(plot), { format: "svg", imageDataOnly: true, ...size });
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const bitmaps = svg.querySelectorAll(".heatmaplayer image");
    for (const [index, heatmap] of scope.heatmapsOf(plot).entries())
      bitmaps[index].outerHTML = rectangles(heatmap);
    const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
    return URL.createObjectURL(file);
  }

  function pngOf(plot, size) {
    return Plotly.toImage(withMarkers(plot), { format: "png", scale: PNG_SCALE, ...size });
  }

  scope.saveImage = async (plot, format, name) => {
    const size = { width: plot.layout.width, height: plot.layout.height };
    const href = await (format === "png" ? pngOf(plot, size) : svgOf(plot, size));
    scope.element("a", { href, download: `${name}.${format}` }).click();
  };
})();
