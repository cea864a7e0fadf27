"""One module for each command or group. Each has a `commands` Typer, which the app mounts."""
