"""The command line. It holds no logic, and imports late so that `--help` is quick."""

# The exit statuses, besides 0.
UNFINISHED = 1
CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
