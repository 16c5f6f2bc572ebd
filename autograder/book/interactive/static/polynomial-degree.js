Playground.define("polynomial-degree", "How much should the curve bend?", { degree: 1 }, (figure, data) => {
  const { train, test, grid, fits } = data;
  const degrees = fits.map((fit) => fit.degree);
  const best = fits.reduce((a, b) => (b.test < a.test ? b : a));

  const day = figure.panel({
    description: "Temperature readings dip before dawn and peak in the afternoon. A polynomial is fitted to 15 of them.",
    x: { title: "Time of day (h)", range: [0, 24], dtick: 6 },
    y: { title: "Temperature (°C)", range: [2, 28] },
  });
  const errors = figure.panel({
    description: `Training error falls with every degree. Test error is lowest at degree ${best.degree}, then rises.`,
    x: { title: "Degree", range: [0.5, degrees.at(-1) + 0.5], dtick: 2 },
    y: { title: "RMSE (°C)", range: [-0.2, 1.08 * Math.max(...fits.map((fit) => fit.test))] },
  });
  figure.slider("degree", "Degree", [1, degrees.at(-1)], 1, String);

  function verdict(fit) {
    if (fit === best) return "The lowest test error of any degree.";
    if (fit.test < 1.15 * best.test) return "About right: the test error is close to its lowest.";
    return fit.degree < best.degree
      ? "Underfitting: the curve is too stiff, so both errors are high."
      : "Overfitting: the curve chases noise in the training points, and misses the test points by more.";
  }

  return ({ degree }) => {
    const fit = fits[degree - 1];
    day.draw([
      dots("test", test.x, test.y, { color: COLOURS[1], symbol: "diamond-open", size: 5 }),
      curve("fit", grid, fit.curve, { color: COLOURS[2] }),
      dots("training", train.x, train.y, { color: COLOURS[0] }),
    ]);
    errors.draw(
      [
        curve("training", degrees, fits.map((each) => each.train), { color: COLOURS[0] }),
        curve("test", degrees, fits.map((each) => each.test), { color: COLOURS[1], dash: "dot" }),
        dots("", [degree, degree], [fit.train, fit.test], { color: COLOURS, symbol: ["circle", "diamond"], size: 11 }),
      ],
      { shapes: [verticalRule(degree)] },
    );
    figure.report(
      { "Training RMSE": `${fixed(fit.train, 2)} °C`, "Test RMSE": `${fixed(fit.test, 2)} °C` },
      verdict(fit),
    );
  };
});
