// A whole screen in the manner of Windows: wallpaper, windows, menus and a task bar.
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { Choices, Fields, Form, Tabs, controls } from "./forms.jsx";
import { measure } from "./measure.js";
import { Office } from "./office.jsx";
import { Column, Field, Flat, Gap, Glyph, Menu, Photo, Picture, Row, Tool } from "./parts.jsx";
import { border, chooseTheme, theme } from "./parts.jsx";
import { Browser, Classic, DocumentTabs, Editor, Explorer, Shortcut } from "./programs.jsx";
import {
  chance,
  colour,
  date,
  fileName,
  int,
  phrase,
  pick,
  seed,
  some,
  stock,
  time,
  word,
} from "./random.js";

function TitleBar({ tabbed, dialog }) {
  const band = !tabbed && chance(0.25) && { background: theme.accent, color: "#fff" };
  const glyphs = dialog ? ["dismiss"] : ["subtract", pick(["maximize", "square_multiple"]), "dismiss"];
  const names = { subtract: "Minimize", maximize: "Maximize", square_multiple: "Restore", dismiss: "Close" };
  const rich = !dialog && !tabbed && chance(0.5);
  return (
    <Row is="titlebar" height={tabbed ? 38 : int(28, 36)} gap={6} paddingLeft={8} {...band}>
      {tabbed ? <DocumentTabs /> : !dialog && <Picture of="apps" />}
      {rich && some(2, 4, () => <Tool />)}
      {!tabbed && <span>{dialog ? phrase() : `${fileName()} - ${word()}`}</span>}
      <Gap />
      {rich && <Field hint={word()} before={<Glyph name="search" />} width="25%" color={theme.text} />}
      <Gap />
      {glyphs.map((glyph) => (
        <Tool
          glyph={glyph}
          name={names[glyph]}
          size={14}
          width={40}
          alignSelf="stretch"
          off={false}
          on={false}
        />
      ))}
    </Row>
  );
}

function Window({ kit, dialog, tabbed, children, ...place }) {
  const frame = {
    border: "1px solid #8888",
    borderRadius: theme.radius * 1.5,
    boxShadow: "0 4px 18px #0005",
  };
  const Bar = (!tabbed && kit.TitleBar) || TitleBar;
  return (
    <Column
      is={dialog ? "dialog" : "window"}
      {...{ position: "absolute", overflow: "hidden", background: theme.chrome, isolation: "isolate" }}
      {...(place.left > 0 && frame)}
      {...place}
    >
      <Bar tabbed={tabbed} dialog={dialog} />
      {children}
    </Column>
  );
}

function Program({ kit, room, maximized }) {
  const Content = pick(
    kit.programs.map((name) => ({ Office, Explorer, Browser, Editor, Classic, Form })[name]),
  );
  const width = maximized ? innerWidth : int(innerWidth * 0.6, innerWidth * 0.92) | 0;
  const height = maximized ? room : int(room * 0.6, room * 0.95) | 0;
  const place = { width, height, left: int(0, innerWidth - width), top: int(0, room - height) };
  return (
    <Window kit={kit} tabbed={Content === Browser || (Content === Explorer && chance(0.5))} {...place}>
      <Content kit={kit} width={width} />
    </Window>
  );
}

const Dialog = ({ kit, room }) => (
  <Window
    kit={kit}
    dialog
    left={int(40, innerWidth - 540)}
    top={int(20, room >> 2)}
    maxWidth={520}
    maxHeight="70%"
  >
    <Column gap={10} padding={14} font={kit.font}>
      {chance(0.5) && <Tabs kit={kit} />}
      <Fields kit={kit} />
      <Choices kit={kit} />
      <Row gap={8} justifyContent="flex-end">
        {controls(kit, "Button", 2, 3)}
      </Row>
    </Column>
  </Window>
);

