// What windows hold: a file manager, a browser, an editor and a classic program.
import { Form } from "./forms.jsx";
import { Ribbon } from "./office.jsx";
import { Chevron, Column, Cross, Field, Flat, Gap, Glyph, MenuBar, Pane, Photo, Picture } from "./parts.jsx";
import { Row, Rule, Split, StatusBar, Thumbnails, Tool, Tree, border, theme } from "./parts.jsx";
import { chance, colour, column, date, fileName, int, paragraph, phrase, pick } from "./random.js";
import { sentence, site, some, stock, time, times, word } from "./random.js";

function Details() {
  const makers = [fileName, () => `${date()} ${time()}`, ...some(1, 3, column)];
  const [widths, tall, chosen] = [[int(180, 280), 150, 110, 100, 100], int(20, 30), int(0, 20)];
  const cell = (is, index, content) => (
    <Row is={is} width={widths[index]} height={tall} gap={5} padding="0 6px" overflow="hidden">
      {content}
    </Row>
  );
  return (
    <Column is="table" padding="0 10px">
      <Row>{makers.map((_, index) => [cell("column_header", index, word()), <Rule />])}</Row>
      {some(3, 35, (row) => (
        <Row gap={9} background={row === chosen ? theme.chosen : undefined}>
          {makers.map((make, index) => cell("cell", index, [!index && <Picture of="things" />, make()]))}
        </Row>
      ))}
    </Column>
  );
}

export function Shortcut({ of, size, ...style }) {
  return (
    <Column is="item" width={size + 40} gap={3} alignItems="center" textAlign="center" {...style}>
      <Picture of={of} size={size} />
      <span style={{ overflowWrap: "anywhere" }}>{phrase()}</span>
    </Column>
  );
}

function Tiles() {
  const size = pick([32, 48, 64]);
  return (
    <Row is="list" flexWrap="wrap" gap={16} padding={14} alignItems="flex-start" whiteSpace="normal">
      {some(4, 30, () => (
        <Shortcut of="things" size={size} />
      ))}
    </Row>
  );
}

function Commands({ of }) {
  const [size, gap] = [pick([16, 16, 20, 24]), pick([0, 2, 10])];
  const command = () => (
    <>
      <Flat off={chance(0.22)}>
        {of ? <Picture of={of} size={size} /> : <Glyph size={size} />}
        {chance(0.2) && [word(), chance(0.5) && <Chevron />]}
      </Flat>
      {chance(0.2) && <Rule />}
    </>
  );
  return (
    <Row is="toolbar" gap={gap} padding={gap / 2 + 1} borderBottom={border()} overflow="hidden">
      {some(7, 26, command)}
    </Row>
  );
}

const tools = (...glyphs) => glyphs.map((glyph) => <Tool glyph={glyph} padding={7} off={chance(0.2)} />);

export function Explorer() {
  const Files = pick([Details, Details, Details, Tiles, Tiles, Thumbnails]);
  const crumb = () => [
    <Glyph name="chevron_right" size={11} is="decoration" />,
    <Flat off={false} children={word()} />,
  ];
  const modern = chance(0.6);
  return [
    !modern && <Ribbon />,
    <Row gap={6} padding={5}>
      {tools("arrow_left", "arrow_right", "arrow_up", "arrow_clockwise")}
      <Row flex={1} gap={2} padding="1px 6px" border={border()} background={theme.paper} overflow="hidden">
        <Picture of="things" />
        {some(1, 4, crumb)}
      </Row>
      <Field hint={phrase()} after={<Glyph name="search" size={14} />} width="24%" height={27} />
    </Row>,
    modern && <Commands />,
    <Split background={theme.paper}>
      <Column width={int(150, 230)} overflow="hidden auto" borderRight={border()}>
        <Tree icons="things" />
      </Column>
      <Pane overflow="auto">
        <Files />
      </Pane>
    </Split>,
    <StatusBar />,
  ];
}

