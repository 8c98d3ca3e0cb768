import sys
from collections import Counter

from pydantic import BaseModel
from typing_extensions import is_typeddict

from solitaire_site.api import api


def test_no_two_schemas_of_the_api_share_a_name():
    """django-ninja would describe the routes of both with the fields of one."""
    described = api.get_openapi_schema()["components"]["schemas"]
    modules = [module for name, module in sys.modules.items() if name.startswith("games.")]
    classes = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    names = Counter(each.__name__ for each in classes if issubclass(each, BaseModel) or is_typeddict(each))
    assert names["RaceJson"] == 1
    assert [name for name in described if names[name] > 1] == []
