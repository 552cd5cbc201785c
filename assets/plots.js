// Draws the server's figures.
(() => {
  const scope = window.scope;
  const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };
  const TYPE_SIZE = 12; // figures are made for this, and zoomed whole to match the page's type
  const COLOUR_BAR_WIDTH = 60;
  // Plots outlive their place in the page: a new 3D plot would take one of the browser's few WebGL contexts.
  const plots = new Map();
  const vector = ([x, y, z]) => ({ x, y, z });
  const resizer = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.figure) scope.render(target);
  });

  scope.scenesOf = (layout) => Object.keys(layout).filter((key) => key.startsWith("scene"));

  function plotFor(canvas, scenes) {
    const name = `${canvas} ${scenes}`;
    if (!plots.has(name)) plots.set(name, scope.element("div", { className: "plot" }));
    return plots.get(name);
  }

  // While the server is still loading, a stand-in has WebGL compile the surface's shaders.
  function compileShaders() {
    if (plots.size || scope.view.page) return;
    const corners = { x: [0, 1, 0], y: [0, 0, 1], z: [0, 1, 1] };
    const mesh = { type: "mesh3d", opacity: 0.5, i: [0], j: [1], k: [2], ...corners };
    const points = { type: "scatter3d", ...corners };
    Plotly.react(plotFor("surface", 1), [mesh, points], { width: 50, height: 50 }, CONFIG);
  }
  addEventListener("load", () => setTimeout(compileShaders, 30)); // once Dash has sent its first requests

  scope.draw = (holder, figure) => {
    const plot = plotFor(holder.dataset.canvas, scope.scenesOf(figure.layout).length);
    if (plot.parentNode !== holder) holder.replaceChildren(plot);
    resizer.observe(plot);
    const text = JSON.stringify(figure);
    if (text !== plot.text) Object.assign(plot, { figure, text, drawnAt: null });
    return scope.render(plot);
  };

  // A plot under a pressed pointer waits: an update would snap its camera back.
  scope.render = async (plot) => {
    if (!plot.isConnected) return;
    const zoom = Number.parseFloat(getComputedStyle(plot).fontSize) / TYPE_SIZE;
    plot.style.setProperty("--zoom", zoom.toFixed(2));
    const { clientWidth: width, clientHeight: height } = plot;
    const size = `${width} ${height}`;
    if (plot.pressed || !width || !height || plot.drawnAt === size) return;
    plot.drawnAt = size;
    const layout = { ...structuredClone(plot.figure.layout), width, height };
    for (const name of scope.scenesOf(layout)) layout[name].camera = cameraFor(plot, name);
    await Plotly.react(plot, plot.figure.data, layout, CONFIG);
    scope.listenTo(plot);
    scope.followCamera(plot, scope.placeMarker);
    showStep(plot);
  };

  function cameraFor(plot, name) {
    const { meta, [name]: scene } = plot.figure.layout;
    const shared = scope.view.camera;
    if (meta.shareCamera && shared?.length === 6) {
      return { eye: vector(shared), center: vector(shared.slice(3)), up: vector([0, 0, 1]) };
    }
    if (plot.wasTurned && !meta.shareCamera) return scope.cameraOf(plot, name);
    const { x, y, z } = scene.camera.eye;
    const distance = distanceToFit(plot, scene);
    return { ...scene.camera, eye: vector([x * distance, y * distance, z * distance]) };
  }

  // Plotly fits a scene to its height alone, so the camera steps back from a narrow one.
  function distanceToFit(plot, scene) {
    const [left, right] = scene.domain?.x ?? [0, 1];
    const hasColourBar = plot.figure.data.some((trace) => trace.marker?.colorbar ?? trace.colorbar);
    const width = (plot.clientWidth - (hasColourBar ? COLOUR_BAR_WIDTH : 0)) * (right - left);
    const aspect = scene.zaxis?.title?.text ? 1.36 : 1.1;
    return Math.max(1, (aspect * plot.clientHeight) / width);
  }

  function showStep(plot) {
    const { frames, animated } = plot.layout?.meta ?? {};
    if (frames) Plotly.restyle(plot, frames[Math.min(scope.view.step ?? 0, frames.length - 1)], animated);
    scope.placeMarker(plot);
  }

  document.addEventListener("view", ({ detail }) => {
    for (const plot of plots.values()) {
      if (!plot.isConnected || !plot.layout?.meta) continue;
      if (detail.includes("step")) showStep(plot);
      const wasTurnedElsewhere = detail.includes("camera") && scope.view.camera !== plot.camera;
      if (plot.layout.meta.shareCamera && wasTurnedElsewhere) {
        plot.drawnAt = null;
        scope.render(plot);
      }
    }
  });
})();
