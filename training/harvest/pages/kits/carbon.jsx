// IBM's Carbon, by its style sheet.
import { serve } from "../desktop.jsx";
import { pick } from "../random.js";
import { WEB_PROGRAMS, native, styles, tableOf } from "./native.jsx";

const Button = ({
  text,
  icon,
  off,
  kind = pick(["primary", "secondary", "tertiary", "ghost", "danger"]),
}) => (
  <button
    className={`cds--btn cds--btn--${kind} cds--layout--size-${pick(["sm", "md"])}`}
    style={{ gap: 8, paddingInline: 12, alignItems: "center" }}
    disabled={off}
  >
    {[text, icon]}
  </button>
);

serve({
  ...native,
  programs: WEB_PROGRAMS,
  mayBeDark: false,
  roles: {
    checkbox: ".cds--checkbox-label::before",
    radio: ".cds--radio-button__appearance",
    switch: ".cds--toggle__switch",
    decoration: ".cds--checkbox, .cds--radio-button",
  },
  prepare: () => styles("@carbon/styles/css/styles.min.css"),
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} kind="ghost" />,
  Checkbox: ({ text, on, off }) => (
    <div className="cds--form-item cds--checkbox-wrapper">
      <input type="checkbox" className="cds--checkbox" defaultChecked={on} disabled={off} />
      <label className="cds--checkbox-label">
        <span className="cds--checkbox-label-text">{text}</span>
      </label>
    </div>
  ),
  Radio: ({ text, on, off }) => (
    <div className="cds--radio-button-wrapper">
      <input type="radio" className="cds--radio-button" defaultChecked={on} disabled={off} />
      <label className="cds--radio-button__label">
        <span className="cds--radio-button__appearance" />
        {text}
      </label>
    </div>
  ),
  Switch: ({ text, on, off }) => (
    <div className={`cds--toggle ${off ? "cds--toggle--disabled" : ""}`}>
      <div className="cds--toggle__appearance">
        <div className={`cds--toggle__switch ${on ? "cds--toggle__switch--checked" : ""}`} />
        <span className="cds--toggle__text">{text}</span>
      </div>
    </div>
  ),
  Input: ({ text, hint, type, off }) => (
    <input className="cds--text-input" type={type} defaultValue={text} placeholder={hint} disabled={off} />
  ),
  Textarea: ({ text, off }) => (
    <textarea className="cds--text-area" defaultValue={text} disabled={off} rows={3} />
  ),
  Link: ({ text }) => (
    <a className="cds--link" href="#">
      {text}
    </a>
  ),
  Table: (props) => tableOf(`cds--data-table cds--data-table--${pick(["xs", "sm", "md"])}`)(props),
  Tabs: ({ titles }) => (
    <div className="cds--tabs">
      <div role="tablist" className="cds--tab--list">
        {titles.map((title, index) => (
          <button
            role="tab"
            className={`cds--tabs__nav-item cds--tabs__nav-link ${index ? "" : "cds--tabs__nav-item--selected"}`}
          >
            {title}
          </button>
        ))}
      </div>
    </div>
  ),
});
