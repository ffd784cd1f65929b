// Small things that windows and kits are made of. `data-is` gives measure.js a role, `data-facts` the states.
import { chance, colour, int, phrase, pick, shortcut, some, stock, word } from "./random.js";

/** Chosen anew for each screen. */
export const theme = {};

export function chooseTheme(mayBeDark) {
  const dark = mayBeDark && chance(0.22);
  Object.assign(theme, {
    dark,
    radius: pick([0, 0, 4, 6]),
    accent: pick(["#0067c0", "#0078d7", "#2b579a", "#217346", "#b7472a", colour(38)]),
    text: dark ? pick(["#fff", "#ddd"]) : pick(["#000", "#1b1b1b", "#444"]),
    paper: dark ? pick(["#191919", "#272727", "#1e1e1e"]) : "#fff",
    chrome: dark ? pick(["#202020", "#2b2b2b", "#333"]) : pick(["#f3f3f3", "#f0f0f0", "#e9eef6", "#f9f9f9"]),
    line: dark ? "#484848" : pick(["#d4d4d4", "#e5e5e5", "#bbb"]),
    chosen: dark ? "#4d4d4d" : pick(["#cce8ff", "#dadada", "#e0e6f1"]),
    font: `${pick([11, 12, 12, 12, 13, 14])}px "${pick(stock.fonts)}"`,
    icons: pick(["line", "line", "line", "filled", "bootstrap"]),
  });
}

export const border = () => `1px solid ${theme.line}`;

function boxOf(base) {
  return ({ is, facts, children, ...style }) => (
    <div data-is={is} data-facts={facts && JSON.stringify(facts)} style={{ ...base, ...style }}>
      {children}
    </div>
  );
}

const FLEX = { display: "flex", flexShrink: 0, boxSizing: "border-box" };
export const Row = boxOf({ ...FLEX, alignItems: "center", whiteSpace: "nowrap" });
export const Column = boxOf({ ...FLEX, flexDirection: "column" });
/** Takes the room that is left, and cuts or scrolls what is too much. */
export const Pane = boxOf({ flex: "1 1 0", minWidth: 0, minHeight: 0, overflow: "hidden" });
export const Split = boxOf({ display: "flex", flex: "1 1 0", minHeight: 0, minWidth: 0 });
export const Gap = () => <div style={{ flex: 1 }} />;
export const Rule = () => <div style={{ borderLeft: border(), alignSelf: "stretch", margin: 4 }} />;

/** Tells the states of a library's control without changing its layout. */
export const Facts = ({ children, ...facts }) => (
  <span style={{ display: "contents" }} data-facts={JSON.stringify(facts)}>
    {children}
  </span>
);

/** A one-colour icon: the named one, or any. */
export function Glyph({ name, size = 16, is = "icon", facts, color }) {
  const [title, svg] = name ? [name, stock.named[name]] : pick(stock.glyphs[theme.icons]);
  return (
    <span
      data-is={is}
      data-facts={JSON.stringify({ name: title.replace(/[_-]/g, " "), ...facts })}
      style={{ display: "inline-flex", flex: "none", width: size, height: size, fill: "currentColor", color }}
      dangerouslySetInnerHTML={{ __html: svg.replace("<svg", '<svg style="width:100%;height:100%"') }}
    />
  );
}

/** A coloured icon, of `office` commands, of `things` such as folders, or like those of `apps`. */
export function Picture({ of, size = 16 }) {
  if (of === "apps" && chance(0.25)) return <Glyph size={size} color={colour(48)} />;
  const [name, src] = pick(stock.pictures[of === "office" && theme.dark ? "officeDark" : of]);
  const style = { width: size, height: size, flex: "none" };
  return <img data-is="icon" data-facts={JSON.stringify({ name })} src={src} style={style} />;
}

export const Photo = ({ is = "image", ...style }) => (
  <img data-is={is} src={pick(stock.photos)} style={{ objectFit: "cover", flex: "none", ...style }} />
);

export const Chevron = ({ is }) => <Glyph name="chevron_down" size={11} is={is} />;

/** A button with no frame. */
export function Flat({ children, off = chance(0.12), on = chance(0.05), is = "button", name, ...style }) {
  const look = { opacity: off ? pick([0.35, 0.45]) : 1, background: on && !off ? theme.chosen : undefined };
  const facts = { disabled: off, selected: on && !off, name };
  return (
    <Row is={is} facts={facts} gap={5} padding="3px 5px" borderRadius={theme.radius} {...look} {...style}>
      {children}
    </Row>
  );
}

export const Tool = ({ glyph, size = 16, ...rest }) => (
  <Flat justifyContent="center" {...rest}>
    <Glyph name={glyph} size={size} />
  </Flat>
);

export const Cross = ({ size = 12 }) => <Glyph name="dismiss" is="cross" size={size} />;

