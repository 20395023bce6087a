"""Favourite songs and a shopping cart, picked from the catalogues by a persona's tastes and needs."""

from collections.abc import Sequence

from etapp_langgraph.schema.catalogue import Product, Song
from etapp_langgraph.schema.history import CartItem, Favorite
from etapp_langgraph.suites.bundled.history.portrait import Portrait

_SONGS_PER_GENRE_AND_ENERGY = 2


def favorites(portrait: Portrait, songs: Sequence[Song]) -> tuple[Favorite, ...]:
    taste, dice = portrait.preferences.music, portrait.dice("favorites")
    allowed = [song for song in songs if taste.explicit_lyrics or not song.explicit]
    picked: list[Song] = []
    for genre in dict.fromkeys(taste.genres.model_dump().values()):
        for energy in ("calm", "steady", "lively"):
            pool = [song for song in allowed if song.genre == genre and song.energy == energy]
            picked += dice.sample(pool, min(len(pool), _SONGS_PER_GENRE_AND_ENERGY))
    # Unshuffled, the first song would always be a right answer in the morning.
    dice.shuffle(picked)
    return tuple(
        Favorite(id=number, music_type=song.genre, title=song.title, artist=song.artist)
        for number, song in enumerate(picked, start=1)
    )


def cart(portrait: Portrait, products: Sequence[Product]) -> tuple[CartItem, ...]:
    items = []
    for number, kind in enumerate(portrait.diary.cart, start=1):
        options = [product for product in products if product.kind == kind and suits(product, portrait)]
        if not options:
            raise ValueError(f"no product of the kind {kind!r} suits {portrait.name}")
        product = max(options, key=lambda option: option.tier == portrait.preferences.shopping.tier)
        fields = product.model_dump(include={"product_id", "product_name", "price", "category"})
        items.append(CartItem(id=number, quantity=1, **fields))
    return tuple(items)


def suits(product: Product, portrait: Portrait) -> bool:
    """Whether the persona can afford it, may buy it and, if it is food, can eat it."""
    profile = portrait.profile
    return (
        product.price is not None
        and product.price <= portrait.preferences.shopping.max_item_price
        and (product.minimum_age or 0) <= profile.age
        and not set(product.allergens) & set(profile.allergies)
        and (product.category != "groceries" or set(profile.diets) <= set(product.diets))
    )
