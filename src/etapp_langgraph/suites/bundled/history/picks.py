"""Favourite songs and a shopping cart, picked from the catalogues by a persona's tastes and needs."""

from collections.abc import Sequence

from etapp_langgraph.schema.catalogue import Product, Song
from etapp_langgraph.schema.history import CartItem, Favorite
from etapp_langgraph.suites.bundled.history.persona_spec import PersonaSpec

_SONGS_PER_GENRE_AND_ENERGY = 2


def favorites(spec: PersonaSpec, songs: Sequence[Song]) -> tuple[Favorite, ...]:
    taste, rng = spec.preferences.music, spec.rng("favorites")
    allowed = [song for song in songs if taste.explicit_lyrics or not song.explicit]
    picked: list[Song] = []
    for genre in dict.fromkeys(taste.genres.model_dump().values()):
        for energy in ("calm", "steady", "lively"):
            pool = [song for song in allowed if song.genre == genre and song.energy == energy]
            picked += rng.sample(pool, min(len(pool), _SONGS_PER_GENRE_AND_ENERGY))
    # Unshuffled, the first song would always be a right answer in the morning.
    rng.shuffle(picked)
    return tuple(
        Favorite(id=number, music_type=song.genre, title=song.title, artist=song.artist)
        for number, song in enumerate(picked, start=1)
    )


def cart(spec: PersonaSpec, products: Sequence[Product]) -> tuple[CartItem, ...]:
    items = []
    for number, kind in enumerate(spec.diary.cart, start=1):
        options = [product for product in products if product.kind == kind and suits(product, spec)]
        if not options:
            raise ValueError(f"no product of the kind {kind!r} suits {spec.name}")
        product = max(options, key=lambda option: option.tier == spec.preferences.shopping.tier)
        fields = product.model_dump(include={"product_id", "product_name", "price", "category"})
        items.append(CartItem(id=number, quantity=1, **fields))
    return tuple(items)


def suits(product: Product, spec: PersonaSpec) -> bool:
    """Whether the persona can afford it, may buy it and, if it is food, can eat it."""
    profile = spec.profile
    return (
        product.price is not None
        and product.price <= spec.preferences.shopping.max_item_price
        and (product.minimum_age or 0) <= profile.age
        and not set(product.allergens) & set(profile.allergies)
        and (product.category != "groceries" or set(profile.diets) <= set(product.diets))
    )
