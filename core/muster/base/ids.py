"""Ids made from text. They are stored, so the way they are made must never change."""

from hashlib import sha256


def text_id(text: str, length: int = 12) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:length]