export function DocumentTabs() {
  const [current, width, radius] = [int(0, 2), int(110, 220), pick([0, 8])];
  const tab = (index) => (
    <Row
      is="tab"
      facts={{ selected: index === current }}
      {...{ width, height: 30, gap: 7, padding: "0 9px", borderRadius: `${radius}px ${radius}px 0 0` }}
      background={index === current ? theme.paper : undefined}
    >
      <Picture of="apps" />
      <Pane>{fileName()}</Pane>
      <Cross />
    </Row>
  );
  return (
    <Row is="tablist" alignSelf="stretch" alignItems="flex-end" overflow="hidden" flexShrink={1}>
      {some(1, 6, tab)}
      <Tool glyph="add" padding={7} off={false} />
    </Row>
  );
}

const Link = ({ children, ...style }) => (
  <a href="#" style={{ color: theme.dark ? "#8ab4f8" : "#1a0dab", textDecoration: "none", ...style }}>
    {children}
  </a>
);

const result = () => (
  <Column gap={3} maxWidth={620}>
    <Row gap={8}>
      <Picture of="apps" size={20} />
      <small>{`https://www.${site()} › ${word()}`}</small>
    </Row>
    <div>
      <Link fontSize={19}>{sentence()}</Link>
    </div>
    <div>{some(1, 3, sentence).join(" ")}</div>
  </Column>
);

const article = () => (
  <div>
    {chance(0.25) && <Photo float="right" width={200} height={140} margin={10} />}
    <Row fontSize={22} borderBottom={border()} marginBottom={8} children={phrase()} />
    {some(2, 5, () => [sentence(), " ", <Link>{phrase()}</Link>, " "])}
  </div>
);

function cards() {
  const width = int(150, 260);
  const card = () => (
    <Column width={width} gap={5} whiteSpace="normal">
      <Photo is="thumbnail" width={width} height={width * 0.6} borderRadius={theme.radius * 2} />
      <Link color="inherit" fontWeight="bold" children={sentence()} />
      <Row gap={4}>{[column()(), <Gap />, some(0, 3, () => <Tool off={false} />)]}</Row>
      {chance(0.4) && <Pill />}
    </Column>
  );
  return <Row gap={16} alignItems="flex-start" children={times(9, card)} />;
}

function Pill() {
  const face = pick([
    { background: colour(40), color: "#fff" },
    { background: "#8882" },
    { border: border() },
  ]);
  return (
    <Row is="button" alignSelf="center" gap={6} padding="6px 14px" borderRadius={pick([3, 20])} {...face}>
      {chance(0.3) && <Glyph />}
      {word()}
    </Row>
  );
}

function Portal() {
  const band = chance(0.4) && { background: colour(22), color: "#fff" };
  const search = { flex: 1, height: int(32, 44), borderRadius: pick([2, 6, 22]), color: theme.text };
  const content = pick([result, article, cards]);
  const side = () => (
    <Row gap={10}>{[chance(0.5) && <Glyph size={20} />, <Link color="inherit">{phrase()}</Link>]}</Row>
  );
  return (
    <Pane
      overflow="hidden auto"
      background={theme.paper}
      font={`${int(13, 16)}px/1.45 "${pick(stock.fonts)}"`}
    >
      <Row gap={16} padding="10px 20px" {...band}>
        <Tool glyph="navigation" size={22} off={false} />
        <Link fontSize={24} fontWeight="bold" color={colour(55)} children={word()} />
        <Field
          text={pick(["", phrase()])}
          hint={phrase()}
          after={some(1, 3, () => (
            <Glyph size={20} />
          ))}
          {...search}
        />
        {some(1, 4, () => (
          <Tool size={22} off={false} />
        ))}
        <Pill />
        <Photo is="icon" width={30} height={30} borderRadius={15} />
      </Row>
      <Row gap={int(10, 28)} padding="6px 24px" borderBottom={border()} {...band}>
        {some(4, 11, pick([() => <Pill />, () => <Link color="inherit">{phrase()}</Link>]))}
      </Row>
      <Row alignItems="flex-start" gap={30} padding={20} whiteSpace="normal">
        <Column gap={int(6, 16)} minWidth={60}>
          {chance(0.6) && some(5, 18, side)}
        </Column>
        <Column flex="1 1 0" minWidth={0} gap={22}>
          {chance(0.1) ? paragraph() : times(7, content)}
        </Column>
      </Row>
    </Pane>
  );
}

