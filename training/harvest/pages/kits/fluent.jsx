// Fluent UI's web components, which look like Windows 11.
import { allComponents, baseLayerLuminance, provideFluentDesignSystem } from "@fluentui/web-components";
import { serve } from "../desktop.jsx";
import { Row, theme } from "../parts.jsx";
import { chance, phrase, pick, some } from "../random.js";
import { native } from "./native.jsx";

provideFluentDesignSystem().register(allComponents);

// React sets a custom element's attributes even when they are false.
const states = ({ on, off }) => ({ checked: on ? "" : undefined, disabled: off ? "" : undefined });
const FULL = { width: "100%", minWidth: 0 };
const tick = (Tag) => (props) => <Tag {...states(props)}>{props.text}</Tag>;

function Button({ text, icon, off }) {
  const appearance = pick(
    text ? ["accent", "neutral", "neutral", "outline", "stealth"] : ["neutral", "stealth"],
  );
  return (
    <fluent-button appearance={appearance} {...states({ off })}>
      <Row gap={6}>{[icon, text]}</Row>
    </fluent-button>
  );
}

serve({
  ...native,
  roles: {
    checkbox: ":host(fluent-checkbox) .control",
    radio: ":host(fluent-radio) .control",
    switch: ":host(fluent-switch) .switch",
    slider: "fluent-slider",
    thumb: ":host(fluent-slider) .thumb-cursor",
    select: "fluent-select",
    input: ":host(fluent-text-field) .root",
    decoration: ":host(fluent-select) :is(.indicator, .listbox)",
  },
  extras: [
    () => (
      <fluent-listbox>
        {some(3, 6, () => (
          <fluent-option>{phrase()}</fluent-option>
        ))}
      </fluent-listbox>
    ),
  ],
  prepare() {
    baseLayerLuminance.withDefault(theme.dark ? 0.15 : 0.98);
    document.body.style.setProperty("--body-font", theme.font.split("px ")[1]);
  },
  Button,
  IconButton: ({ icon, off }) => <Button icon={icon} off={off} />,
  Checkbox: tick("fluent-checkbox"),
  Radio: tick("fluent-radio"),
  Switch: tick("fluent-switch"),
  Slider: ({ amount, off }) => <fluent-slider min="0" max="100" value={amount} {...states({ off })} />,
  Input: ({ text, hint, type, off }) => (
    <fluent-text-field
      appearance={chance(0.3) ? "filled" : "outline"}
      type={type}
      value={text}
      placeholder={hint}
      style={FULL}
      {...states({ off })}
    />
  ),
  Textarea: ({ text, off }) => <fluent-text-area value={text} style={FULL} {...states({ off })} />,
  Select: ({ text, off }) => (
    <fluent-select style={{ ...FULL, minWidth: 120 }} {...states({ off })}>
      <fluent-option>{text}</fluent-option>
    </fluent-select>
  ),
  Tabs: ({ titles }) => (
    <fluent-tabs>
      {titles.map((title) => [<fluent-tab>{title}</fluent-tab>, <fluent-tab-panel />])}
    </fluent-tabs>
  ),
});
