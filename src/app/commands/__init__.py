"""One module for each command, named as the command is, each with a click `command`."""
