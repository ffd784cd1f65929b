"""What every other package builds on: errors, settings, commands, text, secrets and storage."""
