"""A small fictional world, and embeddings that need no model, for tests of tools and graphs."""

import zlib

from langchain_core.embeddings import Embeddings

from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.sandbox.search import terms
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites.catalogues import bundled_catalogues

NOOR = Persona.model_validate(
    {
        "name": "Noor Vance",
        "city": "Boston",
        "email": "noor@example.com",
        "profile": {"age": 34, "allergies": ["sesame"]},
        "preferences": {
            "music": {
                "genre": "bossa nova",
                "volume": {"morning": {"min": 25, "max": 35}, "evening": {"min": 10, "max": 20}},
            },
            "calendar": {"wake_time": "06:40"},
            "smart_home_devices": {"kettle": {"temperature": 85}, "lights": {"color": "yellow", "brightness": 2}},
        },
        "history": {
            "events": [
                {"id": 1, "title": "Kiln check", "start_time": "2024-09-06 10:00:00", "end_time": "2024-09-06 11:00:00"}
            ],
            "alarms": [{"id": 2, "alarm_time": "2024-09-06 09:30:00", "message": "Leave for the studio"}],
            "favorites": [
                {"id": 1, "music_type": "metal", "title": "Anvil Hymn", "artist": "Rust"},
                {"id": 2, "music_type": "bossa nova", "title": "Slow Harbour", "artist": "Ilha"},
            ],
        },
    }
)  # fmt: skip


def small_sandbox(now="2024-09-06 07:00:00", persona=NOOR, **options):
    return Sandbox(persona, now, bundled_catalogues(), **options)


class WordEmbeddings(Embeddings):
    """A bag of words. With no `model`, its vectors are not kept on disk. `texts` holds all that it was asked for."""

    def __init__(self, model=None):
        self.model, self.texts = model, []

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        self.texts.append(text)
        vector = [0.0] * 512
        for term in terms(text):
            vector[zlib.crc32(term.encode()) % 512] += 1
        return vector
