"""`python -m flows` is `nssurvey`."""

from flows.cli import main

if __name__ == "__main__":
    main()
