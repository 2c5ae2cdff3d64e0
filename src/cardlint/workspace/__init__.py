"""All input and output: files on disk, previous versions in git, and HTTP."""
