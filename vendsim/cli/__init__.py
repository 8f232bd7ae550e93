"""The command line. It holds no logic, and imports late so that `--help` is quick."""
