"""One driver for each kind of widget in a form. Each says done only when it has seen its goal."""
