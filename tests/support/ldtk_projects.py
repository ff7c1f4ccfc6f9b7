"""A small LDtk project, as the editor saves one."""


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


def entity(name, px, size, *fields, pivot=(0.5, 1)):
    return {
        "__identifier": name,
        "iid": name.lower(),
        "__grid": [px[0] // 16, (px[1] - 1) // 16],
        "__pivot": list(pivot),
        "px": list(px),
        "width": size[0],
        "height": size[1],
        "fieldInstances": list(fields),
    }


def layer(name, kind, uid, grid=16, **contents):
    size = {"__cWid": 192 // grid, "__cHei": 128 // grid, "__gridSize": grid}
    return {"__identifier": name, "__type": kind, "layerDefUid": uid, **size, **contents}


def level(name):
    rows = ["0" * 12] * 6 + ["000000002340", "1" * 12]
    tiles = [
        {"px": [0, 112], "src": [0, 0], "f": 0, "t": 0},
        {"px": [0, 112], "src": [16, 0], "f": 1, "t": 1},
    ]
    things = [
        entity("Player", (24, 112), (16, 16), field("friend", "Array<EntityRef>", [{"entityIid": "exit"}])),
        entity("Platform", (72, 96), (48, 16), field("path", "Array<Point>", [{"cx": 9, "cy": 5}])),
        entity("Coin", (20, 100), (8, 8), pivot=(0, 0)),
        entity("Exit", (184, 112), (16, 32)),
    ]
    values = [int(value) for value in "".join(rows)]
    return {
        "identifier": name,
        "iid": f"iid-{name}",
        "pxWid": 192,
        "pxHei": 128,
        "__bgColor": "#102030",
        "layerInstances": [
            layer("Entities", "Entities", 1, entityInstances=things),
            layer("Fine_walls", "IntGrid", 3, 8, intGridCsv=[0, 1] + [0] * 382),
            layer("Collisions", "IntGrid", 2, intGridCsv=values, autoLayerTiles=tiles, __tilesetDefUid=9),
        ],
    }


def project():
    values = [{"value": i, "identifier": n} for i, n in enumerate(["dirt", "ladder", "spikes", "water"], 1)]
    return {
        "jsonVersion": "1.5.3",
        "defaultGridSize": 16,
        "defs": {
            "layers": [
                {"uid": 1},
                {"uid": 2, "intGridValues": values},
                {"uid": 3, "intGridValues": [{"value": 1, "identifier": None}]},
            ],
            "tilesets": [{"uid": 9, "relPath": "art.png", "pxWid": 32, "pxHei": 16, "tileGridSize": 16}],
        },
        "levels": [level("First"), level("Dark_cave")],
    }
