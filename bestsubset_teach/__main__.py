"""`python -m bestsubset_teach` is the command `bestsubset-teach`."""

from .cli import main

if __name__ == "__main__":
    main()
