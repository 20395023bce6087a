"""The shop and the cart."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Annotated

from pydantic import Field

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import UNITLESS, Text
from etapp_langgraph.sandbox.caching import once_per_catalogue
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import Noted, shown
from etapp_langgraph.sandbox.search import SearchIndex, folded, terms
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Product
from etapp_langgraph.schema.history import CartItem

tool = partial(sandbox_tool, category="Shopping", preferences="shopping")

_RESULTS_OF_ONE_QUERY, _RESULTS_OF_EACH_OF_SEVERAL = 10, 5


@tool(writes=True, hints=("buy an item", "put it in my basket", "order groceries", "purchase a product"))
def add_product_to_cart(
    world: World, product_id: Text, product_name: Text, quantity: Annotated[int, UNITLESS, Field(ge=1, le=99)]
) -> JsonDict:
    """Add a product to the cart, by the id and name from a search."""
    shop = _shop(world.catalogues.products)
    held = next((item for item in world.cart if item.product_id.casefold() == product_id.casefold()), None)
    product = held or shop.by_id.get(product_id.casefold())
    if product is None:
        raise ToolError(f"No product has the id {shown(product_id)}. Use a product_id from a search or the cart.")
    if not shop.could_name(product_name, product):
        raise ToolError(
            f"{product.product_id} is {shown(product.product_name)}, not {shown(product_name)}. "
            "Give the id and the name of one product."
        )
    if held:
        item = world.cart.update(held, quantity=held.quantity + quantity)
        return {"message": f"Added {quantity} to the {held.quantity} already in the cart.", "item": item}
    item = CartItem(
        id=world.cart.next_id(),
        product_id=product.product_id,
        product_name=product.product_name,
        price=product.price,
        quantity=quantity,
        category=product.category,
    )
    return {"message": "Added to the cart.", "item": world.cart.add(item)}


@tool(
    hints=(
        "shop online for something",
        "find a good deal and compare prices",
        "look for groceries, snacks or ingredients",
        "browse electronics, books, kitchen or fitness gear",
        "gift ideas and product recommendations",
    )
)
def search_products_in_shopping_manager(
    world: World, query: Annotated[list[Text], Field(min_length=1), "one entry per kind of product"]
) -> Noted[list[Product]]:
    """Search the shop by keywords, best match first."""
    index = _shop(world.catalogues.products).index
    each = _RESULTS_OF_ONE_QUERY if len(query) == 1 else _RESULTS_OF_EACH_OF_SEVERAL
    hits = {words: index.search(words, each) for words in query}
    # Every query's best comes before any query's second, so that a cut list still answers them all.
    places = dict.fromkeys(found[rank] for rank in range(each) for found in hits.values() if rank < len(found))
    missed = ", ".join(shown(words) for words, found in hits.items() if not found)
    return Noted([world.catalogues.products[place] for place in places], missed and f"Nothing matches {missed}.")


@tool(short=True, hints=("what is in my basket", "review my shopping list", "items waiting for checkout", "cart total"))
def view_cart_in_shopping_manager(world: World) -> list[CartItem]:
    """List the shopping cart."""
    return list(world.cart)


class _Shop:
    def __init__(self, products: Sequence[Product]) -> None:
        self._products = products
        self.by_id = {product.product_id.casefold(): product for product in reversed(self._products)}
        self._names = {folded(product.product_name) for product in self._products}

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(map(_search_text, self._products))

    def could_name(self, name: str, product: Product | CartItem) -> bool:
        """A shortened name will do. Another product's name, or an unrelated one, shows a mix-up."""
        if folded(name) == folded(product.product_name):
            return True
        own = _search_text(product) if isinstance(product, Product) else product.product_name
        return folded(name) not in self._names and not set(terms(name)).isdisjoint(terms(own))


def _search_text(product: Product) -> str:
    # The kind counts most, so that "laptop" finds laptops before laptop stands.
    weighted = (*[product.kind] * 3, product.product_name, product.brand, product.category, product.tier or "")
    return " ".join((*weighted, *product.diets, *product.tags * 2))


_shop = once_per_catalogue(_Shop)
