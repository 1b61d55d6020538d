"""Stored recipes."""

from sqlalchemy import Connection, select

from ..settings.snapshot import Recipe
from .dialect import insert_new
from .tables.core import recipes


def save_recipe(connection: Connection, recipe: Recipe) -> None:
    if connection.scalar(select(recipes.c.id).where(recipes.c.id == recipe.id)) is None:
        row = {"id": recipe.id, "schema_name": recipe.ontology.name, "body": recipe.model_dump_json()}
        connection.execute(insert_new(connection, recipes), row)


def load_recipe(connection: Connection, recipe_id: str) -> Recipe:
    body = connection.execute(select(recipes.c.body).where(recipes.c.id == recipe_id)).scalar_one()
    return Recipe.model_validate_json(body)