function Site() {
  const scroll = (frame) =>
    frame.scrollTo({ top: place * frame.document.body.scrollHeight, behavior: "instant" });
  const place = pick([0, 0, int(0, 80) / 100]);
  const style = { flex: 1, border: 0, minHeight: 0, background: "#fff" };
  return (
    <iframe src={pick(stock.sites)} style={style} onLoad={(event) => scroll(event.target.contentWindow)} />
  );
}

export function Browser({ kit, width }) {
  const Page = pick([Portal, Portal, Form, Form, ...(stock.sites.length ? [Site, Site, Site] : [])]);
  const address = pick(["", `https://www.${site()}/${word()}`, site()]);
  const look = { flex: 1, height: 30, borderRadius: pick([4, 16]), background: theme.chrome, fontSize: 14 };
  const bookmark = () => <Flat off={false}>{[<Picture of="apps" />, word()]}</Flat>;
  return [
    <Row is="toolbar" gap={3} padding={4} background={theme.paper}>
      {tools("arrow_left", "arrow_right", "arrow_clockwise", ...(chance(0.4) ? ["home"] : []))}
      <Field
        text={address}
        hint={sentence()}
        before={<Tool glyph={pick(["lock_closed", "search", "info"])} off={false} />}
        after={[some(0, 2, () => <Tool off={false} />), <Tool glyph="star" off={false} />]}
        {...look}
        {...(chance(0.5) && { border: "none" })}
      />
      {some(1, 5, () => (
        <Flat off={false} padding={7}>
          {chance(0.6) ? <Glyph size={18} /> : <Picture of="apps" />}
        </Flat>
      ))}
      {tools(pick(["more_vertical", "more_horizontal", "navigation"]))}
    </Row>,
    <Row gap={6} padding="0 6px 2px" background={theme.paper} borderBottom={border()} overflow="hidden">
      {chance(0.4) && some(2, 10, bookmark)}
    </Row>,
    <Page kit={kit} width={width} />,
  ];
}

export function Editor() {
  const line = (index) => (
    <Row gap={22} height={19}>
      <Row width={36} justifyContent="flex-end" opacity={0.6} children={index + 1} />
      <div style={{ paddingLeft: int(0, 3) * 28 }}>
        {some(0, 4, () => (
          <span style={{ color: colour(theme.dark ? 70 : 32) }}>
            {word() + pick([" = ", "(", "); ", ".", " "])}
          </span>
        ))}
      </div>
    </Row>
  );
  return [
    <MenuBar />,
    <Split>
      <Column is="toolbar">
        {some(4, 8, () => (
          <Tool size={24} padding={11} off={false} />
        ))}
      </Column>
      <Column width={int(170, 260)} overflow="hidden" borderLeft={border()}>
        <Row padding={6}>{[word().toUpperCase(), <Gap />, some(1, 4, () => <Tool padding={3} />)]}</Row>
        <Tree />
      </Column>
      <Column flex="1 1 0" minWidth={0}>
        <DocumentTabs />
        <Pane overflow="auto" background={theme.paper} font={`13px "${pick(["Hack", "Liberation Mono"])}"`}>
          {some(5, 50, line)}
        </Pane>
      </Column>
    </Split>,
    <StatusBar background={theme.accent} color="#fff" />,
  ];
}

export const Classic = ({ kit, width }) => [
  <MenuBar />,
  some(1, 2, () => <Commands of={pick(["office", "things", "apps"])} />),
  chance(0.5) ? (
    <Form kit={kit} width={width} />
  ) : (
    <Pane background={theme.paper} overflow="auto" children={<Details />} />
  ),
  <StatusBar />,
];
