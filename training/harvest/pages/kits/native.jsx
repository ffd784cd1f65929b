// The browser's own controls. Other kits start from these.
import { border, theme } from "../parts.jsx";
import { int, pick, stock } from "../random.js";

const FULL = { width: "100%", boxSizing: "border-box" };
const CENTRED = { display: "inline-flex", alignItems: "center", gap: 5 };

const tick =
  (type) =>
  ({ text, on, off }) => (
    <label style={{ ...CENTRED, opacity: off ? 0.55 : 1 }}>
      <input type={type} defaultChecked={on} disabled={off} />
      {text}
    </label>
  );

export const tableOf =
  (className, cell = {}) =>
  ({ heads, rows }) => (
    <table className={className} style={{ borderCollapse: "collapse", whiteSpace: "nowrap" }}>
      <thead>
        <tr>
          {heads.map((head) => (
            <th style={cell}>{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((text) => (
              <td style={cell}>{text}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );

function Switch({ text, on, off }) {
  const ink = on ? theme.paper : theme.text;
  const track = {
    width: 40,
    height: 20,
    borderRadius: 10,
    boxSizing: "border-box",
    padding: 3,
    display: "flex",
  };
  const face = on ? { background: theme.accent, justifyContent: "flex-end" } : {};
  return (
    <span style={{ ...CENTRED, gap: 10, opacity: off ? 0.4 : 1 }}>
      <span data-is="switch" style={{ ...track, ...face, border: `1px solid ${on ? theme.accent : ink}` }}>
        <span style={{ width: 12, borderRadius: 6, background: ink }} />
      </span>
      {text || (on ? "On" : "Off")}
    </span>
  );
}

function Button({ text, icon, off }) {
  return (
    <button disabled={off} style={{ ...CENTRED, justifyContent: "center" }}>
      {[icon, text]}
    </button>
  );
}

export const native = {
  programs: [
    "Office",
    "Office",
    "Office",
    "Explorer",
    "Explorer",
    "Browser",
    "Browser",
    "Browser",
    "Editor",
    "Classic",
    "Form",
  ],
  mayBeDark: true,
  roles: {},
  extras: [],
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} />,
  Checkbox: tick("checkbox"),
  Radio: tick("radio"),
  Switch,
  Slider: ({ amount, off }) => <input type="range" defaultValue={amount} disabled={off} style={FULL} />,
  Input: ({ text, hint, type, off }) => (
    <input type={type} defaultValue={text} placeholder={hint} disabled={off} style={FULL} />
  ),
  Textarea: ({ text, off }) => <textarea defaultValue={text} disabled={off} rows={int(2, 4)} style={FULL} />,
  Select: ({ text, off }) => (
    <select disabled={off} style={FULL}>
      <option>{text}</option>
    </select>
  ),
  Link: ({ text }) => <a href="#">{text}</a>,
  Table: (props) =>
    tableOf("", { padding: `${int(2, 8)}px 10px`, [pick(["border", "borderBottom"])]: border() })(props),
  Tabs: ({ titles }) => (
    <div role="tablist" style={{ display: "flex", borderBottom: border() }}>
      {titles.map((title, index) => (
        <div
          role="tab"
          aria-selected={!index}
          style={{ padding: "3px 9px", border: border(), background: index ? theme.chrome : theme.paper }}
        >
          {title}
        </div>
      ))}
    </div>
  ),
};

export const WEB_PROGRAMS = ["Form", "Form", "Form", "Browser", "Browser", "Office", "Explorer"];
export const styles = (path) => `${stock.modules}/${path}`;
