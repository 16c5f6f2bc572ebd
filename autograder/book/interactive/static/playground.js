// What the figures share: controls, numbers, Plotly panels and drag handles.
// A classic script with inline data, because pages opened from disk get no modules and no fetch.

// C0 to C5 of book/matplotlibrc. Text and grid lines take the theme's colours in playground.css.
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"];
const GREY = "#888888";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const clamp = (value, [low, high]) => Math.min(high, Math.max(low, value));
const roundTo = (value, digits) => Number(value.toFixed(digits));
const fixed = (value, digits) => roundTo(value, digits).toFixed(digits).replace("-", "−");
const residualsOf = ({ x, y }, { w, b }) => y.map((actual, i) => actual - (w * x[i] + b));
const meanSquare = (values) => mean(values.map((value) => value ** 2));

// Plotly traces. Only those with a name appear in the legend.
const dots = (name, x, y, marker) =>
  ({ name, showlegend: Boolean(name), x, y, mode: "markers", marker: { size: 8, ...marker } });
const curve = (name, x, y, line) =>
  ({ name, showlegend: Boolean(name), x, y, mode: "lines", line: { width: 2.5, ...line } });
const residualLines = ({ x, y }, { w, b }) =>
  curve(
    "residual",
    x.flatMap((value) => [value, value, null]),
    x.flatMap((value, i) => [y[i], w * value + b, null]),
    { color: GREY, width: 1.5 },
  );
const verticalRule = (x) => ({
  type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1,
  line: { color: GREY, width: 2, dash: "dash" },
});

function addElement(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** One plot. Its margins are fixed, so that handles can convert between pixels and data. */
class Panel {
  constructor(parent, { description, x, y, margin }) {
    this.element = addElement(parent, "div", { className: "playground-panel" });
    this.plot = addElement(this.element, "div", { role: "img", ariaLabel: description });
    this.margin = { l: 52, r: 12, t: 34, b: 44, autoexpand: false, ...margin };
    Object.assign(this, { x, y });
  }

  draw(traces, extraLayout = {}) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const axis = ({ title, ...rest }) => ({ title: { text: title }, zeroline: false, ticklabelstandoff: 3, ...rest });
    const layout = {
      width, height,
      margin: this.margin,
      xaxis: axis(structuredClone(this.x)),
      yaxis: axis(structuredClone(this.y)),
      font: { family: getComputedStyle(this.element).fontFamily, size: 12 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      legend: { orientation: "h", xref: "container", x: 0.5, xanchor: "center", y: 1, yanchor: "bottom" },
      ...extraLayout,
    };
    // A static plot takes no gestures, so a finger on it still scrolls the page.
    Plotly.react(this.plot, traces, layout, { staticPlot: true, typesetMath: false });
    // Printing resizes the page without a redraw. A viewBox lets the drawing scale to fit.
    this.element.style.setProperty("--aspect", `${width} / ${height}`);
    for (const svg of this.plot.querySelectorAll(".main-svg")) {
      svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    }
  }

  /** For each axis, pairs of [data range, pixel range]. */
  spans() {
    const { l, r, t, b } = this.margin;
    return [
      [this.x.range, [l, this.element.clientWidth - r]],
      [this.y.range, [this.element.clientHeight - b, t]],
    ];
  }

  /** Add a handle that calls onDrag(x, y) in data units. Returns the function that places it. */
  handle(arrow, onDrag) {
    const rescale = (value, [a, b], [c, d]) => c + ((value - a) / (b - a)) * (d - c);
    // Sliders do the same job for keyboards and screen readers.
    const knob = addElement(this.element, "div", { className: "playground-handle", ariaHidden: "true" });
    knob.dataset.arrow = arrow;
    knob.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      knob.setPointerCapture(event.pointerId);
    });
    knob.addEventListener("pointermove", (event) => {
      if (!knob.hasPointerCapture(event.pointerId)) return;
      const { left, top } = this.element.getBoundingClientRect();
      const pointer = [event.clientX - left, event.clientY - top];
      onDrag(...this.spans().map(([range, pixels], i) => clamp(rescale(pointer[i], pixels, range), range)));
    });
    return (...point) => {
      const [left, top] = this.spans().map(([range, pixels], i) => rescale(point[i], range, pixels));
      const lowest = this.element.clientHeight - this.margin.b;
      knob.hidden = top < this.margin.t - 2 || top > lowest + 2;
      Object.assign(knob.style, { left: `${left}px`, top: `${top}px` });
    };
  }
}

/** A figure is a state, controls that change it, and a function that draws it. */
class Playground {
  /** build(figure, data) adds the panels and controls, and returns the drawing function. */
  static define(name, title, initialState, build) {
    for (const root of document.querySelectorAll(`.playground[data-figure="${name}"]`)) {
      const figure = new Playground(root, title, initialState);
      figure.draw = build(figure, JSON.parse(root.dataset.values));
      figure.set({});
      new ResizeObserver(() => {
        const resized = figure.panels.clientWidth !== figure.drawnWidth;
        if (resized && !matchMedia("print").matches) figure.set({});
      }).observe(figure.panels);
    }
  }

  constructor(root, title, initialState) {
    this.state = { ...initialState };
    this.refreshers = [];
    const body = document.createElement("div");
    root.prepend(body);
    addElement(body, "p", { className: "playground-title", textContent: title });
    this.panels = addElement(body, "div", { className: "playground-panels" });
    this.numbers = addElement(body, "dl", { className: "playground-numbers" });
    this.controls = addElement(body, "div", { className: "playground-controls" });
    this.status = addElement(body, "p", { className: "playground-status", role: "status" });
  }

  set(changes) {
    Object.assign(this.state, changes);
    for (const refresh of this.refreshers) refresh();
    // Inside a closed dropdown there is no room to draw in. Opening it is a resize.
    this.drawnWidth = this.panels.clientWidth;
    if (this.drawnWidth > 0) this.draw(this.state);
  }

  panel(options) {
    return new Panel(this.panels, options);
  }

  /** Show the headline numbers, and a sentence that reads them out. */
  report(numbers, sentence) {
    this.numbers.replaceChildren();
    for (const [name, value] of Object.entries(numbers)) {
      const pair = addElement(this.numbers, "div");
      addElement(pair, "dt", { textContent: name });
      addElement(pair, "dd", { textContent: value });
    }
    if (this.status.textContent !== sentence) this.status.textContent = sentence;
  }

  slider(key, label, [min, max], step, format) {
    const row = addElement(this.controls, "label", { className: "playground-slider" });
    addElement(row, "span", { textContent: label });
    const shown = addElement(row, "b", { ariaHidden: "true" });
    const input = addElement(row, "input", { type: "range", min, max, step });
    input.addEventListener("input", () => this.set({ [key]: input.valueAsNumber }));
    this.refreshers.push(() => {
      input.value = this.state[key];
      shown.textContent = input.ariaValueText = format(this.state[key]);
    });
  }

  button(label, onClick) {
    return addElement(this.controls, "button", { type: "button", textContent: label, onclick: onClick });
  }

  choice(key, values) {
    for (const value of values) {
      const button = this.button(value, () => this.set({ [key]: value }));
      this.refreshers.push(() => (button.ariaPressed = String(this.state[key] === value)));
    }
  }
}
