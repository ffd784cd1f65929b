"""Accepts notifications and shows none, for a desktop that has no server of its own."""

from jeepney import HeaderFields, MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

ANSWERS = {
    "GetServerInformation": ("ssss", ("Suite", "Deskhand", "1", "1.2")),
    "GetCapabilities": ("as", (["body"],)),
    "Notify": ("u", (1,)),
}

if __name__ == "__main__":
    bus = open_dbus_connection()
    bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
    while call := bus.receive():
        answer = ANSWERS.get(call.header.fields.get(HeaderFields.member))
        if answer and call.header.message_type == MessageType.method_call:
            bus.send(new_method_return(call, *answer))
