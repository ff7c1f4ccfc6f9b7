"""MOVING to the ticker."""

from typing import Any


class UsersCode:
    def takes_part(self, schedule: Any) -> bool:
        return True
