"use strict";
// The report's list of rows and its trace viewer. Cells and screen text only ever become text nodes.

const ITEM_HEIGHT = 52; // as .item in the style sheet
const ADVICE = {
  uncertain: "This row may have taken effect, and won't be repeated. Look for it in the app, then settle it.",
  failed: "This row stopped before its commit. The next run does it again.",
};
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const titles = new Map([...data.titles, ["halt", "ended the run"]]);
const state = { outcome: "", rows: [], row: null, step: 0, side: "" };

function element(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.filter(Boolean).join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else node.setAttribute(key, value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const number = (value) => value.toLocaleString("en");
const percent = (part, whole) => `${(100 * part) / (whole || 1)}%`;
const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
const numbered = (lines) => element("ol", {}, lines.map((line) => element("li", {}, line)));
const rowNumber = (row) => row.lines?.[0][0];
const stepsOf = (row) => row?.trace?.steps ?? [];
const doubtIn = (row) => !row.error && stepsOf(row).find((step) => step.unproven)?.unproven;
const isNoted = (row) => Boolean(row.outcome !== "left_out" && (row.note || doubtIn(row)));
const nameOf = (row) => row.label ?? (row.outcome === "halt" ? "Setup or reset" : row.lines ? "" : "The steps");

// The list. Only the items in view exist, so its length costs nothing.

function summaryOf(row) {
  const failed = stepsOf(row).findLast((step) => step.failed && step.target);
  if (row.error) return failed ? `Stopped at ${failed.kind} ${failed.target}` : row.error.problem;
  const cells = [...(row.lines?.[0].slice(1) ?? []), ...(row.read ?? [])];
  return row.note || doubtIn(row) || cells.filter((cell) => cell && cell !== row.label).join(" · ");
}

function searchText(row) {
  const parts = [row.lines, row.read, row.note, row.error?.problem, summaryOf(row)];
  return (row.searchText ??= parts.flat(2).join("\n").toLowerCase());
}

function drawList() {
  const list = byId("list");
  byId("items").style.height = `${state.rows.length * ITEM_HEIGHT}px`;
  const first = Math.max(0, Math.floor(list.scrollTop / ITEM_HEIGHT) - 5);
  const inView = state.rows.slice(first, first + Math.ceil(list.clientHeight / ITEM_HEIGHT) + 10);
  const items = inView.map((row, i) =>
    element(
      `div.item.${row.outcome}`,
      {
        id: `item-${first + i}`,
        role: "option",
        "aria-selected": row === state.row,
        "aria-posinset": first + i + 1,
        "aria-setsize": state.rows.length,
        style: `top: ${(first + i) * ITEM_HEIGHT}px`,
        onclick: () => chooseRow(row),
      },
      element("span.dot", {}),
      element("b", {}, nameOf(row)),
      element("span.quiet", {}, row.lines && `row ${rowNumber(row)} · `, titles.get(row.outcome)),
      element(`span.quiet.summary.${isNoted(row) ? "noted" : ""}`, {}, summaryOf(row)),
    ),
  );
  byId("items").replaceChildren(...items);
  list.setAttribute("aria-activedescendant", `item-${state.rows.indexOf(state.row)}`);
}

function filter(wanted = state.row) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = state.outcome === "noted" ? isNoted : (row) => !state.outcome || row.outcome === state.outcome;
  state.rows = data.rows.filter((row) => fits(row) && words.every((word) => searchText(row).includes(word)));
  for (const button of byId("filters").children) button.ariaPressed = button.value === state.outcome;
  const listed = state.rows.filter((row) => row.lines).length;
  const unlisted = total - data.rows.filter((row) => row.lines).length;
  byId("shown").textContent =
    `${number(listed)} of ${number(total)} rows` +
    (data.columns && unlisted ? `; ${number(unlisted)} are only in a results file` : "");
  drawList();
  chooseRow(state.rows.includes(wanted) ? wanted : state.rows[0]);
}

function chooseRow(row) {
  const steps = stepsOf(row);
  const failed = steps.findLastIndex((step) => step.failed);
  state.row = row;
  state.step = failed >= 0 ? failed : Math.max(0, steps.findIndex((step) => step.commit));
  state.side = failed >= 0 ? "after" : "before";
  const list = byId("list");
  const top = state.rows.indexOf(row) * ITEM_HEIGHT;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ITEM_HEIGHT - list.clientHeight));
  history.replaceState(null, "", row?.lines ? `#row=${rowNumber(row)}` : "#");
  drawList();
  drawRow();
}

