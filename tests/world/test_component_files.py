"""A few components in a file of their own."""

import dataclasses
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

import pytest

from ecs_platforms import Position, Respawn, SaveError, World, load_components, save_components


class Item(Enum):
    SWORD = 1


@dataclass
class Purse:
    coins: int = 0


@dataclass
class Bag:
    items: list[Item] = field(default_factory=list)


def test_chosen_components_come_back_whole(tmp_path):
    world = World()
    hero = world.spawn(Purse(7), Bag([Item.SWORD]), Position(1, 2))
    save_components(tmp_path / "a.json", *(world.get(hero, kind) for kind in (Purse, Bag, Position)))
    assert load_components(tmp_path / "a.json", Position, Bag) == [Position(1, 2), Bag([Item.SWORD])]


def test_a_file_of_the_first_version_opens():
    file = Path(__file__).parent.parent / "data" / "components-1.json"
    assert load_components(file, Purse, Bag, Respawn) == [Purse(7), Bag([Item.SWORD]), Respawn(1, 2)]


def test_what_a_game_has_gained_since_gets_its_defaults(tmp_path):
    save_components(tmp_path / "a.json", Purse(7))
    richer = dataclasses.make_dataclass("Purse", [("coins", int, 0), ("gems", int, 2)])
    assert load_components(tmp_path / "a.json", richer, Bag) == [richer(7, 2), Bag()]
    with pytest.raises(SaveError, match="holds no Position, and that class has no defaults"):
        load_components(tmp_path / "a.json", Position)


def test_only_a_file_that_is_missing_may_give_defaults(tmp_path):
    assert load_components(tmp_path / "a.json", Purse, missing_ok=True) == [Purse()]
    with pytest.raises(FileNotFoundError):
        load_components(tmp_path / "a.json", Purse)
    World().save(tmp_path / "a.json")
    with pytest.raises(SaveError, match="not an ecs-platforms save of components, but"):
        load_components(tmp_path / "a.json", Purse, missing_ok=True)


@pytest.mark.parametrize(
    ("given", "message"),
    [([Purse], "takes components"), ([Purse(), Purse()], "one Purse"), ([Purse(print)], "Purse.coins holds")],
)
def test_a_mistake_leaves_the_old_file(tmp_path, given, message):
    save_components(tmp_path / "a.json", Purse(7))
    with pytest.raises((TypeError, ValueError), match=message):
        save_components(tmp_path / "a.json", *given)
    assert load_components(tmp_path / "a.json", Purse) == [Purse(7)]


@pytest.mark.parametrize("given", [[Purse(9)], (Purse(9),), {"purse": Purse(9)}, 1])
def test_what_is_no_component_is_refused_since_it_could_not_be_asked_for(given, tmp_path):
    with pytest.raises(TypeError, match="each component as an argument"):
        save_components(tmp_path / "a.json", given)
    with pytest.raises(TypeError, match="each class as an argument"):
        load_components(tmp_path / "a.json", [Purse])


def test_classes_that_no_annotation_names_can_be_listed(tmp_path):
    save_components(tmp_path / "a.json", Bag([Purse(1)]))
    with pytest.raises(SaveError, match=r"components=\["):
        load_components(tmp_path / "a.json", Bag)
    assert load_components(tmp_path / "a.json", Bag, components=[Purse]) == [Bag([Purse(1)])]
