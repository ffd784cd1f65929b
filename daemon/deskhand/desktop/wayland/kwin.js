// Tells Deskhand where KWin's windows and the pointer are. kwin.py puts REPLY_TO and ACTIVATE before this.
const idOf = window => window ? String(window.internalId) : null;
const isShown = window => !window.minimized && !window.hidden && !window.deleted &&
    (!window.desktops.length || window.desktops.includes(workspace.currentDesktop)) &&
    (!window.activities.length || window.activities.includes(workspace.currentActivity));
const edgesOf = box => [box.x, box.y, box.x + box.width, box.y + box.height].map(Math.round);

function kindOf(window) {
    if (window.tooltip)
        return 'tooltip';
    if (window.popupWindow)
        return 'menu';
    return window.transientFor || window.dialog ? 'dialog' : 'window';
}

const shown = Array.from(workspace.stackingOrder).filter(isShown).reverse();
const wanted = shown.find(window => idOf(window) === ACTIVATE);
if (wanted)
    workspace.activeWindow = wanted;

callDBus(REPLY_TO, '/app/deskhand/Windows', 'app.deskhand.Deskhand.Windows', 'Report', JSON.stringify({
    windows: shown.map(window => ({
        id: idOf(window),
        box: edgesOf(window.frameGeometry),
        title: window.caption,
        app: window.resourceClass,
        kind: kindOf(window),
        pid: window.pid,
        owner: idOf(window.transientFor),
        title_bar: Math.round(window.clientGeometry.y - window.frameGeometry.y),
    })),
    focus: idOf(workspace.activeWindow),
    pointer: [workspace.cursorPos.x, workspace.cursorPos.y],
}));
