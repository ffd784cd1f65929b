// Bootstrap, in Bootswatch's light themes.
import { serve } from "../desktop.jsx";
import { int, phrase, pick, some, word } from "../random.js";
import { WEB_PROGRAMS, native, styles, tableOf } from "./native.jsx";

const THEMES =
  "cerulean cosmo flatly journal litera lumen lux minty pulse sandstone simplex spacelab united yeti zephyr";
const TONES = [
  "primary",
  "secondary",
  "success",
  "danger",
  "light",
  "outline-primary",
  "outline-dark",
  "link",
];

const tick =
  (type, role) =>
  ({ text, on, off }) => (
    <div className={`form-check ${role ? "form-switch" : ""}`}>
      <input className="form-check-input" type={type} role={role} defaultChecked={on} disabled={off} />
      <label className="form-check-label">{text}</label>
    </div>
  );

const Button = ({ text, icon, off }) => (
  <button
    className={`btn btn-${pick(TONES)} ${pick(["", "btn-sm"])} d-inline-flex align-items-center gap-2`}
    disabled={off}
  >
    {[icon, text]}
  </button>
);

const Pages = () => (
  <div className="pagination">
    {["«", ...some(3, 7, (index) => index + 1), "»"].map((page) => (
      <button className="page-link">{page}</button>
    ))}
  </div>
);

const List = () => (
  <div className="list-group">
    {some(3, 6, () => (
      <div className="list-group-item">{phrase()}</div>
    ))}
  </div>
);

const Crumbs = () => (
  <ol className="breadcrumb">
    {some(2, 4, () => (
      <li className="breadcrumb-item">
        <a href="#">{word()}</a>
      </li>
    ))}
  </ol>
);

serve({
  ...native,
  programs: WEB_PROGRAMS,
  mayBeDark: false,
  extras: [Pages, List, Crumbs],
  prepare: () => styles(`bootswatch/dist/${pick(THEMES.split(" "))}/bootstrap.min.css`),
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} />,
  Checkbox: tick("checkbox"),
  Radio: tick("radio"),
  Switch: tick("checkbox", "switch"),
  Slider: ({ amount, off }) => (
    <input type="range" className="form-range" defaultValue={amount} disabled={off} />
  ),
  Input: ({ text, hint, type, off }) => (
    <input className="form-control" type={type} defaultValue={text} placeholder={hint} disabled={off} />
  ),
  Textarea: ({ text, off }) => (
    <textarea className="form-control" defaultValue={text} disabled={off} rows={int(2, 4)} />
  ),
  Select: ({ text, off }) => (
    <select className="form-select" disabled={off}>
      <option>{text}</option>
    </select>
  ),
  Table: (props) => tableOf(`table table-${pick(["striped", "bordered", "sm"])}`)(props),
  Tabs: ({ titles }) => (
    <div role="tablist" className={`nav nav-${pick(["tabs", "pills", "underline"])}`}>
      {titles.map((title, index) => (
        <a role="tab" aria-selected={!index} className={`nav-link ${index ? "" : "active"}`}>
          {title}
        </a>
      ))}
    </div>
  ),
});
