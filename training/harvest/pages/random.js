// Seeded choices of numbers, words, colours and pictures. `stock` comes from web.py.
export const stock = {};
let state = 0;

export function seed(number) {
  state = number;
}

export function random() {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
  mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

export const int = (low, high) => low + Math.floor(random() * (high - low + 1));
export const chance = (odds) => random() < odds;
export const pick = (things) => things[int(0, things.length - 1)];
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const some = (low, high, make) => times(int(low, high), make);

export const word = () => pick(stock.words);
export const phrase = () => (chance(0.4) ? word() : pick(stock.phrases));
export const sentence = () => pick(stock.sentences);
export const paragraph = () => some(2, 5, sentence).join(" ");
export const colour = (lightness = int(25, 65)) => `hsl(${int(0, 359)} ${int(45, 95)}% ${lightness}%)`;

const two = (number) => String(number).padStart(2, "0");
export const date = () => `${int(1, 12)}/${int(1, 28)}/${int(2015, 2026)}`;
export const time = () => `${int(1, 12)}:${two(int(0, 59))} ${pick(["AM", "PM"])}`;
export const fileName = () => phrase() + pick(["", "", ".docx", ".pdf", ".txt", ".xlsx", ".png"]);
export const site = () => `${word().toLowerCase()}.example`;
export const shortcut = () => pick(["Ctrl+", "Ctrl+Shift+", "Alt+"]) + pick([..."ACDEFNOPSVXZ"]);

/** Makes the values of one column. */
export const column = () =>
  pick([
    word,
    word,
    phrase,
    date,
    () => String(int(0, 12)),
    () => String(int(10, 99999)),
    () => `$${(int(100, 900000) / 100).toLocaleString("en")}`,
    () => `${int(0, 100)}%`,
    () => `${pick(["PO", "INV", "A"])}-${int(1000, 9999)}`,
  ]);
