"""The shop: each written kind of product becomes a budget, a mid and a premium offer."""

from typing import get_args

from etapp_langgraph.schema.catalogue import Product
from etapp_langgraph.suites.catalogues.data_files import Row, items, optional_int, read_table
from etapp_langgraph.suites.catalogues.diets import with_implied_diets
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom
from etapp_langgraph.suites.catalogues.vocabulary import Tier

# The ranges overlap, so that the dearest offer is not always the best rated.
_RATINGS = {"budget": (3.7, 4.5), "mid": (4.0, 4.7), "premium": (4.3, 4.9)}
_FIRST_ID = 1001


def products() -> tuple[Product, ...]:
    lines = {line["line"]: line for line in read_table("brands")}
    kinds = (*read_table("groceries"), *read_table("goods"))
    offers = [(kind, tier) for kind in kinds for tier in get_args(Tier)]
    return tuple(
        _product(f"P{number}", kind, tier, lines[kind["line"]]) for number, (kind, tier) in enumerate(offers, _FIRST_ID)
    )


def _product(product_id: str, kind: Row, tier: Tier, line: Row) -> Product:
    rng = SeededRandom("product", kind["kind"], tier)
    brand = rng.pick(items(line[tier]))
    name, price = kind[tier].rsplit(" $", 1)
    allergens = items(kind.get("allergens", ""))
    return Product(
        product_id=product_id,
        product_name=name if line["category"] == "books" else f"{brand} {name}",
        price=round(float(price) - 0.01, 2),
        category=line["category"],
        kind=kind["kind"],
        brand=brand,
        tier=tier,
        rating=round(rng.between(*_RATINGS[tier]), 1),
        diets=_diets(kind, allergens) if line["category"] == "groceries" else (),
        allergens=allergens,
        tags=items(kind["tags"]),
        minimum_age=optional_int(line["minimum_age"]),
    )


def _diets(kind: Row, allergens: tuple[str, ...]) -> tuple[str, ...]:
    diets = set(items(kind["diets"]))
    if "vegan" in diets:
        diets |= {"halal", "kosher"}
    if "gluten" not in allergens:
        diets.add("gluten-free")
    return with_implied_diets(diets)
