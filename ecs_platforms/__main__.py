"""`python -m ecs_platforms` is the `ecs-platforms` command."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="ecs-platforms")
