const ROWS_AT_ONCE = 200;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} query @returns {NodeListOf<HTMLElement>} */
const byQuery = (query) => document.querySelectorAll(query);
/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Children that are strings become text nodes, so users' text is never parsed as markup.
 * @template {Element} Parent
 * @param {Parent} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== undefined) node.setAttribute(name, `${value}`);
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(node, {}, child);
    else if (typeof child === "number") node.append(`${child}`);
    else if (child) node.append(child);
  }
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {...Child} text */
const muted = (...text) => html("span", { class: "muted" }, text);
/** @param {string} name */
const stateBadge = (name) => html("span", { class: `state ${name}` }, name);
/** @param {Change} change */
const changePill = (change) =>
  html("span", { class: `pill ${change.is_regression ? "bad" : "plain"}`, title: change.detail }, change.title);
/** @param {Series} series @param {string} name @param {Child} text */
const testLink = (series, name, text = name) =>
  html("a", { href: `#${new URLSearchParams({ series: series.name, test: name })}` }, text);

/** @type {Format} */
const figure = (value) => (Math.abs(value) >= 1000 ? Math.round(value).toLocaleString() : `${+value.toPrecision(3)}`);

/** @param {number} seconds */
function duration(seconds) {
  if (seconds === 0) return "0 s";
  if (seconds < 0.001) return `${figure(seconds * 1e6)} µs`;
  if (seconds < 1) return `${figure(seconds * 1e3)} ms`;
  return seconds < 600 ? `${figure(seconds)} s` : `${figure(seconds / 60)} min`;
}

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** @param {string} timestamp */
const localDay = (timestamp) => dayFormat.format(new Date(timestamp));
/** @param {string} timestamp */
const localTime = (timestamp) => timeFormat.format(new Date(timestamp));

/**
 * Draws a table into `parent`, a few rows at a time. A column has a `title`, a `cell(row)`, and
 * perhaps a `key(row)` to sort by. `order` is kept by the caller, so that it outlasts a new filter.
 * @template Row
 * @param {HTMLElement} parent
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Order} order
 */
function drawTable(parent, columns, rows, order) {
  const key = columns[order.column]?.key;
  const keyed = rows.map((row) => ({ row, key: key?.(row) ?? 0 }));
  keyed.sort((a, b) => (a.key < b.key ? -order.sign : a.key > b.key ? order.sign : 0));

  /** @param {Column<Row>} column @param {number} number */
  const heading = (column, number) => {
    const isSorted = order.column === number;
    const onclick = () => {
      Object.assign(order, { column: number, sign: isSorted ? -order.sign : column.firstSign ?? 1 });
      drawTable(parent, columns, rows, order);
    };
    const direction = isSorted ? (order.sign > 0 ? "ascending" : "descending") : undefined;
    const title = column.key ? html("button", { onclick }, column.title) : column.title;
    return html("th", { class: column.class, "aria-sort": direction }, title);
  };
  const body = html("tbody");
  const showMore = () => {
    for (const { row } of keyed.slice(body.childElementCount, body.childElementCount + ROWS_AT_ONCE)) {
      body.append(html("tr", {}, columns.map((column) => html("td", { class: column.class }, column.cell(row)))));
    }
    more.hidden = body.childElementCount === rows.length;
  };
  const more = html("button", { class: "more", onclick: showMore }, "Show more");
  showMore();
  const table = html("table", {}, html("thead", {}, html("tr", {}, columns.map(heading))), body);
  parent.replaceChildren(rows.length ? table : html("p", { class: "empty" }, "No test matches."), more);
}
