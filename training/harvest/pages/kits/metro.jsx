// Metro UI, with its ribbon.
import { serve } from "../desktop.jsx";
import { Picture } from "../parts.jsx";
import { chance, pick, some, times, word } from "../random.js";
import { native, styles, tableOf } from "./native.jsx";

const tick =
  (kind, type) =>
  ({ text, on, off }) => (
    <label className={`${kind} ${off ? "disabled" : ""}`}>
      <input type={type} defaultChecked={on} disabled={off} />
      <span className="check" />
      <span className="caption">{text}</span>
    </label>
  );

const command = (kind, size, captioned) => () => (
  <button className={kind} disabled={chance(0.12)}>
    <span className="icon">
      <Picture of="office" size={size} />
    </span>
    {captioned && <span className="caption">{word()}</span>}
  </button>
);

const GROUPS = [
  () => some(1, 3, command("ribbon-button", 32, true)),
  () => <div style={{ display: "grid" }}>{times(3, command("ribbon-icon-button", 16, true))}</div>,
  () => <div style={{ width: 90 }}>{some(4, 9, command("ribbon-tool-button", 16, false))}</div>,
];

const Ribbon = () => (
  <nav className="ribbon-menu" style={{ flex: "none", zIndex: 0 }}>
    <ul className="tabs-holder" role="tablist">
      {some(4, 8, (index) => (
        <li className={["static", "active"][index]}>
          <a role="tab">{word()}</a>
        </li>
      ))}
    </ul>
    <div className="content-holder">
      <div className="section active" data-is="toolbar" style={{ overflow: "hidden" }}>
        {times(12, () => (
          <div className="group" style={{ flex: "none" }}>
            {pick(GROUPS)()}
            <span className="title">{word()}</span>
          </div>
        ))}
      </div>
    </div>
  </nav>
);

const Button = ({ text, icon, off }) => (
  <button
    className={`button ${pick(["", "", "primary", "success", "outline dark"])}`}
    style={{ display: "inline-flex", alignItems: "center", gap: 6 }}
    disabled={off}
  >
    {[icon, text]}
  </button>
);

serve({
  ...native,
  programs: ["Office", "Office", "Form", "Explorer"],
  mayBeDark: false,
  roles: { checkbox: ".checkbox .check", radio: ".radio .check", switch: ".switch .check" },
  prepare: () => styles("metro4/build/css/metro-all.min.css"),
  Ribbon,
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} />,
  Checkbox: tick("checkbox", "checkbox"),
  Radio: tick("radio", "radio"),
  Switch: tick("switch", "checkbox"),
  Input: ({ text, hint, type, off }) => (
    <input className="metro-input" type={type} defaultValue={text} placeholder={hint} disabled={off} />
  ),
  Table: (props) => tableOf(`table compact ${pick(["striped", "cell-border", "row-border"])}`)(props),
});
