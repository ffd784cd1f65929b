// Lists what shows on a page, as the fields of records.py's Node. labels.py checks it against the pixels.
const COMMON = {
  checkbox: "input[type=checkbox]:not([role=switch]), .ag-checkbox-input-wrapper",
  radio: "input[type=radio]",
  switch: "input[role=switch]",
  slider: "input[type=range]",
  button:
    "button:not([role=tab]), [role=button], .btn, input[type=submit], input[type=button], input[type=reset]",
  select: "select:not([multiple]), .ag-picker-field-wrapper",
  input: "input:not([type=file])",
  textarea: "textarea",
  tab: "[role=tab], .nav-tabs .nav-link",
  menuitem: "[role=menuitem], .dropdown-item",
  item: "[role=treeitem], [role=option], .list-group-item",
  column_header: "th, [role=columnheader]",
  cell: "td, [role=gridcell]",
  link: "a[href]",
  table: "table, [role=grid], [role=treegrid]",
  tablist: "[role=tablist]",
  icon: "svg, .ag-icon",
};
const LEAVES = new Set("icon image checkbox radio switch swatch thumb expander cross decoration".split(" "));
const FIELDS = new Set(["input", "textarea", "select"]);
const REGIONS = new Set(
  "window dialog titlebar menubar menu toolbar tablist table tree list group statusbar".split(" "),
);
const SCREEN = { x: 0, y: 0, facts: {}, parent: null };

const edges = (rect, { x, y }) => [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);
const overlap = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
const around = (a, b) => a.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, b[side]));
const styleOf = (element, pseudo) => element.ownerDocument.defaultView.getComputedStyle(element, pseudo);
const isPainted = (style) => style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";

