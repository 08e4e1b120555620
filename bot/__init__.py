"""The program: commands, wording, scheduled jobs, settings, command line and plugins."""
