// Saves a plot as PNG or SVG.
(() => {
  const scope = window.scope;

  // The markers are no part of a plot, so an export gets them as traces.
  function withMarkers(plot) {
    const style = getComputedStyle(plot);
    const marker = { size: 15, color: style.getPropertyValue("--accent"), line: { color: "white", width: 2 } };
    const markers = scope.markedPoints(plot).map(({ x, y, z, axes = ["x", "y"] }) => ({
      mode: "markers", showlegend: false, x: [x], y: [y],
      ...(z === undefined ? { marker, xaxis: axes[0], yaxis: axes[1] } : { marker: { ...marker, size: 9 }, type: "scatter3d", z: [z] }),
    }));
    return { data: [...plot.data, ...markers], layout: { ...plot.layout, paper_bgcolor: style.getPropertyValue("--paper") } };
  }

  // Our colour scales are evenly spaced hex colours.
  function colourAt(scale, share) {
    const place = Math.max(0, Math.min(1, share || 0)) * (scale.length - 1);
    const [low, high] = [Math.floor, Math.ceil].map((round) => scale[round(place)][1].match(/\w\w/g).map((hex) => parseInt(hex, 16)));
    return `rgb(${low.map((channel, index) => Math.round(channel + (high[index] - channel) * (place % 1)))})`;
  }

  // Plotly embeds a heatmap as a bitmap; a rectangle for each cell takes its place.
  function vectorised(plot, text) {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const bitmaps = svg.querySelectorAll(".heatmaplayer image");
    scope.heatmapsOf(plot).forEach(({ across, up, values, scale, low, high, gaps }, index) => {
      const span = (edges, at, gap) => [Math.min(edges[at], edges[at + 1]) + gap / 2, Math.abs(edges[at + 1] - edges[at]) - gap].map((size) => size.toFixed(2));
      const cells = values.flatMap((line, row) => line.map((value, column) => {
        const [[x, width], [y, height]] = [span(across, column, gaps[0]), span(up, row, gaps[1])];
        return Number.isFinite(value) ? `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colourAt(scale, (value - low) / (high - low))}"/>` : "";
      }));
      bitmaps[index].outerHTML = `<g xmlns="http://www.w3.org/2000/svg" shape-rendering="crispEdges">${cells.join("")}</g>`;
    });
    return new XMLSerializer().serializeToString(svg);
  }

  scope.saveImage = async (plot, format, name) => {
    const { width, height } = plot.layout;
    const picture = await Plotly.toImage(withMarkers(plot), { format, width, height, scale: format === "png" ? 3 : 1, imageDataOnly: format === "svg" });
    const href = format === "png" ? picture : URL.createObjectURL(new Blob([vectorised(plot, picture)], { type: "image/svg+xml" }));
    scope.element("a", { href, download: `${name}.${format}` }).click();
  };
})();
