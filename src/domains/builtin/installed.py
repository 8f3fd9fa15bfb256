"""Domains by name: those that any installed package lists under the entry-point group `sheetlattice.domains`."""

from __future__ import annotations

from ..kit import Domain, StructureDomain, ValueDomain

GROUP = "sheetlattice.domains"


class DomainError(ValueError):
    """A name that leads to no domain."""


def installed_domains() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=GROUP).names)


def load_domain(name: str) -> Domain:
    """An instance of the class that an entry point names."""
    from importlib.metadata import entry_points

    found = entry_points(group=GROUP, name=name)
    if not found:
        raise DomainError(f"no domain is called {name!r}; installed are {', '.join(installed_domains())}")
    try:
        domain = found[name].load()()
    except Exception as error:  # another package's code
        raise DomainError(f"the domain {name!r} could not be loaded: {error!r}") from error
    if not isinstance(domain, StructureDomain | ValueDomain):
        raise DomainError(f"{found[name].value}, installed as {name!r}, is not a domain")
    return domain
