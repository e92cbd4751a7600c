"""The `battleship` command: a file per subcommand."""
