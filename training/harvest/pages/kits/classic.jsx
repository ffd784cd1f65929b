// 7.css, XP.css and 98.css.
import { serve } from "../desktop.jsx";
import { theme } from "../parts.jsx";
import { phrase, pick } from "../random.js";
import { native, styles } from "./native.jsx";

const LOOKS = [
  ["7.css/dist/7.css", "#f0f0f0"],
  ["7.css/dist/7.css", "#f0f0f0"],
  ["xp.css/dist/XP.css", "#ece9d8"],
  ["98.css/dist/98.css", "#c0c0c0"],
];

const tick =
  (type) =>
  ({ text, on, off }) => (
    <div style={{ minHeight: 15, display: "flex" }}>
      <input type={type} defaultChecked={on} disabled={off} />
      <label>{text || "\u00a0"}</label>
    </div>
  );

serve({
  ...native,
  programs: ["Classic", "Classic", "Classic", "Form", "Office", "Explorer"],
  mayBeDark: false,
  roles: { checkbox: "[type=checkbox] + label::before", radio: "[type=radio] + label::before" },
  prepare() {
    const [sheet, chrome] = pick(LOOKS);
    Object.assign(theme, { chrome, radius: 0 });
    return styles(sheet);
  },
  Checkbox: tick("checkbox"),
  Radio: tick("radio"),
  Switch: tick("checkbox"),
  IconButton: ({ icon, off }) => (
    <button disabled={off} style={{ minWidth: 0, padding: "3px 5px", display: "flex" }}>
      {icon}
    </button>
  ),
  TitleBar: ({ dialog }) => (
    <div className="title-bar active" data-is="titlebar" style={{ flex: "none" }}>
      <div className="title-bar-text">{phrase()}</div>
      <div className="title-bar-controls">
        {(dialog ? ["Help", "Close"] : ["Minimize", "Maximize", "Close"]).map((name) => (
          <button aria-label={name} style={{ position: "relative" }}>
            <i data-is="icon" style={{ position: "absolute", inset: "20% 22%" }} />
          </button>
        ))}
      </div>
    </div>
  ),
});
