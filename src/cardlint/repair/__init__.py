"""Rewrites of a file's text: fixes and migration."""
