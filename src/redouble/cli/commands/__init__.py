"""One module for each command. It parses the options, calls a service and shows the result."""
