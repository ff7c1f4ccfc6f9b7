"""Attachments follow their parents."""
