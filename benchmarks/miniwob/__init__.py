"""MiniWoB++ through `deskhand do` and the real screen."""
