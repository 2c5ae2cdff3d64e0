"""The report formats. They decide how a run reads, and never what counts."""
