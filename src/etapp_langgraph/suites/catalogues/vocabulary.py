"""The words that the catalogues and the bundled personas share, so that a preference can be matched to a row."""

from typing import Literal

City = Literal[
    "Atlanta", "Austin", "Boston", "Chicago", "Denver", "Los Angeles",
    "Miami", "Minneapolis", "New York", "Philadelphia", "San Francisco", "Seattle",
]  # fmt: skip
Diet = Literal[
    "vegan", "vegetarian", "pescatarian", "halal", "kosher", "gluten-free", "low-sugar", "low-sodium", "high-protein"
]
Allergen = Literal["peanuts", "tree nuts", "shellfish", "dairy", "gluten", "eggs", "soy", "sesame"]
Cuisine = Literal[
    "American", "Caribbean", "Chinese", "Ethiopian", "French", "Indian", "Italian",
    "Japanese", "Korean", "Mediterranean", "Mexican", "Middle Eastern", "Thai", "Vietnamese",
]  # fmt: skip
Genre = Literal[
    "ambient", "blues", "classical", "country", "electronic", "folk", "hip-hop", "indie",
    "jazz", "k-pop", "latin", "metal", "pop", "reggae", "rock", "soul",
]  # fmt: skip
Interest = Literal[
    "art", "history", "science", "nature", "sport", "music", "food", "books", "architecture", "animals", "games"
]
Feature = Literal[
    "step-free", "quiet", "child-friendly", "pet-friendly", "audio guide", "captioned", "outdoor seating",
    "gym", "kitchen", "workspace", "21+",
]  # fmt: skip
Tier = Literal["budget", "mid", "premium"]
Cabin = Literal["economy", "premium economy", "business"]
NewsCategory = Literal["business", "entertainment", "health", "science", "sport", "technology", "world"]