// One row: what went wrong, its cells, and its steps.

function command(lead, text) {
  const copy = ({ target }) => navigator.clipboard.writeText(text).then(() => (target.textContent = "Copied"));
  return element("span", {}, lead, element("code", {}, text), element("button", { onclick: copy }, "Copy"));
}

function problemCard({ error, outcome, id, lines }) {
  const settle = (flag) => `deskhand history settle ${id} --${flag}`;
  return element(
    `div.card.${outcome}`,
    {},
    element("p", {}, prose(error.problem)),
    error.candidates.length && numbered(error.candidates),
    error.fix && element("p", {}, element("b", {}, "Fix: "), prose(error.fix)),
    lines && element("p.quiet", {}, ADVICE[outcome]),
    id && element("div.commands", {}, command("If the app has it: ", settle("done")), command("If not: ", settle("redo"))),
  );
}

function cellsTable(row) {
  const read = data.variables.map((name, i) => [name, row.read?.[i]]).filter(([, value]) => value);
  if (row.table) read.push(["Table rows read", number(row.table)]);
  const names = [...(row.lines ? data.columns : []), ...read.map(([name]) => name)];
  const lines = (row.lines ?? [[0]]).map((line, i) => [...line.slice(1), ...(i ? [] : read.map(([, value]) => value))]);
  if (row.more) lines.push([`and ${number(row.more)} more lines`]);
  const tableRow = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const table = element("table", {}, tableRow("th", names), lines.map((cells) => tableRow("td", cells)));
  return names.length && element("div.cells", {}, table);
}

function stepButton(step, i) {
  const whole = state.row.trace.seconds;
  return element(
    `button.step.${step.failed ? "failed" : step.unproven ? "uncertain" : ""}`,
    { onclick: () => chooseStep(i) },
    element("span.quiet", {}, String(step.number)),
    element(
      "span.what",
      {},
      element("b", {}, step.kind),
      ` ${step.target ?? ""} `,
      element("span.quiet", {}, step.text ?? step.result),
    ),
    step.commit && element("span.pill", {}, "commit"),
    "seconds" in step && element("span.quiet", {}, duration(step.seconds)),
    element("i", { style: `left: ${percent(step.at, whole)}; width: ${percent(step.seconds ?? 0, whole)}` }),
  );
}

function drawRow() {
  const { row } = state;
  if (!row) return byId("detail").replaceChildren(element("p.missing.quiet", {}, "No row matches."));
  const steps = stepsOf(row);
  const facts = [
    row.run && row.run !== data.run && `In run ${row.run}`,
    row.trace && `Began at ${new Date(row.trace.began * 1000).toLocaleTimeString([], { hour12: false })}`,
    row.trace && `Took ${duration(row.trace.seconds)}`,
  ];
  const heading = [row.lines && `Row ${rowNumber(row)}: `, `${nameOf(row)} `];
  const parts = [
    element(
      "div",
      {},
      element("h2", {}, heading, element(`span.pill.${row.outcome}`, {}, titles.get(row.outcome))),
      element("p.quiet.facts", {}, facts.map((fact) => fact && element("span", {}, fact))),
    ),
    row.error && problemCard(row),
    (row.note || doubtIn(row)) && element(`div.card.${isNoted(row) ? "noted" : ""}`, {}, element("p", {}, prose(row.note || doubtIn(row)))),
    cellsTable(row),
    steps.length && element("div.trace", {}, element("div.steps", {}, steps.map(stepButton)), element("div.viewer", { id: "viewer" })),
  ];
  byId("detail").replaceChildren(...parts.filter(Boolean));
  chooseStep(state.step);
  byId("detail").scrollTop = 0;
}

// One step: its pictures and what it saw.

function figure({ image, width, height, marks }, description) {
  const embedded = byId(`picture-${image}`);
  const src = embedded ? `data:image/webp;base64,${embedded.textContent}` : `${encodeURIComponent(image)}.webp`;
  const lost = ({ target }) =>
    target.parentNode.replaceWith(element("p.missing.quiet", {}, "This picture is a file in the run's folder. Open the report there."));
  const boxes = marks.map(([left, top, right, bottom], i) =>
    element(
      "span.mark",
      { style: `inset: ${percent(top, height)} ${percent(width - right, width)} ${percent(height - bottom, height)} ${percent(left, width)}` },
      marks.length > 1 && element("b", {}, String(i + 1)),
    ),
  );
  const picture = element("img", { src, alt: description, style: `aspect-ratio: ${width} / ${height}`, onerror: lost });
  return element("figure", { style: `width: ${width}px` }, picture, boxes);
}

