"""One front end for each language. Importing one loads its grammar."""
