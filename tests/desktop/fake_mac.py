"""As much of Quartz and Accessibility as the back end uses, with the headers' own values."""

import time
from collections import namedtuple
from contextlib import nullcontext
from types import SimpleNamespace as Bag

Place = namedtuple("Place", "x y")
CONSTANTS = {
    "kCGEventLeftMouseDown": 1,
    "kCGEventLeftMouseUp": 2,
    "kCGEventRightMouseDown": 3,
    "kCGEventRightMouseUp": 4,
    "kCGEventMouseMoved": 5,
    "kCGEventLeftMouseDragged": 6,
    "kCGEventRightMouseDragged": 7,
    "kCGEventScrollWheel": 22,
    "kCGEventOtherMouseDown": 25,
    "kCGEventOtherMouseUp": 26,
    "kCGScrollWheelEventDeltaAxis1": 11,
    "kCGScrollWheelEventDeltaAxis2": 12,
    "kCGEventKeyDown": 10,
    "kCGEventKeyUp": 11,
    "kCGMouseButtonLeft": 0,
    "kCGMouseButtonRight": 1,
    "kCGMouseButtonCenter": 2,
    "kCGMouseEventClickState": 1,
    "kCGScrollEventUnitLine": 1,
    "kCGKeyboardEventAutorepeat": 8,
    "kCGKeyboardEventKeycode": 9,
    "kCGEventSourceUnixProcessID": 41,
    "kCGEventFlagMaskShift": 1 << 17,
    "kCGEventFlagMaskControl": 1 << 18,
    "kCGEventFlagMaskAlternate": 1 << 19,
    "kCGEventFlagMaskCommand": 1 << 20,
    "kCGEventSourceStatePrivate": -1,
    "kCGEventSourceStateHIDSystemState": 1,
    "kCGHIDEventTap": 0,
    "kCGSessionEventTap": 1,
    "kCGHeadInsertEventTap": 0,
    "kCGEventTapOptionDefault": 0,
    "kCGWindowListOptionOnScreenOnly": 1,
    "kCGWindowListExcludeDesktopElements": 16,
    "kCGNullWindowID": 0,
    "kAXValueCGPointType": 1,
    "kAXValueCGSizeType": 2,
    "kAXTrustedCheckOptionPrompt": "prompt",
    "kCGSessionOnConsoleKey": "kCGSSessionOnConsoleKey",
    "kCFRunLoopDefaultMode": "default",
}
NO_VALUE = -25212


class Mac:
    def __init__(self, screens):
        self.screens, self.posted, self.listed, self.apps, self.system = screens, [], [], {}, {}
        self.pointer, self.hit = Place(50.5, 50.5), None
        self.trusted = self.recording = self.tap_on = self.tap_allowed = True
        self.session = {"kCGSSessionOnConsoleKey": True}
        self.library = Bag(**CONSTANTS, **self._events(), **self._tap(), **self._windows())
        self.objc = Bag(autorelease_pool=nullcontext)

    def window(self, number, pid, box, layer=0, title="", **attributes):
        """Each goes beneath the earlier ones."""
        bounds = {"X": box.x1, "Y": box.y1, "Width": box.width, "Height": box.height}
        facts = {"Number": number, "OwnerPID": pid, "Bounds": bounds, "Layer": layer, "Name": title}
        self.listed.append({f"kCGWindow{name}": value for name, value in facts.items()})
        element = {"pid": pid, "AXPosition": box[:2], "AXSize": (box.width, box.height), **attributes}
        self.apps.setdefault(pid, {"pid": pid, "AXWindows": []})["AXWindows"].append(element)
        return element

    def key(self, code, down=True, flags=0, pid=0, repeat=0, text=""):
        return self.event(10 if down else 11, flags=flags, fields={9: code, 41: pid, 8: repeat}, text=text)

    def event(self, kind, point=(5, 5), flags=0, **facts):
        """Says whether the app got it."""
        event = Bag(point=point, flags=flags, **facts)
        return self.filter(None, kind, event, None) is event

    def _post(self, _tap, event):
        self.posted.append(event)
        self.pointer = Place(*getattr(event, "point", self.pointer))

    def _events(self):
        def set_text(event, units, text):
            event.text = text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")

        return {
            "CGEventSourceCreate": lambda state: "source",
            "CGEventSourceSetLocalEventsSuppressionInterval": lambda source, seconds: None,
            "CGEventSourceKeyState": lambda state, code: False,
            "CGEventCreate": lambda source: None,
            "CGEventGetLocation": lambda event: Place(*event.point) if event else self.pointer,
            "CGEventKeyboardGetUnicodeString": lambda event, most, _, __: (len(event.text), event.text),
            "CGEventCreateKeyboardEvent": lambda source, code, down: Bag(code=code, down=down, text=""),
            "CGEventKeyboardSetUnicodeString": set_text,
            "CGEventCreateMouseEvent": lambda source, kind, point, button: Bag(
                kind=kind, point=point, fields={}
            ),
            "CGEventCreateScrollWheelEvent": lambda source, unit, count, *wheels: Bag(wheels=wheels[:count]),
            "CGEventSetIntegerValueField": lambda event, field, value: event.fields.update({field: value}),
            "CGEventGetIntegerValueField": lambda event, field: event.fields[field],
            "CGEventSetFlags": lambda event, flags: setattr(event, "flags", flags),
            "CGEventGetFlags": lambda event: event.flags,
            "CGEventPost": self._post,
        }

    def _tap(self):
        def create(place, order, options, mask, callback, context):
            self.filter = callback
            return "tap"

        return {
            "CGEventTapCreate": create,
            "CGEventTapEnable": lambda tap, on: setattr(self, "tap_on", on and self.tap_allowed),
            "CGEventTapIsEnabled": lambda tap: self.tap_on,
            "CFRunLoopRunInMode": lambda mode, seconds, once: time.sleep(0.01),
            **dict.fromkeys(
                (
                    "CFMachPortCreateRunLoopSource",
                    "CFRunLoopAddSource",
                    "CFRunLoopGetCurrent",
                    "CFMachPortInvalidate",
                ),
                lambda *_: None,
            ),
        }

    def _windows(self):
        return {
            "CGSessionCopyCurrentDictionary": lambda: self.session,
            "AXIsProcessTrusted": lambda: self.trusted,
            "AXIsProcessTrustedWithOptions": lambda options: self.trusted,
            "CGPreflightScreenCaptureAccess": lambda: self.recording,
            "CGRequestScreenCaptureAccess": lambda: self.recording,
            "CGGetActiveDisplayList": lambda most, _, __: (0, self.screens, len(self.screens)),
            "CGDisplayBounds": lambda box: Bag(origin=box[:2], size=(box.width, box.height)),
            "CGWindowListCopyWindowInfo": lambda options, relative: self.listed,
            "AXUIElementCreateSystemWide": lambda: self.system,
            "AXUIElementCreateApplication": lambda pid: self.apps[pid],
            "AXUIElementSetMessagingTimeout": lambda element, seconds: 0,
            "AXUIElementCopyAttributeValue": lambda e, name, _: (
                (0, e[name]) if name in e else (NO_VALUE, None)
            ),
            "AXUIElementSetAttributeValue": lambda element, name, value: element.update({name: value}),
            "AXUIElementPerformAction": lambda element, action: element.update(performed=action),
            "AXUIElementCopyElementAtPosition": lambda _, x, y, __: (0 if self.hit else NO_VALUE, self.hit),
            "AXUIElementGetPid": lambda element, _: (0, element["pid"]),
            "AXValueGetValue": lambda value, kind, _: (True, value),
        }
