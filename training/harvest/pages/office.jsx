// A window like an office suite's: a ribbon over a sheet, a page or slides.
import {
  Chevron,
  Column,
  Cross,
  Field,
  Flat,
  Gap,
  Glyph,
  Pane,
  Photo,
  Picture,
  Row,
  Rule,
} from "./parts.jsx";
import { Split, StatusBar, Swatches, Tool, Tree, border, theme } from "./parts.jsx";
import { chance, colour, column, int, paragraph, phrase, pick, some, stock, times, word } from "./random.js";

export function Ribbon() {
  const coloured = pick([0.2, 0.9, 1]);
  const icon = (size) => (chance(coloured) ? <Picture of="office" size={size} /> : <Glyph size={size} />);
  const large = () => (
    <Flat flexDirection="column" gap={1} whiteSpace="normal" textAlign="center" width="min-content">
      {icon(32)}
      <span style={{ lineHeight: 1.2 }}>{some(1, 2, word).join(" ")}</span>
      {chance(0.4) && <Chevron />}
    </Flat>
  );
  const small = (caption) => (
    <Flat height={22} padding="0 4px" gap={4}>
      {icon(16)}
      {caption}
      {chance(0.3) && <Chevron />}
    </Flat>
  );
  const letter = () => (
    <Flat height={22} fontWeight="bold" fontSize={14}>
      {pick([..."BIUSA$%"])}
    </Flat>
  );
  const tick = () => {
    const checked = chance(0.5);
    return (
      <Row gap={5} height={22} padding="0 4px">
        <Glyph is="checkbox" name={checked ? "checkbox_checked" : "checkbox_unchecked"} facts={{ checked }} />
        {word()}
      </Row>
    );
  };
  const icons = () => <Row>{some(3, 7, () => (chance(0.15) ? letter() : small()))}</Row>;
  const fonts = () => (
    <Row gap={2}>
      <Field is="select" text={pick(stock.fonts)} width={int(90, 130)} />
      <Field is="select" text={String(int(8, 28))} width={52} />
      {some(0, 3, () => small())}
    </Row>
  );
  const style = () => (
    <Column is="button" width={68} padding={5} alignItems="center" overflow="hidden" background={theme.paper}>
      <Row fontSize={int(12, 18)} height={32} color={pick([theme.text, colour()])}>
        AaBbC
      </Row>
      {word()}
    </Column>
  );
  const groups = [
    () => some(1, 4, large),
    () => some(1, 3, large),
    () => [large(), <Column>{some(2, 3, () => small(chance(0.7) && word()))}</Column>],
    () => <Column>{times(3, () => small(phrase()))}</Column>,
    () => <Column gap={6}>{[fonts(), icons()]}</Column>,
    () => <Column gap={6}>{[icons(), icons()]}</Column>,
    () =>
      pick([
        <Column>{times(3, tick)}</Column>,
        chance(0.4) ? <Swatches /> : large(),
        <Row border={border()}>{some(2, 4, style)}</Row>,
      ]),
  ];
  const group = () => (
    <>
      <Column is="group">
        <Row flex={1} alignItems="flex-start">
          {pick(groups)()}
        </Row>
        <Row fontSize="0.92em" height={16}>
          <Gap />
          <span style={{ opacity: 0.8 }}>{word()}</span>
          <Gap />
          {chance(0.4) && <Tool glyph="arrow_down_right" size={10} padding={2} off={false} />}
        </Row>
      </Column>
      <Rule />
    </>
  );
  const [current, banded] = [int(1, 4), !theme.dark && chance(0.35)];
  const lit = banded
    ? { background: theme.chrome, color: theme.accent }
    : { boxShadow: `0 2px ${theme.accent}` };
  const tab = (index) => (
    <Row is="tab" facts={{ selected: index === current }} padding="5px 10px" {...(index === current && lit)}>
      {word()}
    </Row>
  );
  const simplified = () => [some(2, 5, () => small(chance(0.3) && word())), chance(0.2) && fonts(), <Rule />];
  return (
    <Column background={theme.chrome} borderBottom={border()} overflow="hidden">
      <Row is="tablist" gap={2} {...(banded && { background: theme.accent, color: "#fff" })}>
        {some(5, 11, tab)}
        <Gap />
        {some(1, 2, () => small(word()))}
      </Row>
      <Row is="toolbar" alignItems="stretch" padding="6px 4px 2px">
        {times(14, chance(0.85) ? group : simplified)}
      </Row>
    </Column>
  );
}

