"""Builds programs with chaindag and with llc, runs both, and compares them."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
