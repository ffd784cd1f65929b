// Tells Deskhand where KWin's windows and the pointer are, and arranges one. kwin.py puts REPLY_TO and ASKED before this.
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

const workAreaOf = window => edgesOf(workspace.clientArea(KWin.MaximizeArea, window));

function stateOf(window) {
    if (window.minimized)
        return 'minimized';
    if (window.fullScreen)
        return 'full_screen';
    return String(edgesOf(window.frameGeometry)) === String(workAreaOf(window)) ? 'maximized' : 'normal';
}

function arrange(window, request, [x1, y1, x2, y2]) {
    if (request === 'activate')
        workspace.activeWindow = window;
    else if (request === 'close')
        window.closeWindow();
    else if (request === 'place')
        window.frameGeometry = {x: x1, y: y1, width: x2 - x1, height: y2 - y1};
    else if (request === 'minimized')
        window.minimized = true;
    else
        window.fullScreen = request === 'full_screen';
    if (request === 'maximized' || request === 'normal')
        window.setMaximize(request === 'maximized', request === 'maximized');
}

const isManaged = window => !window.deleted && (window.normalWindow || window.dialog);
const all = Array.from(workspace.stackingOrder).reverse();
const wanted = all.find(window => idOf(window) === ASKED.window);
if (wanted)
    arrange(wanted, ASKED.request, ASKED.box);

callDBus(REPLY_TO, '/app/deskhand/Windows', 'app.deskhand.Deskhand.Windows', 'Report', JSON.stringify({
    windows: all.filter(ASKED.managed ? isManaged : isShown).map(window => ({
        id: idOf(window),
        box: edgesOf(window.frameGeometry),
        title: window.caption,
        app: window.resourceClass,
        kind: kindOf(window),
        pid: window.pid,
        owner: idOf(window.transientFor),
        title_bar: Math.round(window.clientGeometry.y - window.frameGeometry.y),
        state: ASKED.managed && stateOf(window),
        work_area: ASKED.managed && workAreaOf(window),
    })),
    focus: idOf(workspace.activeWindow),
    pointer: [workspace.cursorPos.x, workspace.cursorPos.y],
}));
