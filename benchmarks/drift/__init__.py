"""Jobs on an app that changes under them."""
