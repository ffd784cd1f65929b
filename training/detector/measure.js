// Lists a page's marks in its title. A field's text isn't in the document, so its content box stands in.
const marks = [];

function add(kind, { left, top, right, bottom }, element, text = "") {
  const disabled = !!element.closest(":disabled, .off");
  const mark = [kind, [left, top, right, bottom], disabled, !!element.checked, text];
  marks.push([element.closest("section").id, mark]);
}

for (const element of document.querySelectorAll("[data-frame]")) {
  add(element.dataset.frame, element.getBoundingClientRect(), element, element.value || element.textContent);
}
for (const element of document.querySelectorAll(".ruled .data :is(td, th)")) {
  add(element.tagName === "TH" ? "header" : "cell", element.getBoundingClientRect(), element);
}
for (const element of document.querySelectorAll("[type=range]")) {
  const { left, top, width, bottom } = element.getBoundingClientRect();
  const start = left + ((width - 16) * element.value) / 100;
  add("thumb", { left: start, right: start + 16, top, bottom }, element);
}
for (const element of document.querySelectorAll("[data-ink]")) {
  for (const line of element.getClientRects()) add(element.dataset.ink, line, element);
}
for (const element of document.querySelectorAll("[data-inner]")) {
  const outer = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const arrow = element.tagName === "SELECT" ? 17 : 0;
  const left = outer.left + element.clientLeft + Math.max(1, parseFloat(style.paddingLeft) - 1);
  const right = outer.right - element.clientLeft - parseFloat(style.paddingRight) - arrow;
  if (element.tagName !== "TEXTAREA") {
    add(element.dataset.inner, { left, right, top: outer.top + 3, bottom: outer.bottom - 2 }, element);
  } else if (element.value) {
    const first = outer.top + element.clientTop + parseFloat(style.paddingTop);
    const step = parseFloat(style.lineHeight);
    element.value.split("\n").forEach((_, line) => {
      add("text", { left, right, top: first + line * step, bottom: first + (line + 1) * step }, element);
    });
  }
}
document.title = JSON.stringify(marks);
