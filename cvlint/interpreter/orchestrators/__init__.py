"""What an orchestrator is told to run, as ordinary calls and slots."""
