"""Carries out commands: the runner, the locators, and a driver for each kind of widget."""
