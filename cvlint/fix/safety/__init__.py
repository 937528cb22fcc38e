"""Decides whether a fix is safe, unsafe or withheld. Every fix passes through `gate.Gate`."""