function childrenOf(element) {
  const assigned = element.assignedNodes?.({ flatten: true });
  return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

/** The boxes of what floats over the rest, each with the element that it belongs to, lowest first. */
function floating(page, at) {
  const selector =
    page === document
      ? "[data-is=window], [data-is=dialog], [data-is=menu], #root > * > [data-is=toolbar]"
      : ".fixed-top, .main-sidebar";
  const found = [...page.querySelectorAll(selector)].filter((element) => isPainted(styleOf(element)));
  return found.map((element) => ({ element, box: edges(element.getBoundingClientRect(), at) }));
}

/** What is left of a box beside a cover: the largest strip. */
function uncovered(box, cover) {
  if (!area(overlap(box, cover))) return box;
  const strips = [0, 1, 2, 3].map((side) => box.with(side, cover[(side + 2) % 4]));
  return strips.map((strip) => overlap(strip, box)).reduce((a, b) => (area(a) >= area(b) ? a : b));
}

/** `roles` maps a role to a selector, which may end in `::before`. A kit's own come before the common ones. */
export function measure(roles) {
  const nodes = [];
  const rules = [...Object.entries(roles), ...Object.entries(COMMON)];
  const plain = rules.map(([role, selector]) => [role, selector.replaceAll("::before", ""), selector]);
  const anyRule = plain.map(([, selector]) => selector).join();

  function add(role, whole, at, fields = {}) {
    const inView = overlap(whole, at.clip);
    const box = REGIONS.has(role)
      ? inView
      : at.covers.reduce((rest, { box }) => uncovered(rest, box), inView);
    const [wide, tall] = [0, 1].map((side) => (box[side + 2] - box[side]) / (whole[side + 2] - whole[side]));
    const isWide = wide > 0.7 || (box[2] - box[0] > 40 && !LEAVES.has(role));
    if (!area(box) || at.covers.some((cover) => area(overlap(box, cover.box)) === area(box))) return null;
    if (!REGIONS.has(role) && !(isWide && (tall > 0.8 || box[3] - box[1] > 40))) return null;
    return nodes.push({ role, box, parent: at.parent, disabled: !!at.facts.disabled, ...fields }) - 1;
  }

  function addText(text, at) {
    const range = text.ownerDocument.createRange();
    const role = at.hint ? "hint" : "text";
    for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      for (const rect of range.getClientRects()) {
        const whole = edges(rect, at);
        const last = nodes.at(-1);
        const added = add(/^[\ue000-\uf8ff]/.test(word) ? "icon" : role, whole, at, { name: word });
        if (added === null || nodes[added].role === "icon") continue;
        const { box } = nodes[added];
        nodes[added].words = [[word, box]];
        const gap = last && box[0] - last.box[2];
        const follows =
          last?.role === role && last.parent === at.parent && gap > -2 && gap < 0.55 * rect.height;
        if (follows && Math.abs(box[3] - last.box[3]) < 3) {
          last.words.push(...nodes.pop().words);
          Object.assign(last, { box: around(last.box, box), name: last.name + (gap > 1 ? " " : "") + word });
        }
      }
    }
  }

  /** A field's text isn't in the document, so its content box stands in. */
  function addValue(field, box, style, at) {
    const text = field.selectedOptions?.[0]?.text ?? (field.value || field.placeholder);
    if (!text) return;
    const inset = (side) => parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`]);
    const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {
      font: `${style.fontSize} ${style.fontFamily}`,
    });
    const size = parseFloat(style.fontSize);
    const masked = field.type === "password" && field.value;
    const native = field.tagName === "SELECT" && style.appearance !== "none";
    const isButton = ["submit", "button", "reset"].includes(field.type);
    const left = box[0] + Math.max(2, inset("Left") - 1);
    const room = box[2] - Math.max(2, inset("Right")) - 17 * native;
    const right = masked || isButton ? room : Math.min(room, left + 1.1 * pen.measureText(text).width + 8);
    const top = box[1] + inset("Top");
    const middle = field.tagName === "TEXTAREA" ? top + 0.68 * size : (top + box[3] - inset("Bottom")) / 2;
    const line = overlap(
      [left, middle - 0.7 * size, right, middle + 0.7 * size],
      [box[0], box[1] + 2, box[2], box[3] - 2],
    );
    add(masked ? "dots" : field.value ? "text" : "hint", line, at, { name: masked ? "" : text });
  }

  function addScrollBars(element, box, at) {
    const [left, top] = [box[0] + element.clientLeft, box[1] + element.clientTop];
    const [right, bottom] = [left + element.clientWidth, top + element.clientHeight];
    const [wide, tall] = [box[2] - right - element.clientLeft, box[3] - bottom - element.clientTop];
    const [down, across] = [
      element.scrollHeight - element.clientHeight,
      element.scrollWidth - element.clientWidth,
    ];
    if (wide > 6 && down > 0)
      add("scrollbar", [right, top, right + wide, bottom], at, { fraction: element.scrollTop / down });
    if (tall > 6 && across > 0)
      add("scrollbar", [left, bottom, right, bottom + tall], at, { fraction: element.scrollLeft / across });
  }

  function roleOf(element, box, style) {
    if (element.dataset?.is) return [element.dataset.is, box];
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const rule = element.matches(anyRule) && plain.find(([, selector]) => element.matches(selector));
    if (rule && rule[2].endsWith("::before")) return [rule[0], markBefore(element, box, style), true];
    if (element.tagName === "IMG" || rule?.[0] === "icon")
      return [Math.max(width, height) > 66 ? "image" : "icon", box];
    if (rule) return [rule[0], box];
    const isGlyph = element.tagName === "I" && styleOf(element, "::before").content.length === 3;
    return [isGlyph ? "icon" : undefined, box];
  }

  function markBefore(element, box, own) {
    const style = styleOf(element, "::before");
    const [width, height, left, top] = ["width", "height", "left", "top"].map((key) =>
      parseFloat(style[key]),
    );
    const placed = style.position === "absolute" && own.position !== "static";
    const x = box[0] + (placed ? left + parseFloat(style.marginLeft) : 0);
    const y = placed ? box[1] + top + parseFloat(style.marginTop) : (box[1] + box[3] - height) / 2;
    return [x, y, x + width, y + height];
  }

  function visitFrame(frame, box, at) {
    const page = frame.contentDocument;
    const inner = { ...at, x: box[0], y: box[1], clip: overlap(at.clip, box) };
    addScrollBars(page.documentElement, box, inner);
    inner.clip[2] = Math.min(inner.clip[2], box[0] + page.documentElement.clientWidth);
    visit(page.body, { ...inner, covers: [...floating(page, inner), ...at.covers] });
  }

  function visit(element, outer) {
    if (element.nodeType === Node.TEXT_NODE) return addText(element, outer);
    if (element.nodeType !== Node.ELEMENT_NODE) return;
    const style = styleOf(element);
    if (style.display === "none" || style.visibility === "hidden" || style.opacity < 0.05) return;
    const own = JSON.parse(element.dataset?.facts ?? "{}");
    const at = { ...outer, facts: { ...outer.facts, ...own } };
    if (element.matches(":disabled, .disabled, .ag-disabled") || outer.facts.disabled)
      at.facts.disabled = true;
    at.covers = at.covers.slice(at.covers.findIndex((cover) => cover.element === element) + 1);
    const whole = edges(element.getBoundingClientRect(), at);
    if (element.tagName === "IFRAME") return visitFrame(element, whole, at);
    const isBox = !["contents", "inline"].includes(style.display) && element.tagName !== "BODY";
    const cuts = isBox && style.overflow !== "visible";
    if (cuts && !area(overlap(whole, at.clip))) return;
    let [role, box, hasMore] = roleOf(element, whole, style);
    const within = nodes[at.parent]?.role;
    if (role === "hint") [role, at.hint] = [undefined, true];
    if (role === "decoration") return;
    // A library's frame and the real field in it are one control.
    if (FIELDS.has(role) && FIELDS.has(within)) role = undefined;
    if (role === "link" && element.getClientRects().length > 1) {
      for (const child of childrenOf(element)) addWrappedLink(child, at);
      return;
    }
    if (role) {
      const {
        name = element.ariaLabel ?? "",
        checked = !!element.checked,
        selected,
        expanded,
        value,
      } = at.facts;
      const fields = { name, description: element.title ?? "", expanded, value: value ?? "" };
      fields.checked = checked && ["checkbox", "radio", "switch"].includes(role);
      fields.selected = !!selected || element.ariaSelected === "true";
      fields.focused = element.matches(":focus");
      if (element.type === "range") {
        fields.fraction = element.value / (element.max || 100);
        // A style sheet may let the thumb stand out of the groove's box.
        const rise = Math.max(0, 24 - (box[3] - box[1])) / 2;
        if (rise > 6) box = [box[0] - 2, box[1] - rise, box[2] + 2, box[3] + rise];
      }
      const index = add(role, box, at, fields);
      if (!hasMore && (LEAVES.has(role) || role === "thumbnail")) return;
      if (!hasMore) Object.assign(at, { parent: index ?? at.parent, facts: { disabled: at.facts.disabled } });
    }
    if (element.matches("input, textarea, select")) {
      if (!["range", "file", "color"].includes(element.type)) addValue(element, whole, style, at);
      return;
    }
    if (cuts) {
      addScrollBars(element, whole, at);
      const [left, top] = [whole[0] + element.clientLeft, whole[1] + element.clientTop];
      at.clip = overlap(at.clip, [left, top, left + element.clientWidth, top + element.clientHeight]);
    }
    for (const child of childrenOf(element)) visit(child, at);
  }

  /** Each line of it is a link of its own. */
  function addWrappedLink(child, at) {
    const first = nodes.length;
    visit(child, { ...at, parent: -1 });
    for (const node of nodes.splice(first)) {
      nodes.push({ role: "link", box: node.box, parent: at.parent }, { ...node, parent: nodes.length });
    }
  }

  const clip = [0, 0, innerWidth, innerHeight];
  visit(document.getElementById("root"), { ...SCREEN, clip, covers: floating(document, SCREEN) });
  return nodes;
}
