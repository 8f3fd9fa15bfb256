"""The domains that come with the package. They use only the kit that any author has."""

from .installed import DomainError, installed_domains, load_domain
from .interval import Interval
from .origin import Origin
from .unit import Clash, Quantity, Unit, conflicts, may_clash

__all__ = [
    "Clash",
    "DomainError",
    "Interval",
    "Origin",
    "Quantity",
    "Unit",
    "conflicts",
    "installed_domains",
    "load_domain",
    "may_clash",
]
