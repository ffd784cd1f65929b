// OpenUI5's web components, which look like SAP's business apps.
import "@ui5/webcomponents/dist/Button.js";
import "@ui5/webcomponents/dist/CheckBox.js";
import "@ui5/webcomponents/dist/Input.js";
import "@ui5/webcomponents/dist/Link.js";
import "@ui5/webcomponents/dist/Option.js";
import "@ui5/webcomponents/dist/RadioButton.js";
import "@ui5/webcomponents/dist/Select.js";
import "@ui5/webcomponents/dist/Slider.js";
import "@ui5/webcomponents/dist/StepInput.js";
import "@ui5/webcomponents/dist/Switch.js";
import "@ui5/webcomponents/dist/TextArea.js";
import { serve } from "../desktop.jsx";
import { Row } from "../parts.jsx";
import { chance, int, pick } from "../random.js";
import { WEB_PROGRAMS, native } from "./native.jsx";

// React sets a custom element's attributes even when they are false.
const states = ({ on, off }) => ({ checked: on ? "" : undefined, disabled: off ? "" : undefined });
const FULL = { width: "100%" };

function Button({ text, icon, off }) {
  const design = pick(["Default", "Default", "Emphasized", "Transparent", "Positive", "Negative"]);
  return (
    <ui5-button design={design} {...states({ off })}>
      <Row gap={6}>{[icon, text]}</Row>
    </ui5-button>
  );
}

serve({
  ...native,
  programs: WEB_PROGRAMS,
  mayBeDark: false,
  roles: {
    checkbox: ".ui5-checkbox-inner",
    radio: ".ui5-radio-svg-outer",
    switch: ".ui5-switch-track",
    slider: ".ui5-slider-root",
    thumb: ".ui5-slider-handle",
    select: "ui5-select",
    input: "ui5-input",
    textarea: "ui5-textarea",
    group: ".ui5-radio-svg",
    decoration: "ui5-icon, .ui5-hidden-text",
  },
  extras: [() => <ui5-step-input value={int(0, 99)} style={{ width: 140 }} />],
  prepare: () => void document.body.classList.toggle("ui5-content-density-compact", chance(0.5)),
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} />,
  Checkbox: (props) => <ui5-checkbox text={props.text} {...states(props)} />,
  Radio: (props) => <ui5-radio-button text={props.text} {...states(props)} />,
  Switch: (props) => (
    <Row gap={8}>
      <ui5-switch {...states(props)} />
      <span style={{ opacity: props.off ? 0.4 : 1 }}>{props.text}</span>
    </Row>
  ),
  Slider: ({ amount, off }) => <ui5-slider value={amount} {...states({ off })} />,
  Input: ({ text, hint, type, off }) => (
    <ui5-input
      type={type === "password" ? "Password" : "Text"}
      value={text}
      placeholder={hint}
      style={FULL}
      {...states({ off })}
    />
  ),
  Textarea: ({ text, off }) => <ui5-textarea value={text} rows="3" {...states({ off })} />,
  Select: ({ text, off }) => (
    <ui5-select style={FULL} {...states({ off })}>
      <ui5-option>{text}</ui5-option>
    </ui5-select>
  ),
  Link: ({ text }) => <ui5-link href="#">{text}</ui5-link>,
});
