"""The parts of scripts/fuzz: sources of programs, their comparison in batches, and reduction."""
