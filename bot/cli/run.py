"""`nightlight run` and `nightlight demo`."""


def run() -> None:
    """Run the bot on every platform that has a token."""
    from .. import runner
    from ..settings import load_settings

    runner.run(load_settings())


def demo() -> None:
    """Try Nightlight on a community in the terminal. Needs no token, and keeps nothing."""
    from ..demo import run_demo
    from ..settings import load_settings

    run_demo(load_settings())