function stepFacts(step) {
  const facts = [
    ["Target", step.target],
    ["Text", step.text],
    ["Read back", step.read_back === "" ? "(empty)" : step.read_back],
    ["Result", step.result],
    ["Unproven", step.unproven],
    ["Then", step.then],
    [step.failed ? "Candidates" : "Found", step.candidates && (step.candidates[1] ? numbered(step.candidates) : step.candidates[0])],
    ["Window", step.window],
    ["Step", [step.place, `at ${duration(step.at)}`].filter(Boolean).join(", ")],
  ];
  return element("dl", {}, facts.map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]));
}

function chooseStep(index, wanted = state.side) {
  const step = stepsOf(state.row)[index];
  if (!step) return;
  Object.assign(state, { step: index, side: wanted });
  const buttons = document.querySelectorAll(".step");
  buttons.forEach((button, i) => (button.ariaCurrent = i === index));
  buttons[index].scrollIntoView({ block: "nearest" });
  const side = [wanted, "after", "before"].find((name) => step[name]);
  const sides = [["before", "Before"], ["after", "After"]].map(([name, title]) => {
    const attributes = { "aria-pressed": name === side, onclick: () => chooseStep(index, name) };
    return Object.assign(element("button", attributes, title), { disabled: !step[name] });
  });
  const keys = [["↑↓", " rows  "], ["←→", " steps  "], ["B", " before/after  "], ["/", " search"]];
  const help = element("span.quiet", {}, keys.map(([key, does]) => [element("kbd", {}, key), does]));
  const picture = () => figure(step[side], `The screen ${side} step ${step.number}`);
  const zoom = () => {
    byId("zoom").replaceChildren(picture());
    byId("zoom").showModal();
  };
  const why = state.row.error ? "No picture of this step was kept." : "A done row keeps only the pictures of its commit.";
  byId("viewer").replaceChildren(
    element("div.sides", {}, sides, help),
    side ? Object.assign(picture(), { onclick: zoom }) : element("p.missing.quiet", {}, step.commit ? "No picture of this step was kept." : why),
    stepFacts(step),
  );
}

function onKey(event) {
  const typing = event.target === byId("search");
  const move = (by) => state.rows.length && chooseRow(state.rows[Math.max(0, Math.min(state.rows.length - 1, state.rows.indexOf(state.row) + by))]);
  const action = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    ...(!typing && {
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowRight: () => chooseStep(state.step + 1),
      ArrowLeft: () => chooseStep(state.step - 1),
      b: () => chooseStep(state.step, state.side === "before" ? "after" : "before"),
      "/": () => byId("search").focus(),
    }),
  }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (action && !(event.ctrlKey || event.metaKey || event.altKey || byId("zoom").open)) {
    event.preventDefault();
    action();
  }
}

function followLink() {
  const wanted = Number(new URLSearchParams(location.hash.slice(1)).get("row"));
  state.outcome = byId("search").value = "";
  filter(data.rows.find((row) => row.lines?.some(([line]) => line === wanted)) ?? null);
}

const counts = data.titles.filter(([outcome]) => data.counts[outcome]).map(([outcome, title]) => [outcome, title, data.counts[outcome]]);
const total = counts.reduce((sum, [, , count]) => sum + count, 0);
const noted = ["noted", "with a note", data.rows.filter(isNoted).length];
for (const [outcome, title, count] of [["", "in all", total], ...counts, ...(noted[2] ? [noted] : [])]) {
  const choose = () => {
    state.outcome = outcome;
    filter();
  };
  const label = [outcome && element("span.dot", {}), element("b", {}, number(count)), ` ${title}`];
  byId("filters").append(element(`button.${outcome}`, { value: outcome, onclick: choose }, label));
  if (data.counts[outcome] && data.columns) byId("bar").append(element(`i.${outcome}`, { style: `flex: ${count}` }));
}
byId("rows").hidden = !data.columns && data.rows.length < 2;
byId("filters").hidden = byId("shown").hidden = byId("search").hidden = !data.columns;
byId("search").oninput = () => filter();
byId("list").onscroll = window.onresize = drawList;
byId("zoom").onclick = () => byId("zoom").close();
document.onkeydown = onKey;
window.onhashchange = followLink;
followLink();
