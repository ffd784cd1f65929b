// Tells Deskhand where the windows and the pointer are. Pictures and input go through the portal.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

const INTERFACE = `<node><interface name="app.deskhand.Deskhand.Windows">
  <method name="Stack"><arg type="s" direction="out"/></method>
  <method name="Seat"><arg type="s" direction="out"/></method>
  <method name="At"><arg type="i" direction="in"/><arg type="i" direction="in"/><arg type="u" direction="out"/></method>
  <method name="Activate"><arg type="u" direction="in"/></method>
</interface></node>`;

const Type = Meta.WindowType;
const Mask = Clutter.ModifierType;
const MENUS = [Type.MENU, Type.DROPDOWN_MENU, Type.POPUP_MENU, Type.COMBO, Type.OVERRIDE_OTHER];
const HELD = Mask.SHIFT_MASK | Mask.CONTROL_MASK | Mask.MOD1_MASK | Mask.MOD4_MASK | Mask.MOD5_MASK |
    Mask.BUTTON1_MASK | Mask.BUTTON2_MASK | Mask.BUTTON3_MASK;

const idOf = window => window?.get_stable_sequence() ?? null;
const shown = () => global.get_window_actors().filter(actor => actor.mapped).map(actor => actor.meta_window)
    .filter(window => window.get_compositor_private() && !window.minimized).reverse();
// The overview and the Shell's own dialogs take every key.
const shellHasKeyboard = () => Main.modalCount > 0;

function kindOf(window) {
    if (window.window_type === Type.TOOLTIP)
        return 'tooltip';
    if (MENUS.includes(window.window_type))
        return 'menu';
    const dialog = window.get_transient_for() || [Type.DIALOG, Type.MODAL_DIALOG].includes(window.window_type);
    return dialog ? 'dialog' : 'window';
}

function describe(window) {
    const frame = window.get_frame_rect();
    return {
        id: idOf(window),
        box: [frame.x, frame.y, frame.x + frame.width, frame.y + frame.height],
        title: window.get_title() ?? '',
        app: window.get_wm_class() ?? '',
        kind: kindOf(window),
        pid: window.get_pid(),
        owner: idOf(window.get_transient_for()),
        title_bar: Math.max(0, window.frame_rect_to_client_rect(frame).y - frame.y),
    };
}

export default class DeskhandWindows {
    enable() {
        this._service = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
        this._service.export(Gio.DBus.session, '/app/deskhand/Windows');
    }

    disable() {
        this._service.unexport();
        this._service = null;
    }

    Stack() {
        const windows = Main.overview.visible ? [] : shown().map(describe);
        return JSON.stringify({windows, focus: shellHasKeyboard() ? null : idOf(global.display.focus_window)});
    }

    Seat() {
        const [x, y, mask] = global.get_pointer();
        return JSON.stringify([x, y, Boolean(mask & HELD), Boolean(mask & Mask.LOCK_MASK), shellHasKeyboard()]);
    }

    At(x, y) {
        let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
        while (actor && !(actor instanceof Meta.WindowActor))
            actor = actor.get_parent();
        return idOf(actor?.meta_window) ?? 0;
    }

    Activate(id) {
        const window = shown().find(each => idOf(each) === id);
        if (window)
            Main.activateWindow(window);
    }
}
