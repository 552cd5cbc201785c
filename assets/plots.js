// Draws the server's figures.
(() => {
  const scope = window.scope;
  const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
  const TYPE_SIZE = 12; // figures are made for this, and zoomed whole to match the page's type
  const TICK_SPACING = 75; // pixels, as are the next two
  const TITLES_WIDTH = 110;
  const TITLES_HEIGHT = 50;
  const BOX_WIDTH = 1.06; // of a scene's box from its own camera, in heights of the scene
  const BOX_HEIGHT = 0.86;
  // Plots outlive their place in the page: a new 3D plot would take one of the browser's few WebGL contexts.
  const plots = new Map();
  let pixelRatio = null;
  const vector = ([x, y, z]) => ({ x, y, z });
  const resizer = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.figure) scope.render(target);
  });

  scope.scenesOf = (layout) => Object.keys(layout).filter((key) => key.startsWith("scene"));

  // Plotly draws a scene at twice its size, which takes long where there is no graphics card.
  function configFor(isDeep) {
    if (!isDeep) return CONFIG;
    pixelRatio ??= hasGraphicsCard() ? 2 : Math.max(1, Math.min(2, (innerWidth * devicePixelRatio) / 1280));
    return { ...CONFIG, plotGlPixelRatio: pixelRatio };
  }

  function hasGraphicsCard() {
    const context = document.createElement("canvas").getContext("webgl");
    const names = context?.getExtension("WEBGL_debug_renderer_info");
    const renderer = names ? context.getParameter(names.UNMASKED_RENDERER_WEBGL) : "";
    return !/swiftshader|llvmpipe|basic render/i.test(renderer);
  }

  function plotFor(canvas, scenes) {
    const name = `${canvas} ${scenes}`;
    if (!plots.has(name)) plots.set(name, scope.element("div", { className: "plot", canvas }));
    return plots.get(name);
  }

  // While the server is still loading, a stand-in has WebGL compile the surface's shaders.
  function compileShaders() {
    if (plots.size || scope.view.page) return;
    const corners = { x: [0, 1, 0], y: [0, 0, 1], z: [0, 1, 1] };
    const mesh = { type: "mesh3d", opacity: 0.5, i: [0], j: [1], k: [2], ...corners };
    const points = { type: "scatter3d", ...corners };
    Plotly.react(plotFor("surface", 1), [mesh, points], { width: 50, height: 50 }, configFor(true));
  }
  addEventListener("load", () => setTimeout(compileShaders, 30)); // once Dash has sent its first requests

  scope.draw = (holder, figure) => {
    const plot = plotFor(holder.dataset.canvas, scope.scenesOf(figure.layout).length);
    if (plot.parentNode !== holder) holder.replaceChildren(plot);
    holder.closest(".card")?.toggleAttribute("data-deep", scope.scenesOf(figure.layout).length > 0);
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
    const ranges = scope.zoomOf(plot);
    const frame = JSON.stringify([width, height, ranges]);
    if (plot.pressed || !width || !height || plot.drawnAt === frame) return;
    plot.drawnAt = frame;
    const layout = { ...structuredClone(plot.figure.layout), width, height };
    for (const [axis, range] of Object.entries(ranges))
      Object.assign(layout[axis], { range: [...range], autorange: false });
    for (const name of scope.scenesOf(layout)) {
      layout[name].camera = cameraFor(plot, name);
      for (const axis of ["xaxis", "yaxis", "zaxis"]) layout[name][axis].nticks ??= tickCount(width, height);
    }
    await Plotly.react(plot, plot.figure.data, layout, configFor(scope.scenesOf(layout).length > 0));
    scope.listenTo(plot);
    scope.followCamera(plot, scope.placeMarker);
    showStep(plot);
  };

  const tickCount = (width, height) =>
    Math.max(3, Math.min(6, Math.floor(Math.min(width, height) / TICK_SPACING)));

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
    const width = plot.clientWidth * (right - left);
    const [bottom, top] = scene.domain?.y ?? [0, 1];
    const height = plot.clientHeight * (top - bottom);
    if (!scene.zaxis?.title?.text) return Math.max(1, (1.1 * height) / width);
    // Titles and ticks keep their size in pixels, however small the scene is.
    const needed = (BOX_WIDTH * height) / (width - TITLES_WIDTH);
    return Math.max(1, needed, (BOX_HEIGHT * height) / (height - TITLES_HEIGHT));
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
      if (detail.includes("zoom")) scope.render(plot);
      const wasTurnedElsewhere = detail.includes("camera") && scope.view.camera !== plot.camera;
      if (plot.layout.meta.shareCamera && wasTurnedElsewhere) {
        plot.drawnAt = null;
        scope.render(plot);
      }
    }
  });
})();
