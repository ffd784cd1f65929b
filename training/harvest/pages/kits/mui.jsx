import * as M from "@mui/material";
import { serve } from "../desktop.jsx";
import { Glyph, theme } from "../parts.jsx";
import { chance, int, phrase, pick, some, word } from "../random.js";
import { WEB_PROGRAMS } from "./native.jsx";

const field = () => ({
  fullWidth: true,
  size: pick(["small", "medium"]),
  variant: pick(["outlined", "filled", "standard"]),
});
const tick =
  (Mark) =>
  ({ text, on, off }) => <M.FormControlLabel label={text} disabled={off} control={<Mark checked={on} />} />;

serve({
  programs: WEB_PROGRAMS,
  mayBeDark: true,
  font: '14px "Roboto"',
  roles: {
    checkbox: ".MuiCheckbox-root svg",
    radio: ".MuiRadio-root > span:first-of-type",
    switch: ".MuiSwitch-root",
    slider: ".MuiSlider-root",
    thumb: ".MuiSlider-thumb",
    select: ".MuiInputBase-root:has(.MuiSelect-select)",
    textarea: ".MuiInputBase-multiline",
    input: ".MuiInputBase-root",
    cross: ".MuiChip-deleteIcon",
    item: ".MuiListItemButton-root",
    decoration: ".MuiSelect-icon, fieldset",
  },
  extras: [
    () => <M.Pagination count={int(4, 30)} variant={pick(["text", "outlined"])} />,
    () => (
      <M.Stack direction="row" gap={1}>
        {some(2, 5, () => (
          <M.Chip label={word()} onDelete={() => {}} clickable />
        ))}
      </M.Stack>
    ),
  ],
  Provider: ({ children }) => (
    <M.ThemeProvider theme={M.createTheme({ palette: { mode: theme.dark ? "dark" : "light" } })}>
      {children}
    </M.ThemeProvider>
  ),
  Button: ({ text, icon, off }) => (
    <M.Button variant={pick(["contained", "outlined", "text"])} startIcon={icon} disabled={off}>
      {text}
    </M.Button>
  ),
  IconButton: ({ icon, off }) => <M.IconButton disabled={off}>{icon}</M.IconButton>,
  Checkbox: tick(M.Checkbox),
  Radio: tick(M.Radio),
  Switch: tick(M.Switch),
  Slider: ({ amount, off }) => <M.Slider value={amount} disabled={off} />,
  Input: ({ text, hint, type, off }) => (
    <M.TextField
      {...field()}
      label={text && chance(0.5) ? word() : ""}
      type={type}
      value={text}
      placeholder={hint}
      disabled={off}
    />
  ),
  Textarea: ({ text, off }) => <M.TextField {...field()} multiline rows={3} value={text} disabled={off} />,
  Select: ({ text, off }) => (
    <M.TextField {...field()} select value={text} disabled={off}>
      <M.MenuItem value={text}>{text}</M.MenuItem>
    </M.TextField>
  ),
  Link: ({ text }) => <M.Link href="#">{text}</M.Link>,
  Tabs: ({ titles }) => (
    <M.Tabs value={0}>
      {titles.map((title) => (
        <M.Tab label={title} />
      ))}
    </M.Tabs>
  ),
  Table: ({ heads, rows }) => (
    <M.Table size="small">
      <M.TableHead>
        <M.TableRow>
          {heads.map((head) => (
            <M.TableCell>{head}</M.TableCell>
          ))}
        </M.TableRow>
      </M.TableHead>
      <M.TableBody>
        {rows.map((row) => (
          <M.TableRow>
            {row.map((text) => (
              <M.TableCell>{text}</M.TableCell>
            ))}
          </M.TableRow>
        ))}
      </M.TableBody>
    </M.Table>
  ),
  Navigation: () => (
    <M.List dense>
      {some(4, 12, () => (
        <M.ListItemButton sx={{ gap: 2 }} selected={chance(0.1)}>
          <Glyph size={22} />
          {phrase()}
        </M.ListItemButton>
      ))}
    </M.List>
  ),
});
