"""The command-line flags that choose a variant and its options."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from liarsdice import v1 as pb

_Result = TypeVar("_Result")


def enum_option(enum: Any, help: str, panel: str | None = None) -> Any:
    """A typer option that takes a value of a proto enum by its short name, such as `build-up`."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    values: dict[str, int] = {
        name.removeprefix(prefix).lower().replace("_", "-"): value
        for name, value in enum.items()
        if value
    }
    choices = ", ".join(values)

    def parse(text: str) -> int:
        name = "-".join(text.lower().replace("_", " ").split())
        if name not in values:
            raise typer.BadParameter(f"{text!r} is not one of {choices}")
        return values[name]

    return typer.Option(
        parser=parse, metavar="NAME", help=f"{help}: {choices}.", rich_help_panel=panel
    )


_PANEL = "Rules (each variant has its own defaults)"


def _option(help: str, **settings: Any) -> Any:
    return typer.Option(help=help, rich_help_panel=_PANEL, show_default=False, **settings)


# Named as the fields of `pb.Rules`. Which variant takes which is for the server to say.
_FLAGS: dict[str, object] = {
    "variant": Annotated[int | None, enum_option(pb.Variant, "The game", _PANEL)],
    "starting_dice": Annotated[int | None, _option("Dice each at the start.", min=1, max=10)],
    "wild_ones": Annotated[bool | None, _option("Ones match every face.")],
    "raise_rule": Annotated[int | None, enum_option(pb.RaiseRule, "What a raise is", _PANEL)],
    "spot_on": Annotated[int | None, enum_option(pb.SpotOn, "Who may call Spot On", _PANEL)],
    "palifico": Annotated[int | None, enum_option(pb.Palifico, "When Palifico is played", _PANEL)],
    "sum_endgame": Annotated[bool | None, _option("The last two dice are bid on as a sum.")],
    "show_and_reroll": Annotated[bool | None, _option("Call My Bluff: bidders may show dice.")],
    "lives": Annotated[int | None, _option("Common hand: lives each.", min=1, max=10)],
}


def with_rule_flags(command: Callable[..., _Result]) -> Callable[..., _Result]:
    """Turns a typer command's `rules: pb.Rules` parameter into a flag for each of its fields."""

    @functools.wraps(command)
    def run(**arguments: Any) -> _Result:
        rules = pb.Rules(**{name: arguments.pop(name, None) for name in _FLAGS})
        return command(rules=rules, **arguments)

    signature = inspect.signature(command, eval_str=True)
    parameters = [p for p in signature.parameters.values() if p.name != "rules"] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in _FLAGS.items()
    ]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
