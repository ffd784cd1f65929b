// Tells Deskhand where the windows and the pointer are, and arranges windows. Pictures and input go through the portal.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

const INTERFACE = `<node><interface name="app.deskhand.Deskhand.Windows">
  <method name="Stack"><arg type="s" direction="out"/></method>
  <method name="Seat"><arg type="s" direction="out"/></method>
  <method name="At"><arg type="i" direction="in"/><arg type="i" direction="in"/><arg type="u" direction="out"/></method>
  <method name="Activate"><arg type="u" direction="in"/></method>
  <method name="Managed"><arg type="s" direction="out"/></method>
  <method name="Arrange"><arg type="u" direction="in"/><arg type="s" direction="in"/><arg type="i" direction="in"/>
    <arg type="i" direction="in"/><arg type="i" direction="in"/><arg type="i" direction="in"/></method>
</interface></node>`;

const Type = Meta.WindowType;
const Mask = Clutter.ModifierType;
const MENUS = [Type.MENU, Type.DROPDOWN_MENU, Type.POPUP_MENU, Type.COMBO, Type.OVERRIDE_OTHER];
const HELD = Mask.SHIFT_MASK | Mask.CONTROL_MASK | Mask.MOD1_MASK | Mask.MOD4_MASK | Mask.MOD5_MASK |
    Mask.BUTTON1_MASK | Mask.BUTTON2_MASK | Mask.BUTTON3_MASK;

const idOf = window => window?.get_stable_sequence() ?? null;
const shown = () => global.get_window_actors().filter(actor => actor.mapped).map(actor => actor.meta_window)
    .filter(window => window.get_compositor_private() && !window.minimized).reverse();
const managed = () => global.get_window_actors().map(actor => actor.meta_window)
    .filter(window => [Type.NORMAL, Type.DIALOG, Type.MODAL_DIALOG].includes(window.window_type)).reverse();
const edgesOf = box => [box.x, box.y, box.x + box.width, box.y + box.height];
// GNOME 49 has no flags, and takes both directions.
const BOTH = Meta.Window.prototype.get_maximized ? [Meta.MaximizeFlags.BOTH] : [];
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

function stateOf(window) {
    if (window.minimized)
        return 'minimized';
    if (window.is_fullscreen())
        return 'full_screen';
    return window.maximized_horizontally && window.maximized_vertically ? 'maximized' : 'normal';
}

function describe(window) {
    const frame = window.get_frame_rect();
    return {
        id: idOf(window),
        box: edgesOf(frame),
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
        const window = [...shown(), ...managed()].find(each => idOf(each) === id);
        if (window)
            Main.activateWindow(window);
    }

    Managed() {
        const windows = managed().map(window => (
            {...describe(window), state: stateOf(window), work_area: edgesOf(window.get_work_area_current_monitor())}));
        return JSON.stringify({windows, focus: null});
    }

    Arrange(id, request, x1, y1, x2, y2) {
        const window = managed().find(each => idOf(each) === id);
        const requests = {
            close: () => window.delete(global.get_current_time()),
            place: () => window.move_resize_frame(true, x1, y1, x2 - x1, y2 - y1),
            minimized: () => window.minimize(),
            full_screen: () => window.make_fullscreen(),
            maximized: () => [window.unmake_fullscreen(), window.maximize(...BOTH)],
            normal: () => [window.unmake_fullscreen(), window.unmaximize(...BOTH)],
        };
        if (window)
            requests[request]?.();
    }
}
