// Lays out a kit's controls as business apps and settings pages do.
import { createGrid } from "ag-grid-community";
import { Column, Facts, Gap, Glyph, Pane, Row, Split, Swatches, Thumbnails, Tree } from "./parts.jsx";
import { border, theme } from "./parts.jsx";
import { chance, column, int, paragraph, phrase, pick, sentence, some, times, word } from "./random.js";

function Control({ kit, kind, bare }) {
  const Made = kit[kind] ?? kit.Checkbox;
  const [off, on] = [chance(0.18), ["Checkbox", "Radio", "Switch"].includes(kind) && chance(0.5)];
  const props = { off, on, text: bare ? "" : phrase(), amount: int(0, 100), icon: chance(0.3) && <Glyph /> };
  if (kind === "Input") {
    const [filled, secret] = [chance(0.55), chance(0.08)];
    Object.assign(props, { text: filled ? column()() : "", type: secret ? "password" : "text" });
    props.hint = !filled && chance(0.5) ? phrase() : "";
  }
  if (kind === "Select") props.text = word();
  if (kind === "IconButton") props.icon = <Glyph size={pick([16, 20])} />;
  const name = ["Input", "Select", "Slider", "Textarea", "IconButton"].includes(kind) ? "" : props.text;
  return (
    <Facts disabled={off} checked={on} name={name}>
      <Made {...props} />
    </Facts>
  );
}

export const controls = (kit, kind, low, high) => some(low, high, () => <Control kit={kit} kind={kind} />);

export function Fields({ kit }) {
  const Line = pick([Row, Column]);
  const kinds = ["Input", "Input", "Input", "Select", "Select", "Slider", "Textarea"];
  const width = int(170, 300);
  return some(2, 5, () => (
    <Line gap={4}>
      <Row minWidth={130}>{phrase() + pick(["", ":"])}</Row>
      <div style={{ width }}>
        <Control kit={kit} kind={pick(kinds)} />
      </div>
    </Line>
  ));
}

export function Choices({ kit }) {
  const Line = pick([Row, Column, Column]);
  const kind = pick(["Checkbox", "Checkbox", "Radio", "Switch"]);
  return (
    <Line gap={int(6, 14)} flexWrap="wrap">
      {some(2, 5, () => (
        <Row>
          <Control kit={kit} kind={kind} />
        </Row>
      ))}
    </Line>
  );
}

function Settings({ kit }) {
  const card = chance(0.6) && { border: border(), borderRadius: theme.radius, padding: "8px 14px" };
  return some(2, 5, () => (
    <Row gap={14} {...card}>
      <Glyph size={20} />
      <Pane>
        <div>{phrase()}</div>
        <small style={{ opacity: 0.75 }}>{sentence()}</small>
      </Pane>
      {chance(0.6) ? (
        <Control kit={kit} kind="Switch" bare />
      ) : (
        <Row maxWidth={220}>{controls(kit, pick(["Select", "Button"]), 1, 1)}</Row>
      )}
    </Row>
  ));
}

const Buttons = ({ kit }) => (
  <Row is="toolbar" gap={int(4, 10)} flexWrap="wrap">
    {controls(kit, "Button", 1, 4)}
    {controls(kit, "IconButton", 0, 6)}
  </Row>
);

export const Tabs = ({ kit }) => <kit.Tabs titles={[...new Set(some(2, 6, word))]} />;

function sheet(rows) {
  const makers = some(3, 6, column);
  return {
    heads: makers.map(word),
    rows: some(3, rows, () => makers.map((make) => (chance(0.1) ? "" : make()))),
  };
}

function Table({ kit }) {
  const { heads, rows } = sheet(9);
  const [ticks, tools] = [chance(0.35), chance(0.3)];
  const tick = () => (ticks ? [<Control kit={kit} kind="Checkbox" bare />] : []);
  const tool = () => (tools ? [<Row gap={4}>{controls(kit, "IconButton", 2, 2)}</Row>] : []);
  const whole = rows.map((row) => [...tick(), ...row, ...tool()]);
  return <kit.Table heads={[...tick(), ...heads, ...(tools ? [word()] : [])]} rows={whole} />;
}

function Grid() {
  const { heads, rows } = sheet(25);
  const [filters, ticks] = [chance(0.4), chance(0.4)];
  const options = {
    columnDefs: heads.map((headerName, index) => ({
      headerName,
      valueGetter: ({ data }) => data[index],
      checkboxSelection: ticks && !index,
      width: int(110, 200),
    })),
    defaultColDef: { filter: filters, floatingFilter: filters },
    rowData: rows,
    rowSelection: "multiple",
    pagination: chance(0.4),
    suppressAnimationFrame: true,
    animateRows: false,
  };
  const look = `ag-theme-${pick(["quartz", "alpine", "balham"])}${theme.dark ? "-dark" : ""}`;
  return (
    <div className={look} style={{ height: int(220, 420) }} ref={(at) => at && createGrid(at, options)} />
  );
}

const Prose = ({ kit }) => (
  <div>
    {paragraph()} <kit.Link text={phrase()} /> {sentence()}
  </div>
);

function Keys({ kit }) {
  const symbols = pick(["789÷456×123−0.=+", "%()C789/456*123-", "QWERTYUIOP[]", "±√π^<>!?@#&$"]);
  return (
    <div style={{ display: "grid", gridTemplateColumns: "repeat(4, max-content)", gap: int(2, 6) }}>
      {[...symbols].map((symbol) => (
        <kit.Button text={symbol} />
      ))}
    </div>
  );
}

const BLOCKS = [Fields, Fields, Fields, Choices, Choices, Settings, Buttons, Buttons, Tabs, Table, Prose];
const RARE_BLOCKS = [Grid, Grid, Keys, Swatches, Thumbnails];

function Section({ kit }) {
  const Block = pick(chance(0.2) ? RARE_BLOCKS : [...BLOCKS, ...kit.extras]);
  return (
    <Column gap={int(6, 12)}>
      {chance(0.4) && <b style={{ fontSize: int(14, 24) }}>{phrase()}</b>}
      <Block kit={kit} />
    </Column>
  );
}

export function Form({ kit, width }) {
  const columns = Math.max(1, Math.floor(width / int(430, 620)));
  const stack = () => (
    <Pane padding={int(10, 22)} overflow={pick(["hidden", "hidden auto", "auto"])}>
      <Column gap={int(12, 22)}>
        {times(Math.ceil(innerHeight / 140), () => (
          <Section kit={kit} />
        ))}
      </Column>
    </Pane>
  );
  return (
    <Column flex="1 1 0" minHeight={0} background={theme.paper} font={kit.font}>
      <Row gap={10} padding="6px 12px" borderBottom={border()}>
        {controls(kit, "IconButton", 1, 2)}
        <b style={{ fontSize: 18 }}>{phrase()}</b>
        <Gap />
        <Row width={200}>{controls(kit, "Input", 1, 1)}</Row>
        {controls(kit, "IconButton", 1, 4)}
      </Row>
      <Split>
        {chance(0.5) && (
          <Column width={int(160, 230)} overflow="hidden auto" borderRight={border()}>
            {kit.Navigation ? <kit.Navigation /> : <Tree icons="glyphs" />}
          </Column>
        )}
        {times(columns, stack)}
      </Split>
    </Column>
  );
}