function TaskBar({ height }) {
  const centred = height > 44;
  const dark = theme.dark || (!centred && chance(0.7));
  const face = dark ? { background: pick(["#101010", "#1f2a38"]), color: "#fff" } : { background: "#e6edf5" };
  const search = { width: int(150, 300), height: centred ? 32 : height, borderRadius: centred ? 16 : 0 };
  const app = () => (
    <Flat
      off={false}
      on={false}
      padding={`6px ${centred ? 9 : 12}px`}
      background={chance(0.15) ? "#8884" : ""}
    >
      <Picture of="apps" size={24} />
    </Flat>
  );
  return (
    <Row is="toolbar" position="absolute" inset="auto 0 0" height={height} gap={2} padding="0 6px" {...face}>
      {centred && <Flat off={false}>{[<Picture of="apps" size={24} />, `${int(20, 90)}°F`]}</Flat>}
      {centred && <Gap />}
      <Tool
        glyph="start"
        name="Start"
        size={22}
        padding={9}
        off={false}
        on={false}
        color={pick(["#0a84e0", ""])}
      />
      {chance(0.7) && (
        <Field hint={phrase()} before={<Glyph name="search" />} color={theme.text} {...search} />
      )}
      {some(3, 10, app)}
      <Gap />
      {["chevron_up", ...some(0, 3, () => undefined), "wifi_1", "speaker_2"].map((glyph) => (
        <Tool glyph={glyph} off={false} on={false} />
      ))}
      <Column is="button" alignItems="flex-end" padding="0 8px" fontSize={12} lineHeight={1.35}>
        <span>{time()}</span>
        <span>{date()}</span>
      </Column>
      <Tool glyph="alert" off={false} on={false} />
    </Row>
  );
}

const StartMenu = ({ room }) => (
  <Column
    is="menu"
    {...{ position: "absolute", left: pick([10, innerWidth / 2 - 290]), bottom: innerHeight - room + 10 }}
    {...{ width: 580, gap: 18, padding: 26, background: theme.chrome, border: border(), borderRadius: 8 }}
  >
    <Field hint={phrase()} before={<Glyph name="search" />} height={32} borderRadius={16} />
    <Row>{[<b>{word()}</b>, <Gap />, <Flat border={border()} children={phrase()} />]}</Row>
    <Row flexWrap="wrap" gap={14} alignItems="flex-start" whiteSpace="normal">
      {some(8, 18, () => (
        <Shortcut of="apps" size={32} />
      ))}
    </Row>
    <Row>
      {[<Flat off={false}>{[<Glyph size={24} />, word()]}</Flat>, <Gap />, <Tool glyph="power" size={20} />]}
    </Row>
  </Column>
);

function Desktop({ kit }) {
  const [bar, maximized] = [pick([0, 40, 48, 48]), chance(0.7)];
  const room = innerHeight - bar;
  const lettering = { color: "#fff", textShadow: "0 1px 2px #000" };
  const wallpaper = `linear-gradient(${int(0, 360)}deg, ${colour(25)}, ${colour(45)})`;
  const base = { font: theme.font, color: theme.text, colorScheme: theme.dark ? "dark" : "light" };
  return (
    <Column position="fixed" inset={0} background={wallpaper} {...base}>
      {!maximized && chance(0.6) && (
        <Photo is="decoration" position="absolute" width="100%" height="100%" filter="blur(3px)" />
      )}
      <Column position="absolute" height={room} flexWrap="wrap" gap={14} padding={6}>
        {!maximized && some(2, 16, () => <Shortcut of={pick(["apps", "things"])} size={40} {...lettering} />)}
      </Column>
      {(maximized || chance(0.85)) && <Program kit={kit} room={room} maximized={maximized} />}
      {chance(0.25) && <Dialog kit={kit} room={room} />}
      {chance(0.25) && <Menu left={int(0, innerWidth - 300)} top={int(30, room >> 1)} />}
      {bar > 0 && chance(0.06) && <StartMenu room={room} />}
      {bar > 0 && <TaskBar height={bar} />}
    </Column>
  );
}

const loaded = (element) =>
  new Promise((done) => ["load", "error"].forEach((event) => element.addEventListener(event, done)));
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** Gives web.py its three calls. */
export function serve(kit) {
  let root;
  window.supply = (given) => Object.assign(stock, given);
  window.measure = () => measure(kit.roles);
  window.show = async (number) => {
    seed(number);
    root?.unmount();
    chooseTheme(kit.mayBeDark);
    const sheet = document.getElementById("kit");
    const wanted = kit.prepare?.() ?? "";
    if (wanted && sheet.getAttribute("href") !== wanted) await loaded(Object.assign(sheet, { href: wanted }));
    const Provider = kit.Provider ?? (({ children }) => children);
    root = createRoot(document.getElementById("root"));
    flushSync(() => root.render(<Provider children={<Desktop kit={kit} />} />));
    await Promise.all([...document.querySelectorAll("iframe")].map(loaded));
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    await painted();
    await Promise.all(
      [document, ...Array.from(window, (frame) => frame.document)].map((each) => each.fonts.ready),
    );
    const fields = document.querySelectorAll("#root input[type=text]");
    if (chance(0.3)) pick(fields)?.focus({ preventScroll: true });
    await painted();
  };
}
