"""The flags that choose a variant and its options, shared by `play` and `simulate`."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

import typer

from liarsdice import v1 as pb

_PANEL = "Rules (each variant has its own defaults)"


def enum_option(enum: Any, help: str, panel: str = _PANEL) -> Any:
    """A Typer option that takes a value of a proto enum by its short name, such as `build-up`."""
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


def _option(help: str, **settings: Any) -> Any:
    return typer.Option(help=help, rich_help_panel=_PANEL, show_default=False, **settings)


@dataclass(frozen=True, kw_only=True)
class RuleFlags:
    """One flag for each field of `pb.Rules`. The server checks which ones a variant accepts."""

    variant: Annotated[int | None, enum_option(pb.Variant, "The variant")] = None
    starting_dice: Annotated[int | None, _option("Dice per player.", min=1, max=10)] = None
    wild_ones: Annotated[bool | None, _option("Ones match every face.")] = None
    raise_rule: Annotated[int | None, enum_option(pb.RaiseRule, "What counts as a raise")] = None
    spot_on: Annotated[int | None, enum_option(pb.SpotOn, "Who may call Spot On")] = None
    palifico: Annotated[int | None, enum_option(pb.Palifico, "When Palifico is played")] = None
    sum_endgame: Annotated[bool | None, _option("Bid on the sum of the last two dice.")] = None
    show_and_reroll: Annotated[bool | None, _option("Call My Bluff: bidders may show dice.")] = None
    lives: Annotated[int | None, _option("Common hand: lives per player.", min=1, max=10)] = None

    @property
    def rules(self) -> pb.Rules:
        return pb.Rules(**{flag.name: getattr(self, flag.name) for flag in fields(RuleFlags)})
