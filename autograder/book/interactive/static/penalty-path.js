Playground.define("penalty-path", "Shrink a model of monthly rent", { penalty: "Lasso", index: 20 }, (figure, data) => {
  const { features, alphas } = data;
  const dashes = ["solid", "dash", "solid", "dash", "dot", "dot"];
  const weightAxis = { title: "Weight w (€ per std. dev.)", zeroline: true };

  const paths = figure.panel({
    description: "Six weights shrink as the penalty grows. Lasso takes them to exactly zero one by one; ridge never does.",
    x: { title: "Penalty α (log scale)", type: "log", range: [-1.08, 3.08], dtick: 1 },
    y: { ...weightAxis, range: [-170, 220] },
    margin: { t: 12, r: 18, l: 62 },
  });
  const bars = figure.panel({
    description: "The six weights at the chosen penalty, as bars.",
    x: { ...weightAxis, range: [-230, 290] },
    y: { type: "category", autorange: "reversed", showgrid: false },
    margin: { t: 12, l: 66 },
  });
  figure.slider("index", "Penalty α", [0, alphas.length - 1], 1, (index) => String(alphas[index]));
  figure.choice("penalty", ["Ridge", "Lasso"]);

  return ({ penalty, index }) => {
    const fits = data[penalty];
    const { w, train, test } = fits[index];
    const labels = w.map((weight) => (weight === 0 ? "0" : fixed(weight, Math.abs(weight) < 1 ? 2 : 1)));
    paths.draw(
      [
        ...features.map((_, j) => curve("", alphas, fits.map((fit) => fit.w[j]), { color: COLOURS[j], dash: dashes[j], width: 2 })),
        dots("", w.map(() => alphas[index]), w, { color: COLOURS, size: 10 }),
      ],
      { shapes: [verticalRule(alphas[index])] },
    );
    bars.draw([
      { type: "bar", orientation: "h", x: w, y: features, text: labels, textposition: "outside", marker: { color: COLOURS } },
    ]);
    bars.plot.ariaLabel = `Bars of the weights. ${features.map((name, j) => `${name}: ${labels[j]}`).join(", ")}.`;
    const dropped = features.filter((_, j) => w[j] === 0);
    figure.report(
      { "Zero weights": `${dropped.length} of ${w.length}`, "Training RMSE": `${fixed(train, 1)} €`, "Test RMSE": `${fixed(test, 1)} €` },
      dropped.length > 0
        ? `${penalty} has set these weights to exactly zero: ${dropped.join(", ")}`
        : `${penalty} keeps every feature, though the door number and the count of houseplants are pure noise.`,
    );
  };
});
