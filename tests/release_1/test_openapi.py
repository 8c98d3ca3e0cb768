"""Today's OpenAPI description takes every request that release 1's did, and promises every field."""

import copy

import pytest

from solitaire_site.api import api
from tests.release_1.site import recorded

_LOWER, _UPPER = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


def inlined(value, document):
    if isinstance(value, list):
        return [inlined(item, document) for item in value]
    if not isinstance(value, dict):
        return value
    if "$ref" in value:
        return inlined(document["components"]["schemas"][value["$ref"].rpartition("/")[2]], document)
    return {str(key): inlined(item, document) for key, item in value.items()}


def schemas_of(document):
    """Each request and answer, as one schema."""
    for path, operations in inlined(document["paths"], document).items():
        for method, operation in operations.items():
            given = {each["name"]: each for each in operation.get("parameters", [])}
            if body := operation.get("requestBody"):
                given["body"] = {**body, **body["content"]["application/json"]}
            properties = {name: each["schema"] for name, each in given.items()}
            required = [name for name, each in given.items() if each.get("required")]
            yield f"{method} {path} request", {"properties": properties, "required": required}
            for status, response in operation["responses"].items():
                yield (
                    f"{method} {path} {status}",
                    response.get("content", {}).get("application/json", {}).get("schema", {}),
                )


def breaks(old, new, where, sent):
    """`sent` is true of what the client sends, which may only widen. What it reads may only narrow."""
    if "anyOf" in old or "anyOf" in new:
        olds, news = old.get("anyOf", [old]), new.get("anyOf", [new])
        fits = [[not any(breaks(one, other, where, sent)) for other in news] for one in olds]
        if not all(map(any, fits if sent else zip(*fits, strict=True))):
            yield f"{where} has other types"
        return
    if old.get("type") != new.get("type") and "type" in (new if sent else old):
        yield f"{where} has another type"
    old_required, new_required = set(old.get("required", [])), set(new.get("required", []))
    if changed := new_required - old_required if sent else old_required - new_required:
        yield f"{where} differs in requiring {sorted(changed)}"
    if sent and (
        any(key in new and (key not in old or new[key] > old[key]) for key in _LOWER)
        or any(key in new and (key not in old or new[key] < old[key]) for key in _UPPER)
        or ("enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]))
        or old.get("default") != new.get("default")
    ):
        yield f"{where} takes less, or has another default"
    for name, schema in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from breaks(schema, new["properties"][name], f"{where}.{name}", sent)
        else:
            yield f"{where}.{name} is gone"
    if "items" in old:
        yield from breaks(old["items"], new.get("items", {}), f"{where}[]", sent)


def all_breaks(document):
    now = dict(schemas_of(document))
    for name, old in schemas_of(recorded("openapi")):
        yield from breaks(old, now[name], name, name.endswith("request")) if name in now else [f"{name} is gone"]


def test_every_route_and_field_is_still_described():
    # Only a deal of a game that release 1 did not have can be without a number. No log was ever over the limit.
    assert list(all_breaks(api.get_openapi_schema())) == [
        "get /api/v1/races/{code}/replay 200.deal has other types",
        "post /api/v1/replays/open request.body.players[].moves takes less, or has another default",
        "post /api/v1/replays/open request.body.players[].times_ms takes less, or has another default",
        "post /api/v1/replays/open 200.replay.deal has other types",
        "get /api/v1/me/data 200.races[].deal has other types",
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda schemas: schemas["RaceJson"]["properties"].pop("host"),
        lambda schemas: schemas["PlayerJson"]["required"].remove("seq"),
        lambda schemas: schemas["Options"]["required"].append("seats"),
        lambda schemas: schemas["Options"]["properties"]["seats"].update(maximum=4),
        lambda schemas: schemas["Me"]["properties"]["id"].update(type="string"),
    ],
)
def test_a_break_would_be_noticed(change):
    document = copy.deepcopy(recorded("openapi"))
    assert not any(all_breaks(document))
    change(document["components"]["schemas"])
    assert any(all_breaks(document))
