"""What every layer needs and none owns: errors, paths, files, times, text and retries."""
