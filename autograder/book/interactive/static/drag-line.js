Playground.define("drag-line", "Fit the line by hand", { w: 0.5, b: 25 }, (figure, data) => {
  const start = { ...figure.state };
  const ends = [0, 10];
  const grips = [0.7, 9.3];
  const [slopes, intercepts] = [[-6, 6], [-5, 55]];
  const lowest = meanSquare(residualsOf(data, data.best));

  const panel = figure.panel({
    description:
      "Twelve deliveries take longer as their distance grows. A vertical residual joins each to the line.",
    x: { title: "Distance (km)", range: ends },
    y: { title: "Delivery time (min)", range: [0, 50] },
  });
  const placeHandles = grips.map((x, i) => {
    const pivot = grips[1 - i];
    return panel.handle("↕", (_, y) => {
      const pivotHeight = figure.state.w * pivot + figure.state.b;
      // Not rounded until drawn, or the pivot would creep during a long drag.
      const w = clamp((y - pivotHeight) / (x - pivot), slopes);
      figure.set({ w, b: clamp(pivotHeight - w * pivot, intercepts) });
    });
  });
  figure.slider("w", "Weight w", slopes, 0.05, (w) => `${fixed(w, 2)} min/km`);
  figure.slider("b", "Intercept b", intercepts, 0.25, (b) => `${fixed(b, 2)} min`);
  figure.button("Show the best fit", () => figure.set(data.best));
  figure.button("Reset", () => figure.set(start));

  return (state) => {
    // Score the line as displayed, so that a reader who checks the MSE gets the same number.
    const line = { w: roundTo(state.w, 2), b: roundTo(state.b, 2) };
    const height = (x) => line.w * x + line.b;
    const residuals = residualsOf(data, line);
    const mse = meanSquare(residuals);
    panel.draw([
      residualLines(data, line),
      curve("line", ends, ends.map(height), { color: COLOURS[1], width: 3 }),
      dots("delivery", data.x, data.y, { color: COLOURS[0], size: 9 }),
    ]);
    grips.forEach((x, i) => placeHandles[i](x, height(x)));
    const above = residuals.filter((residual) => residual > 0).length;
    figure.report(
      { MSE: `${fixed(mse, 1)} min²`, "Lowest possible": `${fixed(lowest, 1)} min²` },
      fixed(mse, 1) === fixed(lowest, 1)
        ? `You are at the best fit: no line gets an MSE below ${fixed(lowest, 1)}.`
        : `The MSE is ${fixed(mse, 1)}, with ${above} of ${residuals.length} deliveries above the line.`,
    );
  };
});
