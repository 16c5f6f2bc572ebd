Playground.define("outlier", "One point, three scores", {}, (figure, data) => {
  const { x, moved, best: model } = data;
  const limits = [0, 200];
  const ends = [10, 36];
  const start = { sales: data.y[moved] };
  Object.assign(figure.state, start);

  function score(sales) {
    const y = data.y.with(moved, sales);
    const residuals = residualsOf({ x, y }, model);
    const mse = meanSquare(residuals);
    const variance = meanSquare(y.map((value) => value - mean(y)));
    return { y, mae: mean(residuals.map(Math.abs)), rmse: Math.sqrt(mse), r2: 1 - mse / variance };
  }
  const before = score(start.sales);
  const sweep = Array.from({ length: limits[1] + 1 }, (_, sales) => sales);
  const swept = sweep.map(score);

  const scatter = figure.panel({
    description: "Ice-cream sales on twelve days rise with temperature, along a fixed line. One day can be moved.",
    x: { title: "Temperature (°C)", range: ends },
    y: { title: "Sales (€)", range: limits },
  });
  const errors = figure.panel({
    description: "As the moved day leaves the line, the RMSE climbs much faster than the MAE.",
    x: { title: "Sales on the moved day (€)", range: limits },
    y: { title: "Error over all days (€)", range: [0, 40] },
  });
  const placeHandle = scatter.handle("↕", (_, sales) => figure.set({ sales: Math.round(sales) }));
  figure.slider("sales", "Sales on the moved day", limits, 1, (sales) => `${fixed(sales, 1)} €`);
  figure.button("Reset", () => figure.set(start));

  return ({ sales }) => {
    const { y, mae, rmse, r2 } = score(sales);
    scatter.draw([
      { ...residualLines({ x, y }, model), showlegend: false },
      curve("fixed model", ends, ends.map((end) => model.w * end + model.b), { color: COLOURS[1] }),
      dots("day", x, y, { color: COLOURS[0] }),
    ]);
    placeHandle(x[moved], sales);
    errors.draw([
      curve("MAE", sweep, swept.map((scores) => scores.mae), { color: COLOURS[2], dash: "dash" }),
      curve("RMSE", sweep, swept.map((scores) => scores.rmse), { color: COLOURS[4] }),
      dots("", [sales, sales], [mae, rmse], { color: [COLOURS[2], COLOURS[4]], size: 12 }),
    ]);
    figure.report(
      { MAE: `${fixed(mae, 1)} €`, RMSE: `${fixed(rmse, 1)} €`, "R²": fixed(r2, 2) },
      sales === start.sales
        ? "Every day is close to the line. The model stays as it is when you move the point."
        : `The MAE is ${fixed(mae / before.mae, 1)} times what it was, and the RMSE ` +
            `${fixed(rmse / before.rmse, 1)} times. R² has gone from ${fixed(before.r2, 2)} to ${fixed(r2, 2)}.`,
    );
  };
});
