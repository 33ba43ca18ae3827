"""Matches: several players, one secret, over HTTP. docs/matches.md describes the protocol."""

from mastermind.match.client import Client, MatchError
from mastermind.match.hosting import Server

__all__ = ["Client", "MatchError", "Server"]
