"""Emptying the outbox: who gets each parcel, and getting it there."""
