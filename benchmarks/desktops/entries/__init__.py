"""The desktops. Each module here lists its `Desktop` classes in `DESKTOPS`."""
