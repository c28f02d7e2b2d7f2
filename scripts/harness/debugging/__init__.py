"""Runs programs under gdb."""
