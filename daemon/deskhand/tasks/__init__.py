"""The planner: from intents to commands, looking in menus and tabs on the way."""
