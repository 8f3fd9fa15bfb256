"""The command line and the servers. They call what users can call."""
