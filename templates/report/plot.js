const PLOT_WIDTH = Math.min(820, Math.max(320, innerWidth - 60));
const PLOT = { width: PLOT_WIDTH, height: 230, left: 62, right: PLOT_WIDTH - 12, top: 16, bottom: 184 };
const MOST_DOTS = 120;
const MOST_MARKERS_LISTED = 8;

/**
 * A test's history, with a choice between its time and its metrics.
 * @param {Series} series
 * @param {TestHistory} history
 */
function historyView(series, history) {
  /** @type {Quantity} */
  const time = { name: "time", format: duration, at: (run) => history.time_us[run] / 1e6 };
  /** @type {(entry: [string, MetricValues]) => Quantity} */
  const metric = ([name, values]) => ({ name, format: figure, at: (run) => values[run] });
  const quantities = [time, ...Object.entries(history.metrics).map(metric)];
  const first = Math.max(0, history.states.search(/[^-]/));
  const runs = series.runs.slice(first);

  const area = html("div");
  /** @param {Quantity} quantity */
  const draw = (quantity) => {
    /** @param {Run} run @param {number} step @returns {Point} */
    const point = (run, step) => {
      const state = STATES.get(history.states[first + step]);
      return { run, step, state, value: state && quantity.at(first + step) };
    };
    area.replaceChildren(...plot(runs.map(point), quantity.format));
  };
  draw(time);
  /** @param {Event} event */
  const onchange = (event) => draw(quantities[/** @type {HTMLSelectElement} */ (event.target).selectedIndex]);
  const options = quantities.map((quantity) => html("option", {}, quantity.name));
  const choice = quantities.length > 1 && html("select", { onchange, "aria-label": "Quantity" }, options);
  return [choice, area, markerList(runs)];
}

/** @param {Point[]} points @param {Format} format */
function plot(points, format) {
  /** @param {Point} point @returns {point is Measured} */
  const hasRun = (point) => point.value !== undefined && !["SKIPPED", "ERR_DEP"].includes(point.state?.name ?? "");
  const measured = points.filter(hasRun);
  const ticks = axisTicks(measured.map((point) => point.value));
  const last = points[points.length - 1];
  const pitch = (PLOT.right - PLOT.left) / points.length;
  /** @param {Point} point */
  const x = (point) => PLOT.left + (point.step + 0.5) * pitch;
  /** @param {number} value */
  const y = (value) => PLOT.bottom - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (PLOT.bottom - PLOT.top);

  /** @param {number} value */
  const gridLine = (value) => [
    svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
    svg("text", { x: PLOT.left - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ];
  /**
   * Each machine has its own curve, since its times are its own.
   * @param {string} host
   */
  const curve = (host) => {
    const own = measured.filter((point) => point.run.host === host && passed(point));
    return svg("polyline", { class: "curve", points: own.map((point) => `${x(point)},${y(point.value)}`).join(" ") });
  };
  /** @param {Measured} point */
  const dot = (point) => svg("circle", { class: point.state.name, cx: x(point), cy: y(point.value), r: passed(point) ? 2.5 : 3.5 });
  /** @param {Point} point */
  const stateMark = (point) =>
    svg("rect", { class: point.state?.name, x: x(point) - pitch / 2, y: PLOT.bottom + 10, width: pitch > 4 ? pitch - 1 : pitch + 1.5, height: 7 });
  /** @param {Point} point @param {number} at @param {string} anchor */
  const date = (point, at, anchor) => svg("text", { x: at, y: PLOT.height - 10, "text-anchor": anchor }, localDay(point.run.started));

  const cursor = svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom, visibility: "hidden" });
  const readout = html("p", { class: "readout" }, describePoint(last, format));
  /** @param {PointerEvent} event */
  const onpointermove = (event) => {
    const box = chart.getBoundingClientRect();
    const point = points[Math.floor((((event.clientX - box.left) * PLOT.width) / box.width - PLOT.left) / pitch)];
    if (!point) return;
    fill(cursor, { x1: x(point), x2: x(point), visibility: "visible" }, []);
    readout.textContent = describePoint(point, format);
  };
  /** @type {SVGElement} */
  const chart = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": "History", onpointermove },
    ticks.map(gridLine),
    points.filter((point) => point.step && point.run.changes.length).map((point) => marker(point.run, x(point) - pitch / 2)),
    [...new Set(measured.map((point) => point.run.host))].map(curve),
    measured.filter((point) => points.length <= MOST_DOTS || !passed(point)).map(dot),
    points.filter((point) => point.state).sort((a, b) => Number(passed(b)) - Number(passed(a))).map(stateMark),
    date(points[0], PLOT.left, "start"),
    points.length > 1 && date(last, PLOT.right, "end"),
    cursor,
  );
  return [chart, readout];
}

/**
 * Round values from zero, or from below it, to the largest.
 * @param {number[]} values
 */
function axisTicks(values) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  const rough = (high - low || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first) + 1;
  return Array.from({ length: count }, (_, number) => (first + number) * step);
}

/** @param {EnvironmentChange} change */
const describeChange = (change) => `${change.what}: ${change.after ?? "none"}, was ${change.before ?? "none"}`;

/**
 * A suite may have a new commit every night, so that alone gets only a small mark.
 * @param {Run} run
 */
const isMajor = (run) => run.changes.some((change) => !change.what.startsWith("suite "));

/** @param {Run} run @param {number} x */
function marker(run, x) {
  const size = isMajor(run) ? 4 : 1.5;
  return svg(
    "g",
    {},
    svg("title", {}, run.changes.map(describeChange).join("\n")),
    isMajor(run) && svg("line", { class: "marker", x1: x, x2: x, y1: PLOT.top, y2: PLOT.bottom }),
    svg("path", { class: "marker", d: `M${x},${PLOT.top - 3} l${size},${-2 * size} h${-2 * size} z` }),
  );
}

/** @param {Point} point @param {Format} format */
function describePoint({ run, state, value }, format) {
  const result = [state?.name ?? "not run", value !== undefined && format(value)];
  return [localTime(run.started), run.id, run.host, ...result, ...run.changes.map(describeChange)].filter(Boolean).join(" · ");
}

/** @param {Run[]} runs */
function markerList(runs) {
  const marked = runs.slice(1).filter(isMajor).slice(-MOST_MARKERS_LISTED).reverse();
  /** @param {Run} run */
  const entry = (run) => [
    html("dt", {}, html("span", { class: "note" }, "▼ "), localDay(run.started)),
    html("dd", {}, run.changes.map((change) => html("div", {}, describeChange(change)))),
  ];
  return html("dl", {}, marked.map(entry));
}
