"""The command. Worker processes import this module again, and need none of the rest."""


def main() -> None:
    from irrflow import cli

    cli.main()


if __name__ == "__main__":
    main()
