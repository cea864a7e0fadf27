"""One module for each command or group of commands. The app mounts each module's `commands`."""
