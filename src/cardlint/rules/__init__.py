"""The checks. Rules speak in paths and touch no file, process or terminal."""
