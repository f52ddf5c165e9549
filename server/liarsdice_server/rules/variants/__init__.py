"""The registry of variants, and validation of their options."""

from msgspec.structs import asdict, replace

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.rules.options import Rules, Variant
from liarsdice_server.rules.variants.build_up import BuildUp
from liarsdice_server.rules.variants.call_my_bluff import CallMyBluff
from liarsdice_server.rules.variants.classic import Classic
from liarsdice_server.rules.variants.common_hand import CommonHand
from liarsdice_server.rules.variants.perudo import Perudo

MAX_LIVES = 10

VARIANTS: dict[Variant, Classic] = {
    variant.defaults.variant: variant
    for variant in (Classic(), Perudo(), BuildUp(), CallMyBluff(), CommonHand())
}


def complete_rules(requested: Rules) -> Rules:
    """Fills in the variant's defaults. Raises a Refusal for an unsupported or invalid option."""
    variant = VARIANTS.get(requested.variant)
    if variant is None:
        known = ", ".join(f"VARIANT_{known.name}" for known in VARIANTS)
        raise _invalid(f"there is no variant {requested.variant}; choose one of {known}")
    name = f"VARIANT_{variant.defaults.variant.name}"
    defaults = options_set_in(variant.defaults)
    chosen = options_set_in(requested)
    if unsupported := [option for option in chosen if option not in defaults]:
        raise _invalid(
            f"{name} does not take {' or '.join(unsupported)}; set only {', '.join(defaults)}"
        )
    for option, maximum in (("starting_dice", variant.max_starting_dice), ("lives", MAX_LIVES)):
        if not 1 <= chosen.get(option, 1) <= maximum:
            raise _invalid(f"{name} takes {option} from 1 to {maximum}, not {chosen[option]}")
    for option, value in chosen.items():
        try:
            chosen[option] = type(defaults[option])(value)  # proto enums arrive as any int
        except ValueError:
            raise _invalid(f"{name} has no {option} {value}; use a value of the enum") from None
    return replace(variant.defaults, **chosen)


def options_set_in(rules: Rules) -> dict[str, int]:
    return {
        option: value
        for option, value in asdict(rules).items()
        if option != "variant" and value is not None
    }


def _invalid(message: str) -> Refusal:
    return Refusal(Reason.INVALID_RULES, message)
