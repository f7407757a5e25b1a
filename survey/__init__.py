"""The survey as a library: crawling, analysis, storage, trends and exports."""
