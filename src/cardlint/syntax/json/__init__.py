"""JSON text: a strict parse, positions on demand, and minimal edits."""
