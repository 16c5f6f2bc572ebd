Playground.define("threshold", "Flag spam from this probability up", { threshold: 0.5 }, (figure, data) => {
  const emails = data.spam.map((spam, i) => ({ spam, probability: data.probability[i], height: spam + data.jitter[i] }));

  const panel = figure.panel({
    description: "Spam mostly gets high probabilities and genuine email low ones, but the two overlap.",
    x: { title: "Predicted probability of spam", range: [-0.03, 1.03], dtick: 0.25 },
    // Genuine on top, as in scikit-learn's confusion matrix.
    y: { range: [1.5, -0.5], tickvals: [0, 1], ticktext: ["Genuine", "Spam"], showgrid: false },
    margin: { l: 60 },
  });
  const placeHandle = panel.handle("↔", (x) => figure.set({ threshold: roundTo(clamp(x, [0, 1]), 2) }));
  const matrix = addElement(figure.panels, "table", { className: "playground-matrix" });
  figure.slider("threshold", "Threshold", [0, 1], 0.01, (threshold) => fixed(threshold, 2));

  return ({ threshold }) => {
    const group = (spam, flagged) =>
      emails.filter((email) => email.spam === spam && (email.probability >= threshold) === flagged);
    const groups = [group(0, false), group(0, true), group(1, false), group(1, true)];
    const [tn, fp, fn, tp] = groups.map((members) => members.length);
    const trace = (name, members, marker) =>
      dots(name, members.map((email) => email.probability), members.map((email) => email.height), marker);
    const flaggedSide = { ...verticalRule(threshold), type: "rect", x1: 1.03, fillcolor: `${GREY}26`, line: { width: 0 } };
    panel.draw(
      [
        trace("right", [...groups[0], ...groups[3]], { color: COLOURS[0], opacity: 0.85 }),
        trace("wrong", [...groups[1], ...groups[2]], { color: COLOURS[1], symbol: "x", size: 9 }),
      ],
      { shapes: [{ ...flaggedSide, layer: "below" }, verticalRule(threshold)] },
    );
    placeHandle(threshold, 0.5);

    const cell = (count, kind, name) => `<td class="playground-${kind}"><b>${count}</b>${name}</td>`;
    matrix.innerHTML = `
      <caption>Confusion matrix</caption>
      <tr><td></td><th scope="col">Let through</th><th scope="col">Flagged</th></tr>
      <tr><th scope="row">Genuine</th>${cell(tn, "right", "true negatives")}${cell(fp, "wrong", "false positives")}</tr>
      <tr><th scope="row">Spam</th>${cell(fn, "wrong", "false negatives")}${cell(tp, "right", "true positives")}</tr>`;
    const share = (part, whole) => (whole > 0 ? fixed(part / whole, 2) : "undefined");
    figure.report(
      { Precision: share(tp, tp + fp), Recall: share(tp, tp + fn), Accuracy: share(tp + tn, emails.length) },
      tp + fp > 0
        ? `Precision: ${tp} of the ${tp + fp} flagged are spam. Recall: ${tp} of the ${tp + fn} spam emails are caught.`
        : "Nothing is flagged, so no spam is caught and precision has nothing to measure.",
    );
  };
});
