Playground.define("gradient-descent", "Fit taxi fares by walking downhill", { rate: 0.05, steps: 5 }, (figure, data) => {
  const MAX_STEPS = 60;
  const { x, best } = data;
  const cost = (line) => meanSquare(residualsOf(data, line));
  const lowest = cost(best);

  function descend(rate, steps) {
    const path = [{ w: 0, b: 0 }];
    while (path.length <= steps) {
      const { w, b } = path.at(-1);
      const residuals = residualsOf(data, { w, b });
      path.push({
        w: w + 2 * rate * mean(residuals.map((residual, i) => residual * x[i])),
        b: b + 2 * rate * mean(residuals),
      });
    }
    return path;
  }

  // The cost is quadratic, so its rise over one unit in any direction says how far off a level is.
  function contour(rise) {
    const points = Array.from({ length: 241 }, (_, i) => {
      const [dw, db] = [Math.cos((i * Math.PI) / 120), Math.sin((i * Math.PI) / 120)];
      const reach = Math.sqrt(rise / (cost({ w: best.w + dw, b: best.b + db }) - lowest));
      return [best.w + reach * dw, best.b + reach * db];
    });
    const outline = curve("", points.map(([w]) => w), points.map(([, b]) => b), { color: `${COLOURS[5]}aa`, width: 1 });
    return { ...outline, fill: "toself", fillcolor: `${COLOURS[0]}12` };
  }
  const contours = [120, 70, 36, 16, 6, 1.8, 0.3].map(contour);

  function verdict(path, costs) {
    if (path.length === 1) return "At the start, w = 0 and b = 0. Take a step.";
    if (costs.at(-1) > costs.at(-2) + 1e-9) return "Diverging: each step overshoots so far that the cost rises.";
    if (costs.at(-1) < 1.02 * lowest) return "Arrived: the cost is within 2% of the lowest possible.";
    const [first, second, third] = descend(figure.state.rate, 2);
    if ((second.w - first.w) * (third.w - second.w) < 0) return "Zigzagging: the steps overshoot the valley floor, but the cost falls.";
    if (cost(descend(figure.state.rate, MAX_STEPS).at(-1)) > 2 * lowest) {
      return `Crawling: the cost falls, but ${MAX_STEPS} steps this small will not reach the bottom.`;
    }
    return "Descending steadily: every step lowers the cost.";
  }

  const surface = figure.panel({
    description: "Contours of the cost form a long, tilted valley. The path starts at weight 0 and intercept 0.",
    x: { title: "Weight w (€/km)", range: [-2.5, 7.5], dtick: 2 },
    y: { title: "Intercept b (€)", range: [-1.5, 8.5], dtick: 2 },
  });
  const history = figure.panel({
    description: "The cost after each step, on a logarithmic scale.",
    x: { title: "Step", range: [-1, MAX_STEPS + 1] },
    y: { title: "Cost J (€², log scale)", type: "log", range: [-1, 3.1], dtick: 1 },
  });

  let timer = null;
  function setRunning(running) {
    clearInterval(timer);
    timer = running ? setInterval(step, 90) : null;
    runButton.textContent = running ? "Pause" : "Run";
    figure.status.ariaBusy = String(running);
  }
  function step() {
    figure.set({ steps: Math.min(figure.state.steps + 1, MAX_STEPS) });
    if (figure.state.steps === MAX_STEPS) setRunning(false);
  }
  figure.slider("rate", "Learning rate η", [0.005, 0.3], 0.005, (rate) => fixed(rate, 3));
  const stepButton = figure.button("Step", () => {
    setRunning(false);
    step();
  });
  const runButton = figure.button("Run", () => {
    if (figure.state.steps === MAX_STEPS) figure.set({ steps: 0 });
    setRunning(timer === null);
  });
  figure.button("Reset", () => {
    setRunning(false);
    figure.set({ steps: 0 });
  });

  return ({ rate, steps }) => {
    const path = descend(rate, steps);
    stepButton.disabled = steps === MAX_STEPS;
    const costs = path.map(cost);
    const walk = (name, xs, ys) => ({
      ...curve(name, xs, ys, { color: COLOURS[1], width: 1.5 }),
      mode: "lines+markers",
      marker: { size: xs.map((_, i) => (i === steps ? 11 : 5)), opacity: 1, line: { width: 0 } },
    });
    surface.draw([
      ...contours,
      dots("lowest cost", [best.w], [best.b], { color: COLOURS[2], symbol: "star", size: 15 }),
      walk("steps", path.map(({ w }) => w), path.map(({ b }) => b)),
    ]);
    history.draw([
      curve("lowest cost", [0, MAX_STEPS], [lowest, lowest], { color: COLOURS[2], dash: "dash", width: 2 }),
      walk("cost", [...costs.keys()], costs),
    ]);
    const show = (value) => (Math.abs(value) < 1e4 ? fixed(value, 2) : value.toExponential(1).replace("-", "−"));
    const { w, b } = path.at(-1);
    figure.report({ Step: steps, w: show(w), b: show(b), "Cost J": show(costs.at(-1)) }, verdict(path, costs));
  };
});