function Sheet({ width }) {
  const [tall, first, filled] = [int(19, 25), pick([1, 1, 1, int(2, 300)]), int(0, 30)];
  const columns = times(Math.min(26, Math.ceil(width / 75)), (index) => ({
    width: pick([64, 64, 80, int(70, 150)]),
    make: index < int(2, 12) ? column() : () => "",
    justifyContent: pick(["flex-start", "flex-end"]),
  }));
  const lines = { height: tall, borderRight: border(), borderBottom: border(), overflow: "hidden" };
  const head = { ...lines, background: theme.chrome, justifyContent: "center" };
  const [active, banner] = [
    [int(0, 12), int(0, 5)],
    chance(0.4) && { background: colour(35), color: "#fff" },
  ];
  const cell = (row, { make, ...look }, index) => {
    const selected = row === active[0] && index === active[1];
    const ring = selected && { boxShadow: `inset 0 0 0 2px ${theme.accent}` };
    const text = row < filled && chance(0.92) ? make() : "";
    return (
      <Row
        is="cell"
        facts={{ selected }}
        padding="0 3px"
        {...lines}
        {...look}
        {...ring}
        {...(!row && text && banner)}
      >
        {text}
      </Row>
    );
  };
  return (
    <>
      <Row gap={6} padding={4} background={theme.chrome}>
        <Field is="select" text={`${pick([..."ABCDE"])}${int(1, 40)}`} width={90} />
        {["dismiss", "checkmark", "math_formula"].map((glyph) => (
          <Tool glyph={glyph} size={14} />
        ))}
        <Field text={pick(["", word(), "=SUM(B2:B9)"])} flex={1} height={22} />
      </Row>
      <Pane is="table" overflow="scroll" background={theme.paper}>
        <Row>
          <Row width={32} {...head} />
          {columns.map(({ width }, index) => (
            <Row is="column_header" width={width} {...head}>
              {String.fromCharCode(65 + index)}
            </Row>
          ))}
        </Row>
        {times(Math.ceil(innerHeight / tall), (row) => (
          <Row>
            <Row is="row_header" width={32} {...head}>
              {first + row}
            </Row>
            {columns.map((each, index) => cell(row, each, index))}
          </Row>
        ))}
      </Pane>
      <Row is="tablist" background={theme.chrome}>
        <Tool glyph="chevron_left" size={12} />
        <Tool glyph="chevron_right" size={12} />
        {some(1, 4, (index) => (
          <Row
            is="tab"
            padding="3px 14px"
            borderRight={border()}
            background={index ? undefined : theme.paper}
          >
            {pick([word(), `Sheet${index + 1}`])}
          </Row>
        ))}
        <Tool glyph="add" size={14} />
      </Row>
    </>
  );
}

const SidePane = () => (
  <Column width={int(180, 260)} gap={6} padding={8} background={theme.chrome} overflow="hidden">
    <Row fontSize={16}>
      {word()}
      <Gap />
      <Cross size={14} />
    </Row>
    <Field hint={phrase()} after={<Glyph name="search" />} />
    <Tree icons="" />
  </Column>
);

function Paper() {
  const font = `${int(13, 17)}px/${pick([1.25, 1.5])} "${pick(["Carlito", "Liberation Serif", ...stock.fonts])}"`;
  const part = () => [
    chance(0.4) && <Row fontSize="1.4em" color={pick(["#000", "#2f5496"])} children={phrase()} />,
    <div>{paragraph()}</div>,
    chance(0.1) && <Photo width={260} height={160} />,
  ];
  return (
    <Split>
      {chance(0.3) && <SidePane />}
      <Pane overflow="hidden scroll" background={theme.line}>
        <Column margin="16px auto" width="70%" minHeight={1100} padding={60} gap={12} font={font} {...WHITE}>
          {some(0, 7, part)}
        </Column>
      </Pane>
    </Split>
  );
}

const WHITE = { background: "#fff", color: "#000", boxShadow: "0 0 3px #0006" };

const Slides = () => (
  <Split background={theme.line}>
    <Column gap={12} padding={10} overflow="hidden auto" background={theme.chrome}>
      {some(2, 8, (index) => (
        <Row gap={8} alignItems="flex-start">
          {index + 1}
          {chance(0.6) ? (
            <Photo is="thumbnail" width={140} height={80} />
          ) : (
            <Row
              is="thumbnail"
              width={140}
              height={80}
              padding={14}
              fontSize={6}
              {...WHITE}
              children={phrase()}
            />
          )}
        </Row>
      ))}
    </Column>
    <Pane margin={30} padding={40} {...WHITE}>
      <Row fontSize={int(26, 48)}>{phrase()}</Row>
      <div style={{ fontSize: int(16, 24) }}>{paragraph()}</div>
    </Pane>
    {chance(0.3) && <SidePane />}
  </Split>
);

export function Office({ kit, width }) {
  const [Top, Document] = [kit.Ribbon ?? Ribbon, pick([Sheet, Paper, Paper, Slides])];
  return [<Top />, <Document width={width} />, <StatusBar />];
}