export function Field({ text, hint, before, after, is = "input", ...style }) {
  const frame = { border: border(), borderRadius: theme.radius, background: theme.paper };
  return (
    <Row is={is} facts={{ value: text }} gap={7} padding="2px 7px" overflow="hidden" {...frame} {...style}>
      {before}
      <Pane is={text ? undefined : "hint"} opacity={text ? 1 : 0.6}>
        {text || hint}
      </Pane>
      {after}
      {is === "select" && <Chevron is="decoration" />}
    </Row>
  );
}

export function Menu(place) {
  const [tall, icons] = [pick([22, 24, 28, 32]), pick([0, 0.4, 1])];
  const frame = { border: border(), borderRadius: theme.radius, boxShadow: "2px 4px 10px #0004" };
  const entry = () => (
    <>
      <Flat is="menuitem" height={tall} gap={10} off={chance(0.2)}>
        {chance(icons) ? chance(0.5) ? <Glyph /> : <Picture of="office" /> : <Row width={16} />}
        {phrase()}
        <Gap />
        {chance(0.3) ? <Row marginLeft={24}>{shortcut()}</Row> : <Row width={30} />}
        {chance(0.15) && <Glyph name="chevron_right" size={12} is="decoration" />}
      </Flat>
      {chance(0.2) && <Row borderTop={border()} margin="3px 0" />}
    </>
  );
  return (
    <Column is="menu" position="absolute" padding={3} background={theme.chrome} {...frame} {...place}>
      {some(4, 14, entry)}
    </Column>
  );
}

export function Tree({ rows = 30, icons = pick(["things", "things", "glyphs", ""]) }) {
  const [tall, chosen, arrows] = [pick([20, 22, 24, 30]), int(0, 12), pick(ARROWS)];
  let depth = 0;
  const branch = (index) => {
    const [indent, expanded] = [depth, pick([undefined, undefined, false, depth < 3])];
    depth = expanded ? depth + 1 : Math.max(0, depth - chance(0.3));
    const arrow = <Glyph is="expander" name={arrows[+!!expanded]} size={12} facts={{ expanded }} />;
    return (
      <Flat is="item" off={false} on={index === chosen} height={tall} paddingLeft={6 + 14 * indent}>
        {expanded === undefined ? <Row width={12} /> : arrow}
        {icons === "things" ? <Picture of="things" /> : icons && <Glyph />}
        {phrase()}
      </Flat>
    );
  };
  return <Column is="tree">{some(rows / 3, rows, branch)}</Column>;
}

const ARROWS = [
  ["chevron_right", "chevron_down"],
  ["chevron_right", "chevron_down"],
  ["caret_right", "caret_down"],
  ["add_square", "subtract_square"],
];

export function Swatches() {
  const [size, across] = [int(13, 26), int(5, 10)];
  const shape = { width: size, height: size, borderRadius: pick([0, 0, 3, size]), border: "1px solid #8888" };
  const line = () =>
    some(across, across, () => <Row is="swatch" background={colour(int(15, 90))} {...shape} />);
  const gap = int(2, 6);
  return (
    <Column gap={gap}>
      {some(2, 3, () => (
        <Row gap={gap}>{line()}</Row>
      ))}
    </Column>
  );
}

export function Thumbnails() {
  const [width, captions] = [int(60, 150), chance(0.6)];
  const one = () => (
    <Column gap={4} width={width} alignItems="center" overflow="hidden">
      <Photo is="thumbnail" width={width} height={width * 0.7} borderRadius={theme.radius} />
      {captions && word()}
    </Column>
  );
  return (
    <Row gap={int(6, 18)} flexWrap="wrap">
      {some(3, 9, one)}
    </Row>
  );
}

export const MenuBar = () => (
  <Row is="menubar" gap={pick([2, 6])} padding="0 4px">
    {some(4, 9, () => (
      <Flat is="menuitem" off={false}>
        {word()}
      </Flat>
    ))}
  </Row>
);

export function Zoom() {
  return (
    <Row is="slider" width={100} height={14} position="relative">
      <Row width="100%" height={pick([1, 2, 4])} background="#888" />
      <Row is="thumb" position="absolute" left={int(0, 90)} background="currentColor" {...pick(HANDLES)} />
    </Row>
  );
}

const HANDLES = [
  { width: 4, height: 12 },
  { width: 12, height: 12, borderRadius: 6 },
];

export const StatusBar = (style) => (
  <Row is="statusbar" gap={12} padding="1px 10px" background={theme.chrome} {...style}>
    {some(1, 4, () => (
      <span>{chance(0.5) ? phrase() : `${int(1, 300)} ${word()}`}</span>
    ))}
    <Gap />
    {some(1, 4, () => (
      <Tool size={14} />
    ))}
    {chance(0.6) && [<Tool glyph="subtract" size={11} />, <Zoom />, <Tool glyph="add" size={11} />]}
    <span>{int(5, 20) * 10}%</span>
  </Row>
);
