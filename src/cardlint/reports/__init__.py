"""Renderers. They decide how a run reads, never what counts."""
