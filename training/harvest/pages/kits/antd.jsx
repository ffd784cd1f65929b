import * as A from "antd";
import { serve } from "../desktop.jsx";
import { Glyph, Row, theme } from "../parts.jsx";
import { chance, int, phrase, pick, some, word } from "../random.js";
import { WEB_PROGRAMS } from "./native.jsx";

const variant = () => pick(["outlined", "outlined", "filled", "underlined"]);
const branches = (path) =>
  some(2, 4, (index) => ({
    key: path + index,
    title: word(),
    children: path.length < 2 && chance(0.5) ? branches(path + index) : [],
  }));

function Provider({ children }) {
  const algorithm = theme.dark ? A.theme.darkAlgorithm : A.theme.defaultAlgorithm;
  return (
    <A.ConfigProvider
      theme={{ algorithm, token: { motion: false } }}
      componentSize={pick(["small", "middle"])}
    >
      {children}
    </A.ConfigProvider>
  );
}

serve({
  programs: WEB_PROGRAMS,
  mayBeDark: true,
  roles: {
    checkbox: ".ant-checkbox-inner",
    radio: ".ant-radio-inner",
    switch: ".ant-switch",
    slider: ".ant-slider",
    thumb: ".ant-slider-handle",
    select: ".ant-select-selector",
    input: ".ant-picker",
    tab: ".ant-tabs-tab",
    cross: ".ant-tabs-tab-remove svg, .ant-tag-close-icon",
    expander: ".ant-tree-switcher svg",
    item: ".ant-tree-node-content-wrapper, .ant-menu-item",
    button: ".ant-pagination-item, .ant-segmented-item",
    decoration: ".ant-select-arrow, .ant-tabs-nav-operations",
    group: ".ant-tabs-tab-btn, .ant-tree-treenode",
  },
  extras: [
    () => <A.Pagination total={int(30, 300)} showSizeChanger={false} />,
    () => <A.Tree treeData={branches("")} defaultExpandedKeys={["0", "1"]} />,
    () => (
      <Row gap={8}>
        <A.DatePicker />
        <A.Segmented options={[...new Set(some(2, 4, word))]} />
      </Row>
    ),
    () => (
      <Row>
        {some(2, 5, () => (
          <A.Tag closable>{word()}</A.Tag>
        ))}
      </Row>
    ),
  ],
  Provider,
  Button: ({ text, icon, off }) => (
    <A.Button type={pick(["primary", "default", "default", "dashed", "text"])} icon={icon} disabled={off}>
      {text}
    </A.Button>
  ),
  IconButton: ({ icon, off }) => <A.Button type={pick(["default", "text"])} icon={icon} disabled={off} />,
  Checkbox: ({ text, on, off }) => (
    <A.Checkbox checked={on} disabled={off}>
      {text}
    </A.Checkbox>
  ),
  Radio: ({ text, on, off }) => (
    <A.Radio checked={on} disabled={off}>
      {text}
    </A.Radio>
  ),
  Switch: ({ text, on, off }) => (
    <Row gap={8}>
      <A.Switch checked={on} disabled={off} />
      <span style={{ opacity: off ? 0.4 : 1 }}>{text}</span>
    </Row>
  ),
  Slider: ({ amount, off }) => <A.Slider value={amount} disabled={off} />,
  Input: ({ text, hint, type, off }) => (
    <A.Input variant={variant()} type={type} value={text} placeholder={hint} disabled={off} />
  ),
  Textarea: ({ text, off }) => <A.Input.TextArea value={text} disabled={off} rows={3} />,
  Select: ({ text, off }) => (
    <A.Select variant={variant()} value={text} disabled={off} style={{ width: "100%" }} />
  ),
  Link: ({ text }) => <A.Typography.Link href="#">{text}</A.Typography.Link>,
  Tabs: ({ titles }) => (
    <A.Tabs
      type={pick(["line", "card", "editable-card"])}
      items={titles.map((key) => ({ key, label: key }))}
    />
  ),
  Table: ({ heads, rows }) => (
    <A.Table
      bordered={chance(0.5)}
      pagination={false}
      dataSource={rows.map((row) => ({ row }))}
      columns={heads.map((title, index) => ({ title, render: ({ row }) => row[index] }))}
    />
  ),
  Navigation: () => (
    <A.Menu
      selectedKeys={["1"]}
      items={some(4, 12, (key) => ({
        key,
        label: (
          <Row gap={10}>
            <Glyph />
            {phrase()}
          </Row>
        ),
      }))}
    />
  ),
});
